#include "ml/tagger/training_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "base/logging.hpp"
#include "ml/tagger/checkpoint.hpp"
#include "ml/tagger/mention_augmenter.hpp"
#include "ml/tagger/tagging_scores.hpp"
#include "ml/transformer/trainer.hpp"

namespace vulnlore::tagger {
namespace {

using Clock = std::chrono::steady_clock;

/// A sentence counts as learned if the loss of every word is below this threshold.
constexpr float learned_loss = 0.02F;
/// A batch is closed once it exceeds this token count, which bounds memory use.
constexpr std::size_t max_batch_tokens = 3072;

struct TrainingStep {
  transformer::TokenBatch batch;
  /// For each output token: its label index (the label count if untagged) and its sentence index.
  std::vector<std::size_t> labels;
  std::vector<std::size_t> sentences;
  /// The indexes of the sentences whose first window is in this step.
  std::vector<std::size_t> started_sentences;
};

class TrainingRun {
 public:
  TrainingRun(const TrainingJob& job, std::filesystem::path state_file)
      : job_(job),
        hyperparameters_(job.hyperparameters),
        state_file_(std::move(state_file)),
        augmenter_(job.train, job.names, job.names_kind),
        trainer_(transformer::make_trainer(
            job.start,
            {job.device, hyperparameters_.dropout, hyperparameters_.weight_decay,
             hyperparameters_.layer_decay,
             std::min<std::int64_t>(hyperparameters_.freeze, job.start.config.layer_count + 1)})),
        losses_(job.train.size(), learned_loss),
        epoch_start_losses_(losses_) {}

  TrainingRunResult train_to_completion(InitialModel start) {
    if (!restore_state() && start == InitialModel::tagger && hyperparameters_.revisit < 1)
      initialize_losses();
    for (; epoch_ < hyperparameters_.epochs; ++epoch_, step_ = 0, epoch_start_losses_ = losses_) {
      const auto steps = plan_epoch();
      Progress progress(fmt::format("epoch {} of {}, batches", epoch_ + 1, hyperparameters_.epochs),
                        steps.size());
      progress.advance(step_);
      while (step_ < steps.size()) {
        apply_step(steps[step_], (epoch_ + (step_ + 0.5) / steps.size()) / hyperparameters_.epochs);
        ++step_;
        progress.advance();
        const auto due_checkpoint = (epoch_ * steps.size() + step_) * hyperparameters_.checkpoints /
                                    (hyperparameters_.epochs * steps.size());
        if (due_checkpoint > checkpoint_count_) evaluate_checkpoint(due_checkpoint);
        if (Clock::now() >= next_save_) save_state();
      }
    }
    if (checkpoint_count_ < hyperparameters_.checkpoints)
      evaluate_checkpoint(hyperparameters_.checkpoints);
    return best_;
  }

 private:
  /// Returns the index of `tag` in the model's labels, or the label count if `tag` is empty.
  [[nodiscard]] std::size_t get_label_index(const std::string& tag) const {
    const auto& labels = job_.start.config.labels;
    return std::ranges::find(labels, tag) - labels.begin();
  }

  /// Finds already learned sentences by inference, which costs a sixth of a training pass.
  void initialize_losses() {
    const auto taggings = Tagger(job_.start).tag_sentences(collect_words(job_.train));
    for (std::size_t index = 0; index < taggings.size(); ++index) {
      float min_probability = 1;
      for (std::size_t word = 0; const auto& tag : job_.train[index].tags) {
        if (!tag.empty())
          min_probability = std::min(
              min_probability, taggings[index].get_word_probabilities(word)[get_label_index(tag)]);
        ++word;
      }
      losses_[index] = epoch_start_losses_[index] = -std::log(min_probability);
    }
  }

  /// Returns the batches of epoch `epoch_`. Reads only epoch-start state, so resuming is exact.
  [[nodiscard]] std::vector<TrainingStep> plan_epoch() const {
    stats::Random random(job_.seed, epoch_ + 1);
    std::vector<std::size_t> order;
    for (std::size_t index = 0; index < job_.train.size(); ++index) {
      if (epoch_start_losses_[index] >= learned_loss ||
          random.draw_bernoulli(hyperparameters_.revisit))
        order.push_back(index);
    }
    random.shuffle_items(order);

    const auto& config = job_.start.config;
    std::vector<TrainingStep> steps;
    for (const auto index : order) {
      const auto sentence =
          augmenter_.augment_sentence(job_.train[index], hyperparameters_.swap, random);
      const auto sequence = tokenize_words(sentence.words, *job_.start.tokenizer);
      for (const auto& window :
           transformer::split_into_windows(sequence, config.get_max_sequence_length())) {
        if (steps.empty() || steps.back().batch.lengths.size() == hyperparameters_.batch_size ||
            steps.back().batch.ids.size() > max_batch_tokens) {
          steps.emplace_back();
        }
        auto& step = steps.back();
        step.batch.add_window(sequence, window, job_.start);
        if (window.first_output == 0) step.started_sentences.push_back(index);
        for (auto word = window.first_output; word < window.end_output; ++word) {
          step.labels.push_back(get_label_index(sentence.tags[word]));
          step.sentences.push_back(index);
        }
      }
    }
    return steps;
  }

  /// `progress_fraction` is the completed fraction of the run, in [0, 1].
  void apply_step(const TrainingStep& step, double progress_fraction) {
    const auto label_count = job_.start.config.labels.size();
    std::vector<float> targets(step.labels.size() * label_count);
    for (std::size_t row = 0; row < step.labels.size(); ++row) {
      if (step.labels[row] < label_count) targets[row * label_count + step.labels[row]] = 1;
    }
    const double rate_factor = progress_fraction < hyperparameters_.warm_up
                                   ? progress_fraction / hyperparameters_.warm_up
                                   : (1 - progress_fraction) / (1 - hyperparameters_.warm_up);
    const auto seed = stats::Random(job_.seed + step_, epoch_ + 1).draw_bits();
    const auto losses = trainer_->train_step(step.batch, targets,
                                             rate_factor * hyperparameters_.learning_rate, seed);
    for (const auto sentence : step.started_sentences) losses_[sentence] = 0;
    for (std::size_t row = 0; row < losses.size(); ++row) {
      losses_[step.sentences[row]] = std::max(losses_[step.sentences[row]], losses[row]);
    }
  }

  void evaluate_checkpoint(std::size_t number) {
    checkpoint_count_ = number;
    if (job_.valid.empty() && number < hyperparameters_.checkpoints) return;
    TrainingRunResult current{trainer_->get_weights(), 0};
    if (!job_.valid.empty()) {
      const Tagger tagger(replace_weights(job_.start, current.weights));
      current.valid_f1 = compute_weighted_f1(
          score_taggings(job_.valid, tagger.tag_sentences(collect_words(job_.valid))));
      log_info(fmt::format("checkpoint {} of {}: validation F1 {:.4f}", number,
                           hyperparameters_.checkpoints, current.valid_f1));
    }
    if (current.valid_f1 >= best_.valid_f1) best_ = std::move(current);
  }

  void save_state() {
    const auto start_time = Clock::now();
    const std::vector<float> position{1.0F * epoch_, 1.0F * step_, 1.0F * checkpoint_count_,
                                      best_.valid_f1};
    save_checkpoint(state_file_,
                    {{{"trainer", trainer_->get_state()}, {"best", best_.weights}},
                     {{"place", position}, {"losses", losses_}, {"before", epoch_start_losses_}}});
    // The interval is at least 20 times the save duration, which bounds the overhead on a slow
    // disk.
    next_save_ = Clock::now() +
                 std::max<Clock::duration>(job_.save_interval, 20 * (Clock::now() - start_time));
  }

  bool restore_state() {
    auto saved = load_checkpoint(state_file_);
    if (saved.numbers.empty()) return false;
    trainer_->restore_state(saved.groups["trainer"]);
    const auto& position = saved.numbers["place"];
    epoch_ = position.at(0);
    step_ = position.at(1);
    checkpoint_count_ = position.at(2);
    best_ = {saved.groups["best"], position.at(3)};
    for (std::size_t index = 0; index < losses_.size(); ++index) {
      losses_[index] = saved.numbers["losses"].at(index);
      epoch_start_losses_[index] = saved.numbers["before"].at(index);
    }
    log_info(fmt::format("resuming in epoch {}, after batch {}", epoch_ + 1, step_));
    return true;
  }

  const TrainingJob& job_;
  const TaggerHyperparameters& hyperparameters_;
  std::filesystem::path state_file_;
  MentionAugmenter augmenter_;
  std::unique_ptr<transformer::Trainer> trainer_;
  /// The maximum word loss of each sentence at its last visit: currently, and at the start of the
  /// epoch.
  std::vector<float> losses_;
  std::vector<float> epoch_start_losses_;
  std::size_t epoch_ = 0;
  std::size_t step_ = 0;
  std::size_t checkpoint_count_ = 0;
  TrainingRunResult best_;
  Clock::time_point next_save_ = Clock::now() + job_.save_interval;
};

}  // namespace

TrainingRunResult run_training(const TrainingJob& job, InitialModel start,
                               const std::filesystem::path& state_file) {
  return TrainingRun(job, state_file).train_to_completion(start);
}

transformer::TransformerModel replace_weights(transformer::TransformerModel model,
                                              const transformer::TensorMap& weights) {
  for (const auto& [name, tensor] : weights) model.tensors[name] = tensor;
  return model;
}

}  // namespace vulnlore::tagger
