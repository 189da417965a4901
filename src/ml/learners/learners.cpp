#include "ml/learners/learners.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "base/error.hpp"
#include "ml/learners/boosting.hpp"
#include "ml/learners/discriminant.hpp"
#include "ml/learners/forests.hpp"
#include "ml/learners/kernel_svm.hpp"
#include "ml/learners/linear.hpp"
#include "ml/learners/naive_bayes.hpp"
#include "ml/learners/neighbors.hpp"
#include "ml/learners/perceptron.hpp"
#include "ml/stats/random.hpp"

namespace vulnlore::learners {
namespace {

using Seed = std::uint64_t;

constexpr Setting::Range count_range = {1, 100'000};
constexpr Setting::Range positive_range = {1e-12, 1e12};
constexpr Setting::Range fraction_range = {0, 1};

constexpr Setting balance = {"balance", 0, Setting::Scale::integer, {0, 1}, {0, 1}};
constexpr Setting min_leaf = {"min_leaf", 1, Setting::Scale::log_integer, count_range, {1, 20}};

std::size_t get_size_setting(const Settings& settings, const std::string& name) {
  return settings.at(name);
}

/// A depth of 0 means unlimited.
std::size_t get_max_depth(const Settings& settings) {
  return settings.at("depth") > 0 ? get_size_setting(settings, "depth") : SIZE_MAX;
}

template <bool IsExtra>
Model train_forest(const Dataset& data, const Settings& settings, Seed seed) {
  const double column_count = std::pow(data.rows.get_column_count(), settings.at("column_power"));
  return fit_forest(
      data,
      {.tree_count = get_size_setting(settings, "trees"),
       .bootstrap = settings.at("bootstrap") != 0,
       .growth = {.columns_per_split = static_cast<std::size_t>(std::max(column_count, 1.0)),
                  .max_depth = get_max_depth(settings),
                  .min_rows_per_leaf = get_size_setting(settings, "min_leaf"),
                  .random_thresholds = IsExtra}},
      seed);
}

std::vector<Setting> make_forest_settings(double bootstrap) {
  using enum Setting::Scale;
  return {{"trees", 100, integer, count_range},
          {"column_power", 0.5, linear, fraction_range, {0.3, 0.65}},
          {"depth", 0, integer, {0, count_range.max}},
          {"bootstrap", bootstrap, integer, {0, 1}, {0, 1}},
          min_leaf,
          balance};
}

Model train_decision_tree(const Dataset& data, const Settings& settings, Seed seed) {
  const TreeOptions growth{.max_depth = get_max_depth(settings),
                           .min_rows_per_leaf = get_size_setting(settings, "min_leaf")};
  return fit_forest(data, {.tree_count = 1, .bootstrap = false, .growth = growth}, seed);
}

Model train_adaboost(const Dataset& data, const Settings& settings, Seed seed) {
  return fit_adaboost(data,
                      {get_size_setting(settings, "trees"),
                       settings.at("rate"),
                       {.max_depth = get_max_depth(settings)}},
                      seed);
}

Model train_gradient_boosting(const Dataset& data, const Settings& settings, Seed seed) {
  constexpr int max_leaf_count = 64;
  const int depth = settings.at("depth");
  return fit_boosted_trees(data.rows, data.targets,
                           {.tree_count = static_cast<int>(settings.at("trees")),
                            .learning_rate = settings.at("rate"),
                            .leaf_count = std::min(1 << depth, max_leaf_count),
                            .max_depth = depth,
                            .min_rows_per_leaf = static_cast<int>(settings.at("min_leaf")),
                            .l2 = settings.at("l2"),
                            .row_fraction = settings.at("row_share"),
                            .seed = seed});
}

template <Loss Kind>
Model train_linear_model(const Dataset& data, const Settings& settings, Seed /*seed*/) {
  return fit_linear(data.rows, data.targets, Kind, 1 / settings.at("cost"),
                    {.max_iterations = static_cast<int>(settings.at("iterations"))});
}

Model train_sgd(const Dataset& data, const Settings& settings, Seed seed) {
  return fit_online(data,
                    {.loss = settings.at("log_loss") != 0 ? Loss::logistic : Loss::hinge,
                     .alpha = settings.at("alpha"),
                     .average_weights = settings.at("average") != 0},
                    seed);
}

Model train_passive_aggressive(const Dataset& data, const Settings& settings, Seed seed) {
  return fit_online(
      data, {.aggressiveness = settings.at("cost"), .average_weights = settings.at("average") != 0},
      seed);
}

/// The setting `gamma` is a multiple of 1 / (column count * variance of all values), or of
/// 1 / column count if `standardise` is set.
Model train_kernel_svm_on_all_rows(const Dataset& data, const Settings& settings) {
  const double value_count = data.size() * data.rows.get_column_count();
  double mean = 0;
  double mean_square = 0;
  for (const auto& entry : data.rows.get_entries()) {
    mean += entry.value / value_count;
    mean_square += entry.value / value_count * entry.value;
  }
  double variance = mean_square - mean * mean;
  if (settings.at("standardise") != 0 || variance <= 0) variance = 1;
  return fit_kernel_svm(data, settings.at("cost"),
                        settings.at("gamma") / (data.rows.get_column_count() * variance));
}

/// Training time is quadratic in the row count, so the setting `rows` subsamples. 0 means all rows.
Model train_kernel_svm(const Dataset& data, const Settings& settings, Seed seed) {
  const auto max_row_count = get_size_setting(settings, "rows");
  if (max_row_count == 0 || max_row_count >= data.size())
    return train_kernel_svm_on_all_rows(data, settings);
  std::vector<std::uint32_t> rows(data.size());
  std::iota(rows.begin(), rows.end(), 0);
  stats::Random(seed).shuffle_items(rows);
  // The sample is stratified, with at least one row per class.
  const auto negatives =
      std::ranges::stable_partition(rows, [&](std::uint32_t row) { return data.is_positive(row); });
  std::vector<std::uint32_t> sample;
  for (const auto side : {std::span(rows.begin(), negatives.begin()), std::span(negatives)}) {
    const auto kept_count = (side.size() * max_row_count + data.size() - 1) / data.size();
    std::ranges::copy(side.first(kept_count), std::back_inserter(sample));
  }
  return train_kernel_svm_on_all_rows(select_rows(data, sample), settings);
}

Model train_mlp(const Dataset& data, const Settings& settings, Seed seed) {
  return fit_perceptron(data,
                        {get_size_setting(settings, "units"), settings.at("alpha"),
                         settings.at("rate"), get_size_setting(settings, "epochs")},
                        seed);
}

Model train_knn(const Dataset& data, const Settings& settings, Seed /*seed*/) {
  return fit_nearest_neighbors(data, get_size_setting(settings, "neighbours"),
                               static_cast<Voting>(get_size_setting(settings, "voting")));
}

Model train_gaussian_nb(const Dataset& data, const Settings& settings, Seed /*seed*/) {
  constexpr double fallback_deviation = 1e-3;
  return fit_gaussian_bayes(data, settings.at("smoothing"), fallback_deviation);
}

template <auto Fit>
Model train_discrete_nb(const Dataset& data, const Settings& settings, Seed /*seed*/) {
  return Fit(data, settings.at("alpha"));
}

template <auto Fit>
Model train_discriminant(const Dataset& data, const Settings& settings, Seed /*seed*/) {
  return Fit(data, get_size_setting(settings, "columns"), settings.at("shrinkage"));
}

}  // namespace

std::span<const Learner> get_learners() {
  using enum Setting::Scale;
  constexpr Setting standardize = {"standardise", 0, integer, {0, 1}, {0, 1}};
  constexpr Setting cost = {"cost", 1, log, positive_range, {1e-4, 10}};
  constexpr Setting laplace = {"alpha", 1, log, positive_range, {0.01, 100}};
  constexpr Setting column_limit = {"columns", 300, integer, {1, 10'000}};
  constexpr Setting average = {"average", 0, integer, {0, 1}, {0, 1}};
  // clang-format off
  static const std::vector<Learner> all = {
      {"random_forest", true, make_forest_settings(1), train_forest<false>},
      {"extra_trees", true, make_forest_settings(0), train_forest<true>},
      {"gradient_boosting", true,
       {{"trees", 100, log_integer, count_range, {50, 200}}, {"rate", 0.1, log, positive_range, {0.02, 0.4}},
        {"depth", 3, integer, {1, 30}, {2, 6}}, {"l2", 0, linear, {0, 1e12}, {0, 10}},
        {"row_share", 1, linear, {0.01, 1}}, min_leaf, balance},
       train_gradient_boosting},
      {"logistic_regression", true,
       {cost, {"iterations", 100, integer, count_range}, standardize, balance},
       train_linear_model<Loss::logistic>},
      {"knn", false,
       {{"neighbours", 5, log_integer, count_range, {1, 100}}, {"voting", 0, integer, {0, 2}, {0, 2}},
        standardize},
       train_knn},
      {"kernel_svm", false,
       {{"cost", 1, log, positive_range, {0.03, 100}}, {"gamma", 1, log, positive_range, {0.03, 30}},
        {"rows", 0, integer, {0, 1e9}, {4'000, 5'000}}, standardize, balance},
       train_kernel_svm},
      {"linear_svm", true,
       {cost, {"iterations", 100, integer, count_range}, standardize, balance},
       train_linear_model<Loss::squared_hinge>},
      {"adaboost", true,
       {{"trees", 50, log_integer, count_range, {30, 150}}, {"rate", 1, log, {1e-12, 10}, {0.05, 2}},
        {"depth", 1, integer, count_range, {1, 3}}, balance},
       train_adaboost},
      {"decision_tree", true,
       {{"depth", 0, log_integer, {0, count_range.max}, {2, 30}}, min_leaf, balance},
       train_decision_tree},
      {"mlp", false,
       {{"units", 100, log_integer, {1, 4096}, {16, 128}}, {"alpha", 1e-4, log, positive_range, {1e-6, 1}},
        {"rate", 1e-3, log, positive_range, {3e-4, 0.01}}, {"epochs", 200, log_integer, count_range, {5, 40}},
        standardize, balance},
       train_mlp},
      {"lda", true,
       {column_limit, {"shrinkage", 0, linear, fraction_range, fraction_range}, balance},
       train_discriminant<fit_linear_discriminant>},
      {"qda", false,
       {column_limit, {"shrinkage", 0.01, linear, fraction_range, fraction_range}, standardize, balance},
       train_discriminant<fit_quadratic_discriminant>},
      {"sgd", true,
       {{"alpha", 1e-4, log, {1e-12, 1}, {1e-5, 0.1}}, {"log_loss", 0, integer, {0, 1}, {0, 1}},
        average, standardize, balance},
       train_sgd},
      {"passive_aggressive", true, {cost, average, standardize}, train_passive_aggressive},
      {"gaussian_nb", false,
       {{"smoothing", 1e-9, log, fraction_range, {1e-12, 0.01}}, standardize, balance},
       train_gaussian_nb},
      {"bernoulli_nb", false, {laplace, balance}, train_discrete_nb<fit_bernoulli_bayes>},
      {"multinomial_nb", true, {laplace, standardize, balance}, train_discrete_nb<fit_multinomial_bayes>},
  };
  // clang-format on
  return all;
}

const Learner& find_learner(std::string_view name) {
  const auto found = std::ranges::find(get_learners(), name, &Learner::name);
  if (found != get_learners().end()) return *found;
  std::vector<std::string_view> names;
  for (const auto& learner : get_learners()) names.push_back(learner.name);
  throw Error(
      fmt::format("unknown learner '{}'; expected one of {}", name, fmt::join(names, ", ")));
}

}  // namespace vulnlore::learners
