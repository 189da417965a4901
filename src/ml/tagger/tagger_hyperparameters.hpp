#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>

#include "ml/transformer/config.hpp"

namespace vulnlore::tagger {

/// The hyperparameters of one training run. `hyperparameter_definitions` documents each member.
struct TaggerHyperparameters {
  static constexpr std::size_t automatic_freeze = SIZE_MAX;
  double learning_rate = 0;
  std::size_t epochs = 0;
  std::size_t batch_size = 8;
  double warm_up = 0.1;
  double dropout = 0.1;
  double weight_decay = 0.01;
  double layer_decay = 1;
  std::size_t freeze = automatic_freeze;
  double swap = 0;
  double revisit = 0.25;
  std::size_t checkpoints = 2;
};

struct HyperparameterDefinition {
  /// The flag name and the study design key.
  std::string_view name;
  std::variant<double TaggerHyperparameters::*, std::size_t TaggerHyperparameters::*> member;
  double minimum;
  double maximum;
  std::string_view help;
};

inline constexpr auto hyperparameter_definitions = std::to_array<HyperparameterDefinition>({
    {"learning-rate", &TaggerHyperparameters::learning_rate, 0, 1,
     "Peak learning rate (default: depends on the hidden size)"},
    {"epochs", &TaggerHyperparameters::epochs, 0, 1000,
     "Passes over the data (default: depends on the sentence count)"},
    {"batch-size", &TaggerHyperparameters::batch_size, 1, 4096, "Sentences per update"},
    {"warm-up", &TaggerHyperparameters::warm_up, 0, 0.99,
     "Fraction of the run used for learning rate warm-up"},
    {"dropout", &TaggerHyperparameters::dropout, 0, 0.9, "Dropout probability"},
    {"weight-decay", &TaggerHyperparameters::weight_decay, 0, 1,
     "AdamW weight decay, applied to matrices"},
    {"layer-decay", &TaggerHyperparameters::layer_decay, 0, 1,
     "Ratio of a layer's learning rate to the next layer's"},
    {"freeze", &TaggerHyperparameters::freeze, 0, 1000,
     "Number of frozen lower layers, including the embeddings (default: 1 of 6, 4 of 12)"},
    {"swap", &TaggerHyperparameters::swap, 0, 1,
     "Probability of replacing a mention with another of its kind"},
    {"revisit", &TaggerHyperparameters::revisit, 0, 1,
     "Probability of revisiting an already learned sentence"},
    {"checkpoints", &TaggerHyperparameters::checkpoints, 1, 1000,
     "Number of validation checkpoints per run"},
});

/// Returns Yang et al.'s settings: the `transformers` defaults, batch size 2, and the midpoint of
/// their grid.
TaggerHyperparameters make_paper_hyperparameters();

/// Sets hyperparameter `name` to `value`. Throws if `name` is unknown or `value` is invalid.
void set_hyperparameter(TaggerHyperparameters& hyperparameters, std::string_view name,
                        double value);

/// Fills in `learning_rate` and `epochs` if they are 0, and `freeze` if it is `automatic_freeze`.
TaggerHyperparameters resolve_defaults(TaggerHyperparameters hyperparameters,
                                       const transformer::TransformerConfig& config,
                                       std::size_t sentence_count);

/// Formats all hyperparameters as "name=value ...".
std::string format_tagger_hyperparameters(const TaggerHyperparameters& hyperparameters);

}  // namespace vulnlore::tagger
