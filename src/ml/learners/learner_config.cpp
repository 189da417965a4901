#include "ml/learners/learner_config.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/number.hpp"
#include "base/text.hpp"

namespace vulnlore::learners {
namespace {

const Setting& find_setting(const Learner& learner, std::string_view name) {
  const auto found = std::ranges::find(learner.settings, name, &Setting::name);
  if (found != learner.settings.end()) return *found;
  std::vector<std::string_view> names;
  names.reserve(learner.settings.size());
  for (const auto& setting : learner.settings) names.push_back(setting.name);
  throw Error(fmt::format("{} has no setting '{}'; expected one of {}", learner.name, name,
                          fmt::join(names, ", ")));
}

double parse_setting_value(const Setting& setting, std::string_view text) {
  const auto value = parse_number(text);
  const auto [min, max] = setting.valid_range;
  if (!value || *value < min || *value > max ||
      (setting.is_integer() && *value != std::floor(*value))) {
    throw Error(fmt::format("{} must be {} from {} to {}, got '{}'", setting.name,
                            setting.is_integer() ? "an integer" : "a number", min, max, text));
  }
  return *value;
}

/// Reweights the rows so that both classes have the same total weight.
void balance_class_weights(Dataset& data) {
  const double positive_count = data.count_positives();
  for (std::size_t row = 0; row < data.size(); ++row) {
    const double class_size = data.is_positive(row) ? positive_count : data.size() - positive_count;
    data.targets.weights[row] *= data.size() / class_size / 2;
  }
}

/// Converts a `model` fitted on columns scaled by `factors` into a model of unscaled rows.
Model fold_scaling_into_model(Model model, std::vector<float> factors) {
  if (auto* linear = std::get_if<LinearModel>(&model)) {
    std::ranges::transform(linear->weights, factors, linear->weights.begin(), std::multiplies());
    return model;
  }
  return [scorer = std::get<Scorer>(std::move(model)), factors = std::move(factors)](
             const SparseMatrix& rows, std::size_t first, std::span<float> margins) {
    SparseMatrix batch(rows.get_column_count());
    for (std::size_t i = 0; i < margins.size(); ++i) batch.add_row(rows.get_row(first + i));
    scorer(scale_columns(batch, factors), 0, margins);
  };
}

}  // namespace

LearnerConfig parse_learner_config(std::string_view text) {
  auto words = split_text(trim_whitespace(text), ' ');
  std::erase(words, "");
  LearnerConfig config{&find_learner(words.empty() ? "" : words.front())};
  for (const auto word : std::span(words).subspan(1)) {
    const auto separator = std::min(word.find('='), word.size());
    const auto& setting = find_setting(*config.learner, word.substr(0, separator));
    config.settings[std::string(setting.name)] =
        parse_setting_value(setting, word.substr(std::min(separator + 1, word.size())));
  }
  return config;
}

std::string format_learner_config(const LearnerConfig& config) {
  std::string text(config.learner->name);
  for (const auto& [name, value] : config.settings) text += fmt::format(" {}={}", name, value);
  return text;
}

Model fit_model(const LearnerConfig& config, const Dataset& data, std::uint64_t seed) {
  if (const auto positive_count = data.count_positives();
      positive_count == 0 || positive_count == data.size()) {
    throw Error(fmt::format("one class only: there are no {} to learn from",
                            positive_count == 0 ? "positives" : "negatives"));
  }
  auto settings = config.settings;
  for (const auto& setting : config.learner->settings) {
    settings.try_emplace(std::string(setting.name), setting.default_value);
  }
  const bool is_standardized = settings["standardise"] != 0;
  const bool is_balanced = settings["balance"] != 0;
  if (!is_standardized && !is_balanced && config.oversampling == Oversampling::none) {
    return config.learner->fit(data, settings, seed);
  }
  auto factors = is_standardized ? compute_unit_variance_factors(data.rows) : std::vector<float>();
  auto prepared = oversample_minority_class(
      {is_standardized ? scale_columns(data.rows, factors) : data.rows, data.targets},
      config.oversampling, seed);
  if (is_balanced) balance_class_weights(prepared);
  auto model = config.learner->fit(prepared, settings, seed);
  return is_standardized ? fold_scaling_into_model(std::move(model), std::move(factors)) : model;
}

}  // namespace vulnlore::learners
