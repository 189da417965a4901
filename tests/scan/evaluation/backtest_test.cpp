#include "scan/evaluation/backtest.hpp"

#include "support/git_repository.hpp"
#include "support/helpers.hpp"

namespace vulnlore::evaluation {
namespace {

using ranker::EffortUnit;

constexpr std::size_t model_index = 0;
constexpr std::size_t length_index = 1;

/// Returns a C function with `line_count` lines.
std::string make_function(const std::string& name, int line_count, int return_value = 0) {
  return "int " + name + "(void) {" + std::string(line_count - 1, '\n') + "return " +
         std::to_string(return_value) + "; }\n";
}

/// Four functions with 1 to 4 lines, and a model that ranks shorter functions first.
class RunBacktestTest : public ::testing::Test {
 protected:
  RunBacktestTest() {
    model_.without_history.weights[features::Signal::line_count] = -1;
    repository_.commit_files("start", {{"a.c", make_function("a", 1)},
                                       {"b.c", make_function("b", 2)},
                                       {"c.c", make_function("c", 3)},
                                       {"d.c", make_function("d", 4)},
                                       {"third_party/e.c", make_function("e", 1)}});
  }

  void commit_fix(int year, const std::map<std::string, std::string>& files) {
    repository_.set_year(year);
    config_.fixes.push_back(git::ObjectId::from_hex(repository_.commit_files("fix", files)));
  }

  BacktestResult compute_result() {
    const auto repository = git::Repository::open(repository_.get_path());
    config_.tip = repository.resolve_revision("HEAD");
    storage::Cache cache(false);
    ranker::Scanner scanner(model_, cache);
    return run_backtest(repository, config_, scanner);
  }

  testing::ScratchDirectory scratch_;
  testing::GitRepository repository_{scratch_, "r"};
  ranker::Ranker model_;
  BacktestConfig config_{.max_snapshot_count = 1};
};

TEST_F(RunBacktestTest, ComputesRecallByFunctionsAndByLines) {
  commit_fix(2016, {{"b.c", make_function("b", 2, 1)}});
  const auto result = compute_result();
  EXPECT_DOUBLE_EQ(result.compute_recall(model_index, {EffortUnit::functions, 0.25}), 0);
  EXPECT_DOUBLE_EQ(result.compute_recall(model_index, {EffortUnit::functions, 0.5}), 1);
  EXPECT_DOUBLE_EQ(result.compute_recall(model_index, {EffortUnit::lines, 0.1}), 0);
  EXPECT_DOUBLE_EQ(result.compute_recall(model_index, {EffortUnit::lines, 0.3}), 1);
  EXPECT_DOUBLE_EQ(result.compute_recall(length_index, {EffortUnit::functions, 0.5}), 0);
  EXPECT_DOUBLE_EQ(result.compute_recall(length_index, {EffortUnit::functions, 0.75}), 1);
}

TEST_F(RunBacktestTest, CountsExcludedFunctionAsMiss) {
  commit_fix(2016,
             {{"a.c", make_function("a", 1, 1)}, {"third_party/e.c", make_function("e", 1, 1)}});
  EXPECT_DOUBLE_EQ(compute_result().compute_recall(model_index, {EffortUnit::functions, 1}), 0.5);
}

TEST_F(RunBacktestTest, CountsFixInEachSnapshotWithinHorizon) {
  config_.max_snapshot_count = 10;
  commit_fix(2020, {{"a.c", make_function("a", 1, 1)}});
  const auto result = compute_result();
  ASSERT_EQ(result.snapshot_times.size(), 3);
  EXPECT_EQ(format_date(result.snapshot_times.front()), "2018-01-01");
  EXPECT_EQ(result.targets.size(), 3);
  EXPECT_EQ(result.fix_count, 1);
}

TEST_F(RunBacktestTest, SkipsFixAboveFunctionLimit) {
  config_.max_functions_per_fix = 1;
  commit_fix(2016, {{"a.c", make_function("a", 1, 1)}, {"b.c", make_function("b", 2, 1)}});
  EXPECT_TRUE(compute_result().targets.empty());
}

}  // namespace
}  // namespace vulnlore::evaluation
