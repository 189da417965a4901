#include "scan/classifier/linevul.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/error.hpp"
#include "base/logging.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "ml/stats/random.hpp"
#include "ml/transformer/kernels.hpp"
#include "ml/transformer/trainer.hpp"

namespace vulnlore::classifier {
namespace {

std::vector<transformer::Token> tokenize_truncated(const transformer::TransformerModel& model,
                                                   std::string_view text) {
  constexpr std::size_t max_token_count = 510;
  // 64 KiB exceeds `max_token_count` tokens; the limit avoids tokenizing text that is truncated.
  constexpr std::size_t max_byte_count = 1 << 16;
  if (text.size() > max_byte_count)
    text = text.substr(0, text.find_first_of(" \n", max_byte_count));
  auto tokens = model.tokenizer->tokenize(text);
  tokens.resize(std::min({tokens.size(), max_token_count,
                          static_cast<std::size_t>(model.config.get_max_sequence_length() - 2)}));
  return tokens;
}

/// Appends `tokens` to `batch` and requests only the hidden state of the BOS token.
void add_sequence(transformer::TokenBatch& batch, std::span<const transformer::Token> tokens,
                  const transformer::TransformerModel& model) {
  transformer::TokenSequence passage;
  for (const auto& token : tokens) passage.ids.push_back(token.id);
  batch.output_indexes.push_back(batch.ids.size());
  batch.add_window(passage, {.end = tokens.size()}, model);
}

transformer::TransformerModel attach_classification_head(transformer::TransformerModel model,
                                                         stats::Random& random) {
  // Standard deviation with which `transformers` initializes a classification head.
  constexpr double initializer_range = 0.02;
  model.config.labels = {"negative", "positive"};
  model.config.classifies_sequences = true;
  std::erase_if(model.files, [](const auto& file) { return file.first.starts_with("vulnlore_"); });
  for (const auto& [name, shape] : transformer::compute_expected_shapes(model.config)) {
    if (!name.starts_with("classifier.")) continue;
    std::vector<float> values(transformer::count_elements(shape));
    if (shape.size() == 2)
      std::ranges::generate(values, [&] { return initializer_range * random.draw_normal(); });
    model.tensors[name] =
        transformer::make_tensor(transformer::ElementType::f32, shape, std::move(values));
  }
  return model;
}

double compute_learning_rate_factor(double step, double step_count) {
  const double warmup_step_count = std::max(std::floor(step_count / 5), 1.0);
  return step < warmup_step_count ? (step + 1) / warmup_step_count
                                  : (step_count - step) / (step_count - warmup_step_count);
}

std::vector<float> apply_linear_layer(std::span<const float> input,
                                      const transformer::Tensor& weights,
                                      const transformer::Tensor& biases) {
  std::vector<float> output(biases.get_values<float>().begin(), biases.get_values<float>().end());
  for (std::size_t i = 0; i < output.size(); ++i) {
    output[i] +=
        transformer::compute_dot_product(input, &weights.get_values<float>()[i * input.size()]);
  }
  return output;
}

}  // namespace

std::vector<LabeledText> read_labeled_texts(storage::Database& corpus,
                                            std::span<const dataset::Example> examples,
                                            std::span<const std::uint32_t> rows) {
  std::vector<LabeledText> texts;
  for (const auto row : rows)
    texts.push_back(
        {dataset::read_example_text(corpus, examples[row]), examples[row].is_positive()});
  return texts;
}

transformer::TransformerModel train_linevul(std::span<const LabeledText> functions,
                                            const LineVulHyperparameters& hyperparameters,
                                            std::uint64_t seed) {
  const auto positive_count = std::ranges::count_if(functions, &LabeledText::is_positive);
  if (positive_count == 0 || positive_count == std::ssize(functions)) {
    throw Error("one class only: LineVul needs positives and negatives");
  }
  stats::Random random(seed);
  auto model = attach_classification_head(transformer::load_model(hyperparameters.encoder), random);
  const auto trainer = transformer::make_trainer(model, {.device = hyperparameters.device});
  std::vector<std::size_t> order(functions.size());
  std::iota(order.begin(), order.end(), 0);
  const auto steps_per_epoch =
      (order.size() + hyperparameters.batch_size - 1) / hyperparameters.batch_size;
  const auto step_count = steps_per_epoch * hyperparameters.epoch_count;
  Progress progress("Training LineVul", step_count);
  for (std::size_t step = 0; step < step_count; ++step) {
    if (step % steps_per_epoch == 0) random.shuffle_items(order);
    const auto remaining =
        std::span(order).subspan(step % steps_per_epoch * hyperparameters.batch_size);
    transformer::TokenBatch batch;
    std::vector<float> targets;
    for (const auto index :
         remaining.first(std::min(hyperparameters.batch_size, remaining.size()))) {
      const auto& [text, is_positive] = functions[index];
      add_sequence(batch, tokenize_truncated(model, text), model);
      targets.insert(targets.end(), {is_positive ? 0.0F : 1.0F, is_positive ? 1.0F : 0.0F});
    }
    trainer->train_step(
        batch, targets,
        hyperparameters.learning_rate * compute_learning_rate_factor(step, step_count),
        random.draw_bits());
    progress.advance();
  }
  for (auto& [name, tensor] : trainer->get_weights()) model.tensors[name] = tensor;
  return model;
}

LineVul::LineVul(transformer::TransformerModel model, transformer::Precision precision)
    : model_(std::move(model)), encoder_(model_, precision) {
  if (!model_.config.classifies_sequences || model_.config.labels.size() != 2) {
    throw Error(
        "this encoder was not trained as LineVul: expected a sequence classifier with 2 labels");
  }
  for (const auto* name : {"dense.weight", "dense.bias", "out_proj.weight", "out_proj.bias"}) {
    head_.push_back(model_.get_f32_tensor(fmt::format("classifier.{}", name)));
  }
}

float LineVul::predict_margin(std::string_view text) const {
  transformer::TokenBatch batch;
  add_sequence(batch, tokenize_truncated(model_, text), model_);
  auto pooled = apply_linear_layer(encoder_.encode_batch(batch), head_[0], head_[1]);
  for (auto& value : pooled) value = std::tanh(value);
  const auto logits = apply_linear_layer(pooled, head_[2], head_[3]);
  return logits[1] - logits[0];
}

std::vector<float> LineVul::predict_margins(storage::Database& corpus,
                                            std::span<const dataset::Example> examples,
                                            const dataset::RowIndices& rows) const {
  constexpr std::size_t texts_per_batch = 1'024;
  std::vector<float> margins(rows.size());
  Progress progress("Scoring with LineVul", rows.size());
  for (std::size_t batch_offset = 0; batch_offset < rows.size(); batch_offset += texts_per_batch) {
    const auto batch_rows = std::span(rows).subspan(
        batch_offset, std::min(texts_per_batch, rows.size() - batch_offset));
    const auto texts = read_labeled_texts(corpus, examples, batch_rows);
    run_in_parallel(texts.size(), [&](std::size_t i) {
      margins[batch_offset + i] = predict_margin(texts[i].text);
    });
    progress.advance(texts.size());
  }
  return margins;
}

std::vector<float> LineVul::compute_line_scores(std::string_view text) const {
  const auto tokens = tokenize_truncated(model_, text);
  transformer::TokenBatch batch;
  add_sequence(batch, tokens, model_);
  const auto attention = encoder_.compute_first_layer_attention(batch);
  std::vector<float> scores(1);
  std::size_t counted_offset = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const auto [id, begin, end] = tokens[i];
    if (trim_whitespace(text.substr(begin, end - begin)).empty()) continue;
    scores.resize(scores.size() + std::count(&text[counted_offset], &text[begin], '\n'));
    counted_offset = begin;
    scores.back() += attention[i + 1];
  }
  return scores;
}

}  // namespace vulnlore::classifier
