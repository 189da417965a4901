#include <fmt/format.h>

#include <algorithm>

#include <ranges>
#include "advisory/extract/advisory_labels.hpp"
#include "advisory/record/reader.hpp"
#include "app/commands/diagnostic_recorder.hpp"
#include "app/commands/tagger.hpp"
#include "base/error.hpp"
#include "base/logging.hpp"
#include "base/text.hpp"

namespace vulnlore::commands {
namespace {

namespace fs = std::filesystem;
using tagger::Sentence;

std::vector<Sentence> read_training_file(const fs::path& file) {
  if (record::contains_structured_advisories(file)) return extract::read_advisory_labels(file);
  return tagger::read_labeled_sentences(file);
}

void read_sentences(const TaggerTrainOptions& options, tagger::TrainingJob& job) {
  const auto size = tagger::parse_sample_size(options.sample);
  for (const auto& file : options.train) {
    auto [train, valid] = tagger::split_sample(
        read_training_file(file), size, options.valid.empty() ? options.hold_out : 0, options.seed);
    if (train.size() < size.count) {
      log_warning(fmt::format("{}: only {} to train on", file.string(),
                              format_count(train.size(), "sentence")));
    }
    job.train.append_range(train | std::views::as_rvalue);
    job.valid.append_range(valid | std::views::as_rvalue);
  }
  for (const auto& file : options.valid)
    job.valid.append_range(read_training_file(file) | std::views::as_rvalue);
  job.valid = tagger::sample_sentences(std::move(job.valid), job.train.size(), options.seed);

  for (const auto& file : options.unlabeled) {
    for (const auto& entry : tagger::read_text_records(file)) {
      job.unlabeled.push_back(tagger::extract_words(entry.text, entry.words));
    }
  }
  if (!options.names.empty()) job.names = tagger::read_names(options.names);
}

}  // namespace

Result<TaggerTrainingSummary> train_tagger(const TaggerTrainOptions& options) {
  DiagnosticRecorder recorder;
  if (options.encoder.empty() == options.from.empty()) {
    throw Error(
        "expected exactly one of --encoder NAME (new tagger) and --from DIR (existing tagger)");
  }
  transformer::check_replaceable(options.output);
  const auto directory = fs::weakly_canonical(fs::absolute(options.output) / "").parent_path();
  fs::create_directories(directory.parent_path());
  tagger::TrainingJob job{.hyperparameters = options.paper_recipe
                                                 ? tagger::make_paper_hyperparameters()
                                                 : tagger::TaggerHyperparameters{},
                          .search = options.search,
                          .restart_count = options.restarts,
                          .names_kind = options.names_tag,
                          .seed = options.seed,
                          .device = options.device,
                          .work_directory = directory.string() + ".vulnlore-work",
                          .save_interval = std::chrono::seconds(options.save_every)};
  for (const auto& [name, value] : options.settings) {
    if (value) tagger::set_hyperparameter(job.hyperparameters, name, *value);
  }
  read_sentences(options, job);
  if (options.from.empty()) {
    job.start = transformer::load_model(options.encoder);
    job.start.config.labels.clear();
  } else {
    job.start = tagger::load_tagger_model(options.from);
  }
  log_info(fmt::format("training on {}, validating on {}",
                       format_count(job.train.size(), "sentence"), job.valid.size()));

  const auto trained = tagger::train_tagger(job);
  transformer::save_model(
      trained.model, options.output,
      options.compact ? transformer::ModelFormat::compact : transformer::ModelFormat::full);
  fs::remove_all(job.work_directory);
  return recorder.make_result(
      TaggerTrainingSummary{trained.trials, trained.best, !job.valid.empty()});
}

}  // namespace vulnlore::commands
