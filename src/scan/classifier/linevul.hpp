#pragma once

// LineVul (Fu and Tantithamthavorn, 2022): a transformer over the first 510 tokens of a function.
// The BOS token's hidden state is projected through a dense layer and tanh to two logits.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "corpus/dataset/examples.hpp"
#include "ml/transformer/encoder.hpp"

namespace vulnlore::classifier {

struct LineVulHyperparameters {
  std::string encoder = "microsoft/codebert-base";
  std::size_t epoch_count = 10;
  double learning_rate = 2e-5;
  std::size_t batch_size = 16;
  std::string device = "cpu";
};

struct LabeledText {
  std::string text;
  bool is_positive = false;
};

std::vector<LabeledText> read_labeled_texts(storage::Database& corpus,
                                            std::span<const dataset::Example> examples,
                                            std::span<const std::uint32_t> rows);

/// Uses linear learning rate warmup over the first fifth of the steps, then linear decay to zero.
/// Returns the final weights. Throws unless `functions` contains both classes.
transformer::TransformerModel train_linevul(std::span<const LabeledText> functions,
                                            const LineVulHyperparameters& hyperparameters,
                                            std::uint64_t seed);

/// Const member functions are thread-safe.
class LineVul {
 public:
  /// Throws unless `model` was produced by `train_linevul`.
  explicit LineVul(transformer::TransformerModel model,
                   transformer::Precision precision = transformer::Precision::int8);

  /// Returns the log odds of the positive class.
  [[nodiscard]] float predict_margin(std::string_view text) const;
  /// Predicts the margins of `rows` in parallel.
  [[nodiscard]] std::vector<float> predict_margins(storage::Database& corpus,
                                                   std::span<const dataset::Example> examples,
                                                   const dataset::RowIndices& rows) const;

  /// Returns, for each line of `text` up to the token limit, the first-layer attention received by
  /// its tokens, summed over all query tokens and heads.
  [[nodiscard]] std::vector<float> compute_line_scores(std::string_view text) const;

 private:
  transformer::TransformerModel model_;
  transformer::TransformerEncoder encoder_;
  /// Weights and biases of the classification head, in fp32.
  std::vector<transformer::Tensor> head_;
};

}  // namespace vulnlore::classifier
