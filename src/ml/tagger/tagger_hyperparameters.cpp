#include "ml/tagger/tagger_hyperparameters.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/error.hpp"

namespace vulnlore::tagger {

TaggerHyperparameters make_paper_hyperparameters() {
  return {.learning_rate = 5e-6,
          .epochs = 5,
          .batch_size = 2,
          .warm_up = 0,
          .weight_decay = 0,
          .layer_decay = 1,
          .freeze = 0,
          .swap = 0,
          .revisit = 1,
          .checkpoints = 5};
}

void set_hyperparameter(TaggerHyperparameters& hyperparameters, std::string_view name,
                        double value) {
  const auto* setting =
      std::ranges::find(hyperparameter_definitions, name, &HyperparameterDefinition::name);
  if (setting == hyperparameter_definitions.end())
    throw Error(fmt::format("unknown setting '{}'", name));
  const bool is_integer =
      std::holds_alternative<std::size_t TaggerHyperparameters::*>(setting->member);
  const bool in_range = value >= setting->minimum && value <= setting->maximum;
  if (!in_range || (is_integer && value != std::floor(value))) {
    throw Error(fmt::format("{} must be {} from {} to {}, not {}", name,
                            is_integer ? "an integer" : "a number", setting->minimum,
                            setting->maximum, value));
  }
  std::visit([&](auto member) { hyperparameters.*member = value; }, setting->member);
}

TaggerHyperparameters resolve_defaults(TaggerHyperparameters hyperparameters,
                                       const transformer::TransformerConfig& config,
                                       std::size_t sentence_count) {
  if (hyperparameters.learning_rate == 0) {
    hyperparameters.learning_rate = config.hidden_size <= 512   ? 2e-4
                                    : config.hidden_size <= 768 ? 8e-5
                                                                : 2e-5;
  }
  if (hyperparameters.freeze == TaggerHyperparameters::automatic_freeze)
    hyperparameters.freeze = config.layer_count <= 6 ? 1 : config.layer_count / 3;
  // A small training set gets more epochs, so that the number of updates is sufficient.
  constexpr std::size_t target_sentence_visits = 3000;
  if (hyperparameters.epochs == 0)
    hyperparameters.epochs =
        std::clamp<std::size_t>(target_sentence_visits / sentence_count, 4, 12);
  return hyperparameters;
}

std::string format_tagger_hyperparameters(const TaggerHyperparameters& hyperparameters) {
  std::string text;
  for (const auto& setting : hyperparameter_definitions) {
    std::visit(
        [&](auto member) { text += fmt::format("{}={} ", setting.name, hyperparameters.*member); },
        setting.member);
  }
  return text;
}

}  // namespace vulnlore::tagger
