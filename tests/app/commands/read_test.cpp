#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "app/commands/advisories.hpp"
#include "support/scratch_directory.hpp"

namespace vulnlore::commands {
namespace {

TEST(ReadCommandTest, ReturnsWarningsInTheResultWithoutPrinting) {
  const testing::ScratchDirectory scratch;
  scratch.write_file("a.txt", "HAProxy before 2.7.10 forwards empty headers.");
  scratch.write_file("truncated.json", R"({"id": "A-1", "descr)");
  std::vector<std::string> products;
  ::testing::internal::CaptureStderr();
  const auto result =
      read_advisories({.input = {.files = {scratch / "a.txt", scratch / "truncated.json"}}},
                      [&](const auto& /*advisory*/, const auto& extraction) {
                        products.push_back(extraction.products.at(0).name.text);
                      });
  EXPECT_EQ(::testing::internal::GetCapturedStderr(), "");
  EXPECT_THAT(products, ::testing::ElementsAre("HAProxy"));
  EXPECT_EQ(result.status, Status::partial_input);
  ASSERT_EQ(result.diagnostics.size(), 1);
  EXPECT_EQ(result.diagnostics[0].severity, Severity::warning);
  EXPECT_THAT(result.diagnostics[0].message, ::testing::HasSubstr("truncated.json"));
}

}  // namespace
}  // namespace vulnlore::commands
