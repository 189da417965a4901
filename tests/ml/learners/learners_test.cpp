#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <numeric>

#include "base/parallel.hpp"
#include "ml/learners/distances.hpp"
#include "ml/learners/search.hpp"
#include "ml/stats/classification.hpp"
#include "ml/stats/random.hpp"
#include "support/helpers.hpp"

namespace vulnlore::testing {
namespace {

using namespace learners;

/// Generates counts: columns 0 and 1 tend to be high in positives, and columns 2 and 3 in
/// negatives.
learners::Dataset make_synthetic_dataset(std::size_t row_count, std::uint32_t column_count,
                                         std::uint64_t seed) {
  stats::Random random(seed);
  learners::Dataset data{learners::SparseMatrix(column_count)};
  for (std::size_t row = 0; row < row_count; ++row) {
    const bool is_positive = row % 3 == 0;
    std::vector<learners::Entry> entries;
    for (std::uint32_t column = 0; column < column_count; ++column) {
      const bool is_raised = column < 4 && (column < 2) == is_positive;
      if (random.draw_bernoulli(is_raised ? 0.9 : 1.0 / (column + 4))) {
        entries.push_back({column, 1.0F + random.draw_index(is_raised ? 6 : 2)});
      }
    }
    data.rows.add_row(entries);
    data.targets.add_target(is_positive, 1);
  }
  return data;
}

learners::Dataset make_dataset(const std::vector<std::vector<float>>& rows,
                               const std::vector<int>& labels) {
  learners::Dataset data{learners::SparseMatrix(rows.front().size())};
  for (const auto& row : rows) {
    std::vector<learners::Entry> entries;
    for (std::uint32_t column = 0; column < row.size(); ++column) {
      if (row[column] != 0) entries.push_back({column, row[column]});
    }
    data.rows.add_row(entries);
  }
  for (const int label : labels) data.targets.add_target(label != 0, 1);
  return data;
}

double evaluate_mcc(const learners::Model& model, const learners::Dataset& test) {
  stats::ConfusionMatrix confusion;
  for (std::size_t row = 0; const float margin : learners::compute_margins(model, test.rows)) {
    confusion.add_prediction(test.is_positive(row++), margin > 0);
  }
  return confusion.compute_mcc().value_or(0);
}

std::vector<std::uint8_t> assign_folds_round_robin(const learners::Dataset& data) {
  std::vector<std::uint8_t> folds;
  while (folds.size() < data.size()) folds.push_back(folds.size() % learners::search_fold_count);
  return folds;
}

TEST(LearnersTest, FitsNarrowAndWideData) {
  for (const std::uint32_t column_count : {6, 280}) {
    const auto training = make_synthetic_dataset(column_count == 6 ? 300 : 900, column_count, 1);
    const auto test = make_synthetic_dataset(300, column_count, 2);
    for (const auto& learner : learners::get_learners()) {
      learners::LearnerConfig config{&learner, {{"epochs", 40}, {"columns", 20}}};
      if (learner.name == "gaussian_nb") config.settings["smoothing"] = 0.01;
      const auto model = learners::fit_model(config, training, 1);
      EXPECT_GT(evaluate_mcc(model, test), 0.75) << learner.name << " on " << column_count;
      EXPECT_EQ(learner.is_serializable, !std::holds_alternative<learners::Scorer>(model))
          << learner.name;
    }
  }
}

TEST(LearnersTest, FitsLinearModelDespiteHugeColumn) {
  std::vector<std::vector<float>> rows;
  std::vector<int> labels;
  for (int i = 0; i < 200; ++i) {
    labels.push_back(i % 2);
    rows.push_back({i % 2 == 0 ? 1.0F : 5.0F, i % 50 < 3 ? 1e9F : 2.0F});
  }
  const auto data = make_dataset(rows, labels);
  for (const auto* config : {"logistic_regression", "linear_svm"}) {
    EXPECT_DOUBLE_EQ(
        evaluate_mcc(learners::fit_model(learners::parse_learner_config(config), data, 0), data), 1)
        << config;
  }
}

TEST(LearnersTest, FitsKernelSvmOnStratifiedSample) {
  const auto training = make_synthetic_dataset(600, 6, 1);
  const auto test = make_synthetic_dataset(300, 6, 2);
  const auto fit_and_score = [&](const std::string& config) {
    return learners::compute_margins(
        learners::fit_model(learners::parse_learner_config(config), training, 1), test.rows);
  };
  EXPECT_EQ(fit_and_score("kernel_svm rows=600"), fit_and_score("kernel_svm"));
  EXPECT_NE(fit_and_score("kernel_svm rows=100"), fit_and_score("kernel_svm"));
  EXPECT_GT(evaluate_mcc(learners::fit_model(learners::parse_learner_config("kernel_svm rows=100"),
                                             training, 1),
                         test),
            0.75);
  EXPECT_EQ(fit_and_score("kernel_svm rows=1").size(), test.size());
}

// The expected values are scikit-learn 1.9's log odds or decision values.
TEST(LearnersTest, MatchesScikitLearnMargins) {
  const auto data =
      make_dataset({{0, 1}, {1, 3}, {2, 0}, {1, 1}, {3, 2}, {4, 1}, {2, 4}, {5, 3}, {0, 2}},
                   {0, 0, 0, 1, 1, 0, 1, 1, 0});
  const auto query = make_dataset({{3, 1}}, {0});
  const std::map<std::string, double> expected = {
      {"gaussian_nb", -0.5692},       {"bernoulli_nb", 0.3083},
      {"multinomial_nb", -0.1399},    {"lda", -0.5855},
      {"qda shrinkage=0.1", -0.8472}, {"logistic_regression", -0.3301},
      {"kernel_svm", -0.5347},        {"knn neighbours=4 voting=1", -0.0323}};
  for (const auto& [config, margin] : expected) {
    EXPECT_NEAR(
        learners::compute_margins(
            learners::fit_model(learners::parse_learner_config(config), data, 0), query.rows)[0],
        margin, 5e-3)
        << config;
  }
}

RC_GTEST_PROP(LearnersTest, SeparatesDistinctRowsWithFullTree,
              (const std::set<std::int16_t>& values)) {
  RC_PRE(values.size() >= 2U);
  std::vector<std::vector<float>> rows;
  std::vector<int> labels;
  for (const auto value : values) {
    labels.push_back(rows.size() % 2);
    rows.push_back({value / 7.0F, 1});
  }
  const auto data = make_dataset(rows, labels);
  RC_ASSERT(
      evaluate_mcc(learners::fit_model(learners::parse_learner_config("decision_tree"), data, 0),
                   data) > 0.999);
  RC_ASSERT(evaluate_mcc(
                learners::fit_model(learners::parse_learner_config("extra_trees trees=1"), data, 0),
                data) > 0.999);
}

TEST(LearnersTest, IncludesScalingInModel) {
  const auto plain = make_synthetic_dataset(200, 6, 1);
  const learners::Dataset rescaled{
      learners::scale_columns(plain.rows, std::vector<float>{1, 1024, 1, 1, 4096, 1}),
      plain.targets};
  for (const auto* text : {"knn standardise=1", "linear_svm standardise=1"}) {
    EXPECT_EQ(
        learners::compute_margins(
            learners::fit_model(learners::parse_learner_config(text), plain, 0), plain.rows),
        learners::compute_margins(
            learners::fit_model(learners::parse_learner_config(text), rescaled, 0), rescaled.rows));
  }
}

TEST(LearnersTest, ReportsInvalidConfigOrData) {
  EXPECT_THAT(get_error_message([] { learners::parse_learner_config("forest"); }),
              HasSubstr("random_forest"));
  EXPECT_THAT(get_error_message([] { learners::parse_learner_config("knn k=3"); }),
              HasSubstr("no setting 'k'"));
  EXPECT_THAT(get_error_message([] { learners::parse_learner_config("knn neighbours=2.5"); }),
              HasSubstr("an integer"));
  EXPECT_THAT(get_error_message([] {
                learners::fit_model(learners::parse_learner_config("knn"),
                                    make_dataset({{1}, {2}}, {1, 1}), 0);
              }),
              HasSubstr("one class only"));
}

TEST(DistanceIndexTest, MatchesNaiveComputation) {
  const auto rows = make_synthetic_dataset(70, 60, 1).rows;
  learners::DistanceIndex(rows).compute_distances(
      rows, 3, 20, [&](std::size_t query, std::span<const double> distances) {
        for (std::size_t reference = 0; reference < rows.get_row_count(); ++reference) {
          std::vector<double> differences(rows.get_column_count());
          for (const auto& [column, value] : rows.get_row(query)) differences[column] += value;
          for (const auto& [column, value] : rows.get_row(reference)) differences[column] -= value;
          ASSERT_EQ(distances[reference], std::inner_product(differences.begin(), differences.end(),
                                                             differences.begin(), 0.0));
        }
      });
}

TEST(OversamplingTest, BalancesClassSizes) {
  const auto data =
      make_dataset({{0, 2}, {2, 0}, {9, 9}, {8, 9}, {9, 8}, {7, 7}, {8, 8}}, {1, 1, 0, 0, 0, 0, 0});
  for (const auto method : {learners::Oversampling::random, learners::Oversampling::smote}) {
    const auto resampled = learners::oversample_minority_class(data, method, 1);
    ASSERT_EQ(resampled.size(), 10);
    EXPECT_EQ(resampled.count_positives(), 5);
    for (auto row = data.size(); row < resampled.size(); ++row) {
      const auto entries = resampled.rows.get_row(row);
      ASSERT_EQ(entries.size(), method == learners::Oversampling::smote ? 2 : 1);
      EXPECT_FLOAT_EQ(entries[0].value + (entries.size() > 1 ? entries[1].value : 0), 2);
    }
  }
}

TEST(SearchTest, ExcludesHeldOutFoldsFromOversampling) {
  auto noise = make_synthetic_dataset(400, 30, 1);
  stats::Random(1).shuffle_items(noise.targets.labels);
  auto config = learners::parse_learner_config("knn neighbours=1");
  config.oversampling = learners::Oversampling::random;
  EXPECT_LT(learners::cross_validate(config, noise, assign_folds_round_robin(noise), 1).mcc, 0.15);
}

TEST(SearchTest, PrunesTrialsDeterministically) {
  const auto data = make_synthetic_dataset(200, 8, 1);
  learners::SearchOptions options{.trial_count = 24, .seed = 3};
  for (const auto& learner : learners::get_learners()) options.learners.push_back(&learner);
  const auto leaderboard =
      learners::search_hyperparameters(data, assign_folds_round_robin(data), options);
  ASSERT_EQ(leaderboard.size(), 24);
  EXPECT_EQ(
      std::ranges::count(leaderboard, learners::search_fold_count, &learners::Trial::fold_count),
      4);
  EXPECT_GT(leaderboard.front().mcc, 0.85);
  set_thread_count(1);
  const auto reparsed =
      learners::parse_learner_config(learners::format_learner_config(leaderboard.front().config));
  EXPECT_EQ(learners::cross_validate(reparsed, data, assign_folds_round_robin(data), 3).margins,
            leaderboard.front().margins);
  EXPECT_EQ(learners::search_hyperparameters(data, assign_folds_round_robin(data), options)
                .front()
                .margins,
            leaderboard.front().margins);
  set_thread_count(0);
}

TEST(SearchTest, FinishesOneTrialAfterTimeout) {
  const auto data = make_synthetic_dataset(60, 6, 1);
  const learners::SearchOptions options{.learners = {&learners::find_learner("lda")},
                                        .trial_count = SIZE_MAX,
                                        .timeout_seconds = 1e-9};
  const auto leaderboard =
      learners::search_hyperparameters(data, assign_folds_round_robin(data), options);
  ASSERT_EQ(leaderboard.size(), 1);
  EXPECT_EQ(leaderboard.front().fold_count, learners::search_fold_count);
  EXPECT_THAT(get_error_message([&] {
                learners::search_hyperparameters(data, std::vector<std::uint8_t>(60), options);
              }),
              HasSubstr("fold 2 of 5 has no positives"));
}

}  // namespace
}  // namespace vulnlore::testing
