#include "app/study/tagging_trial.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "base/directory_lock.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "ml/tagger/text_records.hpp"

namespace vulnlore::study {
namespace {

namespace fs = std::filesystem;

/// The file that stores a saved tagger's validation score.
constexpr auto score_file = "vulnlore_validation.json";

/// Removes each setting when it is read, so that only hyperparameters remain.
class SettingsConsumer {
 public:
  explicit SettingsConsumer(StudySettings settings) : settings_(std::move(settings)) {}

  std::string take_text(const std::string& name, const std::string& fallback) {
    const auto taken = settings_.extract(name);
    return taken ? taken.mapped() : fallback;
  }

  std::size_t take_count(const std::string& name) {
    return parse_count_setting(take_text(name, "0"), name);
  }

  /// Returns the index of the value in `choices`. The default is the first choice.
  std::size_t take_choice(const std::string& name, const std::vector<std::string>& choices) {
    const auto value = take_text(name, choices.front());
    const auto found = std::ranges::find(choices, to_lower(value));
    if (found != choices.end()) return found - choices.begin();
    throw Error(
        fmt::format("{} must be one of {}, not '{}'", name, fmt::join(choices, ", "), value));
  }

  [[nodiscard]] const StudySettings& get_remaining() const { return settings_; }

 private:
  StudySettings settings_;
};

}  // namespace

TaggingSettings parse_tagging_settings(const StudySettings& settings) {
  using Task = TaggingSettings::Task;
  SettingsConsumer consumer(settings);
  consumer.take_count("seed");
  const TaggingSettings defaults;
  TaggingSettings parsed{
      .task = static_cast<Task>(
          consumer.take_choice("task", {"score", "statistics", "projection", "support"})),
      .encoder = consumer.take_text("encoder", ""),
      .source = consumer.take_text("source", defaults.source),
      .sample = tagger::parse_sample_size(consumer.take_text("sample", "100%")),
      .transfer_count = consumer.take_count("transfer"),
      .per_category = consumer.take_choice("categories", {"together", "alone"}) == 1,
      .tests_source = consumer.take_choice("test", {"others", "source"}) == 1,
      .shots = consumer.take_count("shots"),
      .category = consumer.take_text("category", defaults.category),
      .unlabeled = consumer.take_count("unlabelled"),
      .names = consumer.take_text("names", "none"),
      .hyperparameters = consumer.take_choice("recipe", {"ours", "paper"}) == 1
                             ? tagger::make_paper_hyperparameters()
                             : defaults.hyperparameters,
      .search = static_cast<tagger::TuningStrategy>(
          consumer.take_choice("search", {"none", "grid", "bayesian"})),
      .device = consumer.take_text("device", defaults.device),
      .keep = consumer.take_choice("keep", {"yes", "no"}) == 0,
  };
  for (const auto& [name, value] : consumer.get_remaining()) {
    const auto& known = tagger::hyperparameter_definitions;
    if (std::ranges::find(known, name, &tagger::HyperparameterDefinition::name) == known.end()) {
      throw Error(fmt::format("unknown setting '{}'", name));
    }
    tagger::set_hyperparameter(parsed.hyperparameters, name, parse_number_setting(value, name));
  }
  if (parsed.encoder.empty() && parsed.task != Task::statistics) throw Error("no encoder is named");
  return parsed;
}

std::vector<std::string> list_categories(const fs::path& data) {
  constexpr std::string_view suffix = "_train.txt";
  std::vector<std::string> categories;
  std::error_code ignored_error;
  for (const auto& entry : fs::directory_iterator(data, ignored_error)) {
    const std::string name = entry.path().filename();
    if (name.ends_with(suffix)) categories.push_back(name.substr(0, name.size() - suffix.size()));
  }
  std::ranges::sort(categories);
  return categories;
}

TaggingTrial::TaggingTrial(fs::path data, const StudyCell& cell, CellDirectories directories)
    : settings(parse_tagging_settings(cell.settings)),
      seed(cell.seed),
      data_(std::move(data)),
      directories_(std::move(directories)) {}

std::vector<tagger::Sentence> TaggingTrial::read_split(const std::string& category,
                                                       const std::string& split) const {
  const auto file = data_ / fmt::format("{}_{}.txt", category, split);
  if (split == "valid" && !fs::exists(file)) return {};
  return tagger::read_labeled_sentences(file);
}

tagger::SentenceSplit TaggingTrial::sample_category(const std::string& category,
                                                    tagger::SampleSize size) const {
  auto valid = read_split(category, "valid");
  auto split = tagger::split_sample(read_split(category, "train"), size,
                                    valid.empty() ? tagger::default_validation_fraction : 0, seed);
  if (!valid.empty())
    split.valid = tagger::sample_sentences(std::move(valid), split.train.size(), seed);
  return split;
}

std::vector<std::string> TaggingTrial::list_target_categories() const {
  auto categories = list_categories(data_);
  std::erase(categories, settings.source);
  if (categories.empty()) throw Error(data_, "has no category besides " + settings.source);
  return categories;
}

TaggingTrial::Stage TaggingTrial::train_stage(tagger::TrainingJob job,
                                              const fs::path& cache_directory) const {
  job.hyperparameters = settings.hyperparameters;
  job.search = settings.search;
  job.device = settings.device;
  job.seed = seed;
  if (settings.names != "none") job.names = tagger::read_names(data_ / settings.names);
  const auto directory =
      cache_directory / fmt::format("{:016x}", tagger::compute_job_fingerprint(job));
  const DirectoryLock lock(directory, DirectoryLock::Mode::blocking);
  if (!fs::exists(directory / "tagger")) {
    job.work_directory = directory / "work";
    auto [model, trials, best] = tagger::train_tagger(job);
    model.files[score_file] = fmt::to_string(trials[best].valid_f1);
    transformer::save_model(model, directory / "tagger", transformer::ModelFormat::compact);
    fs::remove_all(job.work_directory);
  }
  // Always loads the saved model, so that results do not depend on which cell trained it.
  Stage stage{transformer::load_model_directory(directory / "tagger")};
  stage.metadata = {
      {"training sentences", job.train.size()},
      {"validation sentences", job.valid.size()},
      {"validation F1", parse_number_setting(stage.model.files[score_file], score_file)}};
  return stage;
}

TaggingTrial::Stage TaggingTrial::fine_tune() const {
  auto [sentences, valid] = sample_category(settings.source, settings.sample);
  tagger::TrainingJob job{transformer::load_model(settings.encoder), std::move(sentences),
                          std::move(valid)};
  // The smaller sample is a prefix of the larger sample, so the remaining sentences are unseen.
  const auto larger =
      sample_category(settings.source, {job.train.size() + settings.unlabeled}).train;
  for (const auto& sentence : larger | std::views::drop(job.train.size())) {
    job.unlabeled.push_back(sentence.words);
  }
  return train_stage(std::move(job), settings.keep ? directories_.shared : directories_.work);
}

TaggingTrial::Stage TaggingTrial::train_transfer(const Stage& source,
                                                 std::span<const std::string> categories) const {
  tagger::TrainingJob job{source.model};
  for (const auto& category : categories) {
    auto split = sample_category(category, {settings.transfer_count});
    std::ranges::move(split.train, std::back_inserter(job.train));
    std::ranges::move(split.valid, std::back_inserter(job.valid));
  }
  return train_stage(std::move(job), directories_.work);
}

}  // namespace vulnlore::study
