#include "analysis/index/code_index.hpp"

#include <atomic>
#include <cstdlib>

#include "support/helpers.hpp"
#include "support/scratch_directory.hpp"

namespace vulnlore::index {
namespace {

class CodeIndexTest : public ::testing::Test {
 protected:
  CodeIndexTest() {
    scratch_.write_file(
        "code/a.c",
        "int sum(int *a, int n) {\n  while (n) n = n - a[n];\n  return n ? 1 : 0;\n}\n");
    scratch_.write_file("code/b.py", "def first(): pass\ndef second(): pass\n");
    setenv("XDG_CACHE_HOME", (scratch_ / "cache").c_str(), 1);
  }
  ~CodeIndexTest() override { unsetenv("XDG_CACHE_HOME"); }

  CodeIndex build_index(const std::vector<FileAnalysis*>& analyses) {
    storage::Cache cache(true);
    return build_code_index(codebase::Codebase::open(scratch_ / "code", "", {}), cache, analyses);
  }

  FileFacts<std::string> make_last_name_facts(std::string cache_key) {
    return {std::move(cache_key), [this](const syntax::ParsedFile& source) {
              ++call_count_;
              return source.functions.back().name;
            }};
  }

  testing::ScratchDirectory scratch_;
  std::atomic<int> call_count_ = 0;
};

TEST_F(CodeIndexTest, CountsSyntaxNodes) {
  const auto counts = build_index({}).get_function({0, 0}).counts;
  EXPECT_EQ(counts.token_count, 32);
  EXPECT_EQ(counts.branch_count, 1);
  EXPECT_EQ(counts.loop_count, 1);
  EXPECT_EQ(counts.subscript_count, 1);
  EXPECT_EQ(counts.arithmetic_count, 2);
}

TEST_F(CodeIndexTest, LoadsFactsOfUnchangedFileFromCache) {
  auto facts = make_last_name_facts("last name 1");
  build_index({&facts});
  scratch_.write_file("code/b.py", "def third(): pass\n");
  build_index({&facts});
  EXPECT_EQ(facts.take_facts(), (std::vector<std::string>{"sum", "third"}));
  EXPECT_EQ(call_count_, 3);
}

TEST_F(CodeIndexTest, ComputesFactsWhenOnlySummaryIsCached) {
  build_index({});
  auto facts = make_last_name_facts("last name 1");
  EXPECT_EQ(build_index({&facts}).coverage.function_count, 3);
  EXPECT_EQ(facts[1], "second");
}

TEST_F(CodeIndexTest, RecomputesFactsWithoutCacheKey) {
  auto facts = make_last_name_facts("");
  build_index({&facts});
  build_index({&facts});
  EXPECT_EQ(call_count_, 4);
}

TEST_F(CodeIndexTest, AppliesFileFilter) {
  auto facts = make_last_name_facts("last name 1");
  facts.set_file_filter([](std::size_t file_index) { return file_index == 1; });
  build_index({&facts});
  EXPECT_EQ(facts.take_facts(), (std::vector<std::string>{"", "second"}));
}

}  // namespace
}  // namespace vulnlore::index
