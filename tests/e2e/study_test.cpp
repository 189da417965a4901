#include <fmt/format.h>

#include "support/browser.hpp"
#include "support/helpers.hpp"
#include "support/tagging.hpp"

namespace vulnlore::testing {
namespace {

TEST(StudyCommandTest, ListsCellsOfBundledDesignsWithoutData) {
  const ScratchDirectory scratch;
  for (const auto* name : {"tagging-full.yaml", "tagging-laptop.yaml"}) {
    const auto outcome = scratch.run_vulnlore(
        {"study", get_source_path("studies") / name, "--dry-run", "-o", "out"});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.out, HasSubstr("table5"));
  }
  EXPECT_FALSE(std::filesystem::exists(scratch / "out"));
}

TEST(StudyCommandTest, WritesTablesAndPlotsForTaggingStudy) {
  const ScratchDirectory scratch;
  for (std::uint64_t seed = 0; const auto* file : {"memc_train", "memc_test", "csrf_train",
                                                   "csrf_test", "xss_train", "xss_test"}) {
    scratch.write_file(fmt::format("data/{}.txt", file), make_synthetic_reports(40, ++seed));
  }
  scratch.write_file("design.yaml", fmt::format(R"(
kind: tagging
data: data
defaults: {{encoder: "{}", learning-rate: 5e-3, epochs: 30, sample: 32}}
experiments:
  - {{name: data, task: statistics}}
  - {{name: methods, transfer: [0, 8], shots: 3}}
  - {{name: alone, transfer: 8, categories: alone}}
  - {{name: curve, test: source, sample: [40%, 80%], plot: sample}}
  - {{name: words, task: projection}}
  - {{name: support, task: support}}
  - {{name: broken, encoder: ./absent}}
)",
                                                get_tiny_encoder_path().string()));
  const auto outcome =
      scratch.run_vulnlore({"study", "design.yaml", "-o", "out", "--threads", "1"});
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.err, HasSubstr("8 of 9 cells done, 1 failed"));
  EXPECT_THAT(scratch.read_file("out/data.csv"),
              ::testing::ContainsRegex("xss,.*,test,statistics,.*,40,0.75"));

  Browser browser;
  browser.open_page(scratch / "out/report.html");
  const auto query_elements = [&](const std::string& selector, const std::string& value) {
    return browser.evaluate_expression(
        fmt::format("[...document.querySelectorAll('{}')].map(e => {}).join()", selector, value));
  };
  EXPECT_EQ(query_elements("#methods td:first-child", "e.textContent"),
            "FT,FT+SS,FT+SS2,FT+TL,FT+TL+SS,FT+TL+SS2");
  EXPECT_EQ(query_elements("#methods td:nth-child(3)", "e.textContent > 0.9"),
            "true,true,true,true,true,true");
  EXPECT_EQ(query_elements("section", "e.querySelectorAll('svg').length"), "0,0,0,2,2,4,0");
  EXPECT_EQ(query_elements("#words svg", "e.querySelectorAll('circle').length > 200"), "true,true");
  EXPECT_THAT(query_elements("#broken li", "e.textContent"),
              HasSubstr("absent: no such directory"));
}

}  // namespace
}  // namespace vulnlore::testing
