#include "scan/features/features.hpp"

#include "analysis/history/source_history.hpp"
#include "scan/features/aggregation.hpp"
#include "support/git_repository.hpp"
#include "support/helpers.hpp"

namespace vulnlore::features {
namespace {

using ::testing::ElementsAre;

/// Four functions: handle calls copy, which calls clamp; helper is in another directory and
/// language. The last commit is a security fix of copy.
class FeaturesTest : public ::testing::Test {
 protected:
  FeaturesTest() {
    const auto make_source = [](std::string_view bound) {
      return "int clamp(int n) { return n; }\n"
             "int copy(char *p, int n) {\n  return p[clamp(n) " +
             std::string(bound) +
             "];\n}\n"
             "int handle(int fd) {\n  return copy(0, recv(fd));\n}\n";
    };
    repository_.commit_files("Add the sources", {{"src/a.c", make_source("+ 1")},
                                                 {"tools/b.py", "def helper(): pass\n"}});
    repository_.commit_files("Fix a heap overflow", {{"src/a.c", make_source("- 1")}});

    storage::Cache cache(false);
    const auto codebase = codebase::Codebase::open(repository_.get_path(), "", {});
    const auto code_index = index::build_code_index(codebase, cache);
    auto walker = history::open_source_history(*codebase.get_repository(), cache);
    const auto change_history = trace_history(codebase, code_index, walker, {}).history.value();
    features_ = compute_features(code_index, &change_history);
  }

  [[nodiscard]] Values get_values(Signal signal) const {
    return get_column(features_.signals, signal);
  }

  testing::ScratchDirectory scratch_;
  testing::GitRepository repository_{scratch_, "r"};
  Features features_;
};

TEST_F(FeaturesTest, ComputesSizeSignals) {
  EXPECT_THAT(get_values(Signal::line_count), ElementsAre(1, 3, 3, 1));
  EXPECT_THAT(get_values(Signal::line_count_rank), ElementsAre(0, 0.5, 0.5, 0));
  EXPECT_THAT(get_values(Signal::token_count), ElementsAre(11, 23, 19, 6));
  EXPECT_THAT(get_values(Signal::file_line_count), ElementsAre(7, 7, 7, 1));
  EXPECT_THAT(get_values(Signal::arithmetic_count), ElementsAre(0, 2, 0, 0));
  EXPECT_THAT(get_values(Signal::subscript_count), ElementsAre(0, 1, 0, 0));
}

TEST_F(FeaturesTest, ComputesLanguageAndDirectorySignals) {
  EXPECT_THAT(get_values(Signal::manual_memory), ElementsAre(1, 1, 1, 0));
  EXPECT_THAT(get_values(Signal::language_fraction), ElementsAre(0.75, 0.75, 0.75, 0.25));
  EXPECT_THAT(get_values(Signal::directory_fraction), ElementsAre(0.75, 0.75, 0.75, 0.25));
}

TEST_F(FeaturesTest, ComputesCallSignals) {
  EXPECT_THAT(get_values(Signal::callee_count), ElementsAre(0, 1, 1, 0));
  EXPECT_THAT(get_values(Signal::caller_count), ElementsAre(1, 1, 0, 0));
  EXPECT_THAT(get_values(Signal::input_distance), ElementsAre(2, 1, 0, 5));
}

TEST_F(FeaturesTest, ComputesHistorySignals) {
  EXPECT_THAT(get_values(Signal::change_count), ElementsAre(0, 1, 0, 0));
  EXPECT_THAT(get_values(Signal::security_fixes), ElementsAre(0, 1, 0, 0));
  EXPECT_THAT(get_values(Signal::file_security_fixes), ElementsAre(1, 1, 1, 0));
  EXPECT_THAT(get_values(Signal::decayed_churn_rank), ElementsAre(0, 0.75, 0, 0));
  EXPECT_THAT(get_values(Signal::file_decayed_churn_rank), ElementsAre(0.25, 0.25, 0.25, 0));
  EXPECT_THAT(get_values(Signal::neighbor_fix_activity_rank), ElementsAre(0.5, 0, 0.5, 0.25));
  EXPECT_THAT(get_values(Signal::directory_fix_activity_rank), ElementsAre(0.25, 0.25, 0.25, 0));
  EXPECT_EQ(get_values(Signal::fix_similarity_rank)[1], 0.75);
}

TEST_F(FeaturesTest, ShrinksFileMeansTowardGlobalMean) {
  // The global mean, 3, counts as one more value of each file.
  EXPECT_THAT(compute_file_means(features_, {0, 1, 4, 7}), ElementsAre(2, 2, 2, 5));
}

}  // namespace
}  // namespace vulnlore::features
