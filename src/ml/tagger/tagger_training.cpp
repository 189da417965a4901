#include "ml/tagger/tagger_training.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/logging.hpp"
#include "base/text.hpp"
#include "ml/stats/bayesian_search.hpp"
#include "ml/stats/random.hpp"
#include "ml/tagger/checkpoint.hpp"
#include "ml/tagger/tagger.hpp"
#include "ml/tagger/training_run.hpp"

namespace vulnlore::tagger {
namespace {

namespace fs = std::filesystem;

/// The checkpoint format version; hashed into the job fingerprint to ignore other formats.
constexpr int checkpoint_version = 1;
constexpr std::size_t max_tag_count = 1000;
constexpr std::size_t search_trial_count = 6;
constexpr std::array grid_rates{0.2, 1.0, 2.0};
constexpr std::array<std::size_t, 2> grid_epochs{3, 5};
constexpr double names_swap_probability = 0.3;
/// In self-training, a tag is kept only if the teacher's probability reaches this threshold.
constexpr float min_pseudo_label_probability = 0.9F;

/// Converts all tags to one scheme and attaches a classifier to `job.start`. An existing tagger
/// keeps its labels unless the data shares no kind with them.
InitialModel prepare_labels(TrainingJob& job) {
  const auto& known = job.start.config.labels;
  std::set<std::string> kinds;
  bool bio = false;
  for (const auto& sentence : job.train) {
    for (const auto& mention : find_mentions(sentence.tags)) kinds.insert(mention.kind);
    bio = bio || is_bio(sentence.tags);
  }
  const auto is_used = [&](const auto& tag) {
    return kinds.contains(std::string(get_tag_kind(tag)));
  };
  const bool continues = !known.empty() && (kinds.empty() || std::ranges::any_of(known, is_used));
  if (!continues && kinds.empty()) throw Error("nothing to learn: every word is tagged O");
  if (continues) bio = is_bio(known);

  std::set<std::string> tags;
  for (auto& sentence : job.train) {
    sentence.tags = convert_tag_scheme(sentence.tags, bio);
    tags.insert(sentence.tags.begin(), sentence.tags.end());
  }
  auto labels = continues ? known : std::vector{std::string(outside_tag)};
  if (tags.size() > max_tag_count)
    throw Error(fmt::format("more than {} different tags", max_tag_count));
  for (const auto& tag : tags) {
    if (!tag.empty() && !std::ranges::contains(labels, tag)) labels.push_back(tag);
  }
  log_info(fmt::format("tags: {}", fmt::join(labels, ", ")));
  if (!continues) job.start.config.labels.clear();
  job.start = transformer::attach_classifier(std::move(job.start), labels, job.seed);
  return continues ? InitialModel::tagger : InitialModel::encoder;
}

/// Returns the next learning rate and epoch count. `previous_trials` has `restart_count` trials per
/// earlier setting.
TuningTrial choose_next_trial(const TrainingJob& job,
                              std::span<const TuningTrial> previous_trials) {
  const auto number = previous_trials.size() / job.restart_count;
  const double rate = job.hyperparameters.learning_rate;
  if (job.search == TuningStrategy::none) return {rate, job.hyperparameters.epochs};
  if (job.search == TuningStrategy::grid)
    return {rate * grid_rates[number / 2], grid_epochs[number % 2]};

  // The search space has the grid's bounds: the learning rate on a log scale, then the epoch count.
  const double min_rate = rate * grid_rates.front();
  const double range = grid_rates.back() / grid_rates.front();
  const double epoch_range = grid_epochs.back() - grid_epochs.front();
  stats::Random random(job.seed, number);
  std::vector<stats::Point> candidates(200);
  for (auto& point : candidates)
    point = {random.draw_uniform(), random.draw_index(epoch_range + 1) / epoch_range};
  std::vector<stats::Observation> observations;
  for (const auto& trial : previous_trials) {
    observations.push_back({{std::log(trial.learning_rate / min_rate) / std::log(range),
                             (trial.epochs - grid_epochs.front()) / epoch_range},
                            trial.valid_f1});
  }
  const auto& point =
      candidates[number < 2 ? 0 : stats::select_next_candidate(observations, candidates)];
  return {min_rate * std::pow(range, point[0]),
          grid_epochs.front() + static_cast<std::size_t>(std::lround(point[1] * epoch_range))};
}

TaggerTrainingResult run_trials(const TrainingJob& job, InitialModel start) {
  const auto count =
      job.restart_count * (job.search == TuningStrategy::none ? 1 : search_trial_count);
  if (count > 1 && job.valid.empty()) throw Error("choosing between runs needs validation data");
  const auto make_checkpoint_path = [&,
                                     id = compute_job_fingerprint(job)](const std::string& name) {
    return job.work_directory.empty() ? fs::path()
                                      : job.work_directory / fmt::format("{:016x}-{}", id, name);
  };
  auto checkpoint = load_checkpoint(make_checkpoint_path("trials"));
  auto& scores = checkpoint.numbers["scores"];
  TaggerTrainingResult trained;
  auto trial_job = job;
  for (std::size_t index = 0; index < count; ++index) {
    auto trial = index % job.restart_count == 0 ? choose_next_trial(job, trained.trials)
                                                : trained.trials.back();
    trial.seed = job.seed + index % job.restart_count;
    if (index == scores.size()) {
      trial_job.hyperparameters.learning_rate = trial.learning_rate;
      trial_job.hyperparameters.epochs = trial.epochs;
      trial_job.seed = trial.seed;
      log_info(fmt::format("run {} of {}: learning rate {:.3g}, {}", index + 1, count,
                           trial.learning_rate, format_count(trial.epochs, "epoch")));
      const auto state_file = make_checkpoint_path(std::to_string(index));
      auto fitted = run_training(trial_job, start, state_file);
      if (index == 0 || fitted.valid_f1 > scores[trained.best]) {
        checkpoint.groups["best"] = std::move(fitted.weights);
      }
      scores.push_back(fitted.valid_f1);
      if (index + 1 < count || !job.unlabeled.empty()) {
        save_checkpoint(make_checkpoint_path("trials"), checkpoint);
        fs::remove(state_file);
      }
    }
    trial.valid_f1 = scores[index];
    if (scores[index] > scores[trained.best]) trained.best = index;
    trained.trials.push_back(trial);
  }
  trained.model = replace_weights(job.start, checkpoint.groups["best"]);
  return trained;
}

void add_pseudo_labels(TrainingJob& job, const Tagger& teacher) {
  const auto taggings = teacher.tag_sentences(job.unlabeled);
  for (std::size_t index = 0; index < taggings.size(); ++index) {
    auto tags = taggings[index].tags;
    for (std::size_t word = 0; word < tags.size(); ++word) {
      if (std::ranges::max(taggings[index].get_word_probabilities(word)) <
          min_pseudo_label_probability)
        tags[word].clear();
    }
    job.train.push_back({std::move(job.unlabeled[index]), std::move(tags)});
  }
  job.unlabeled.clear();
}

}  // namespace

std::uint64_t compute_job_fingerprint(const TrainingJob& job) {
  auto hash =
      hash_bytes(fmt::format("{} {} {} {} {} {} {} {} {}", checkpoint_version,
                             format_tagger_hyperparameters(job.hyperparameters),
                             static_cast<int>(job.search), job.restart_count, job.seed,
                             job.names_kind, job.names, job.unlabeled, job.start.config.labels));
  for (const auto* sentences : {&job.train, &job.valid}) {
    hash += sentences->size();
    for (const auto& [words, tags] : *sentences) {
      hash = hash_bytes(fmt::format("{}{}", words, tags), hash);
    }
  }
  for (const auto& [name, tensor] : job.start.tensors) {
    hash = hash_bytes({tensor.get_values<char>().data(), tensor.bytes.size()}, hash);
  }
  return hash;
}

TaggerTrainingResult train_tagger(TrainingJob job) {
  if (job.train.empty()) throw Error("there are no sentences to train on");
  const auto start = prepare_labels(job);
  if (!job.names.empty() && job.hyperparameters.swap == 0)
    job.hyperparameters.swap = names_swap_probability;
  const auto requested = job.hyperparameters;
  job.hyperparameters = resolve_defaults(requested, job.start.config, job.train.size());
  auto teacher = run_trials(job, start);
  if (job.unlabeled.empty()) return teacher;

  log_info("labelling " + format_count(job.unlabeled.size(), "sentence") + " to train again");
  add_pseudo_labels(job, Tagger(teacher.model));
  job.hyperparameters = resolve_defaults(requested, job.start.config, job.train.size());
  job.hyperparameters.learning_rate = teacher.trials[teacher.best].learning_rate;
  job.search = TuningStrategy::none;
  job.restart_count = 1;
  auto student = run_trials(job, start);
  teacher.trials.push_back(student.trials.front());
  if (teacher.trials.back().valid_f1 < teacher.trials[teacher.best].valid_f1) return teacher;
  return {std::move(student.model), teacher.trials, teacher.trials.size() - 1};
}

}  // namespace vulnlore::tagger
