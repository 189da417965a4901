#include "scan/ranker/ranker.hpp"

#include <cmath>

#include "scan/ranker/effort.hpp"
#include "scan/ranker/reasons.hpp"
#include "support/helpers.hpp"
#include "support/scratch_directory.hpp"

namespace vulnlore::ranker {
namespace {

using features::Signal;
using ::testing::ElementsAre;
using ::testing::FloatNear;
using ::testing::Pointwise;
using vulnlore::testing::get_error_message;
using vulnlore::testing::HasSubstr;
using vulnlore::testing::ScratchDirectory;

/// A function with n lines gets the odds (1 + n) / 10, and thus the score (1 + n) / (11 + n).
Ranker make_length_ranker() {
  Ranker model;
  model.without_history.weights[Signal::line_count] = 1;
  model.without_history.bias = -std::log(10.0F);
  return model;
}

TEST(SignalModelTest, AppliesWeightsToSignedLogarithms) {
  SignalModel model{.bias = std::log(3.0F)};
  model.weights[Signal::line_count] = 2;
  model.weights[Signal::term_score] = 1;
  features::Signals signals;
  signals[Signal::line_count] = 1;
  signals[Signal::term_score] = -2;
  EXPECT_FLOAT_EQ(model.compute_score(signals), 0.8F);  // The odds are 3 * 2^2 / 3.
}

TEST(LexiconTest, EncodesKnownTermsWithSmoothedNorm) {
  const Lexicon lexicon({10, 20, 30}, {2, 1, 4});
  std::vector<learners::Entry> row;
  lexicon.encode_terms(std::vector<index::TermHash>{30, 99, 10}, row);
  ASSERT_EQ(row.size(), 2);
  EXPECT_EQ(row[0].column, 2);
  EXPECT_FLOAT_EQ(row[0].value, 0.8F);  // The norm is sqrt(5 + 16 + 4).
  EXPECT_EQ(row[1].column, 0);
  EXPECT_FLOAT_EQ(row[1].value, 0.4F);
}

TEST(EffortTest, OrdersByScorePerLineAndSharesIntervalsBetweenTies) {
  const std::vector<float> scores = {0.75, 0.25, 0.25};
  const std::vector<float> line_counts = {6, 1, 1};
  const auto priorities = compute_review_priorities(scores, line_counts, EffortUnit::lines);
  EXPECT_THAT(priorities, ElementsAre(0.125, 0.25, 0.25));
  const auto intervals = compute_effort_intervals(priorities, line_counts, EffortUnit::lines);
  EXPECT_DOUBLE_EQ(intervals[1].get_recall_at(0.25), 1);
  EXPECT_DOUBLE_EQ(intervals[1].get_recall_at(0.125), intervals[2].get_recall_at(0.125));
  EXPECT_DOUBLE_EQ(intervals[0].get_recall_at(0.25), 0);
}

TEST(RankerFileTest, RoundTripsAllWeights) {
  const ScratchDirectory scratch;
  auto model = make_length_ranker();
  model.lexicon = Lexicon({7}, {1.5});
  model.word_weights = {-2};
  model.with_history.weights[Signal::security_fixes] = 3;
  model.languages = {"c"};
  const auto loaded = load_ranker(scratch.write_file("model", serialize_ranker(model)));
  EXPECT_EQ(loaded.with_history.weights.values, model.with_history.weights.values);
  EXPECT_EQ(loaded.without_history.weights.values, model.without_history.weights.values);
  EXPECT_EQ(loaded.without_history.bias, model.without_history.bias);
  EXPECT_EQ(loaded.lexicon.find_term(7)->value, 1.5);
  EXPECT_THAT(loaded.word_weights, ElementsAre(-2));
  EXPECT_THAT(loaded.languages, ElementsAre("c"));
}

TEST(RankerFileTest, RejectsNanWeight) {
  const ScratchDirectory scratch;
  auto model = make_length_ranker();
  model.with_history.bias = NAN;
  const auto file = scratch.write_file("model", serialize_ranker(model));
  EXPECT_THAT(get_error_message([&] { load_ranker(file); }), HasSubstr("corrupt model"));
}

class RankingTest : public ::testing::Test {
 protected:
  Ranking rank_source(const std::string& path, const std::string& text) {
    scratch_.write_file(path, text);
    return Scanner(model_, cache_)
        .rank_codebase(codebase::Codebase::open(scratch_.get_path(), "", {}));
  }

  /// Functions with 4, 1, 9 and 1 lines.
  Ranking rank_four_functions() {
    return rank_source("a.c",
                       "int a(void) {\n\n  return 1;\n}\nint b(void) { return 2; }\n"
                       "int c(void) {\n\n\n\n\n\n\n  return 3;\n}\nint d(void) { return 4; }\n");
  }

  static std::vector<std::uint32_t> select_lines(const Ranking& ranking, std::size_t line_budget) {
    return select_within_budget(ranking, line_budget, [](std::uint32_t) { return true; });
  }

  ScratchDirectory scratch_;
  storage::Cache cache_{false};
  Ranker model_ = make_length_ranker();
};

TEST_F(RankingTest, ScoresEachFunctionInFileOrder) {
  EXPECT_THAT(rank_four_functions().scores,
              Pointwise(FloatNear(1e-6), std::vector<float>{5. / 15, 2. / 12, 10. / 20, 2. / 12}));
}

TEST_F(RankingTest, SortsTiesByLine) {
  EXPECT_THAT(sort_by_score(rank_four_functions()), ElementsAre(2, 0, 1, 3));
}

TEST_F(RankingTest, FillsBudgetByScorePerLine) {
  const auto ranking = rank_four_functions();
  EXPECT_THAT(select_lines(ranking, 15), ElementsAre(1, 3, 0, 2));
  EXPECT_THAT(select_lines(ranking, 14), ElementsAre(1, 3, 0));
  EXPECT_THAT(select_lines(ranking, 5), ElementsAre(1, 3));
}

TEST_F(RankingTest, CountsLinesOfNestedFunctionOnce) {
  const auto ranking =
      rank_source("a.py", "def outer():\n    def inner(): return 1\n    run()\n    return inner\n");
  EXPECT_THAT(select_lines(ranking, 4), ElementsAre(1, 0));
  EXPECT_THAT(select_lines(ranking, 3), ElementsAre(1));
}

TEST_F(RankingTest, MeasuresContributionsAgainstMeanFunction) {
  const auto ranking = rank_four_functions();
  const Explainer explainer(model_, ranking);
  const auto reasons = explainer.compute_reasons(2);
  ASSERT_EQ(reasons.size(), 1);
  EXPECT_EQ(reasons[0].text, "9 lines");
  EXPECT_NEAR(reasons[0].contribution, std::log(10) - std::log(5 * 2 * 10 * 2) / 4, 1e-6);
  EXPECT_TRUE(explainer.compute_reasons(1).empty());
}

}  // namespace
}  // namespace vulnlore::ranker
