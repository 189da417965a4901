#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <array>
#include <functional>
#include "app/commands/result.hpp"
#include "ml/tagger/configured_tagger.hpp"
#include "ml/tagger/sentence_sampling.hpp"
#include "ml/tagger/tagger_training.hpp"
#include "ml/tagger/text_records.hpp"

namespace vulnlore::commands {

struct TaggerTrainOptions {
  std::vector<std::filesystem::path> train;
  std::vector<std::filesystem::path> valid;
  std::string encoder;
  std::string from;
  /// The sample size per training file: a sentence count or a percentage.
  std::string sample = "100%";
  double hold_out = tagger::default_validation_fraction;
  bool paper_recipe = false;
  /// Hyperparameter overrides by name.
  std::map<std::string, std::optional<double>> settings;
  tagger::TuningStrategy search = tagger::TuningStrategy::none;
  std::size_t restarts = 1;
  std::vector<std::filesystem::path> unlabeled;
  std::filesystem::path names;
  std::string names_tag;
  std::string device = "cpu";
  std::size_t save_every = 60;
  bool compact = false;
  std::filesystem::path output;
  std::uint64_t seed = 0;
};

struct TaggerTrainingSummary {
  std::vector<tagger::TuningTrial> trials;
  /// The index of the trial whose model was saved.
  std::size_t best_index = 0;
  bool has_validation = false;
};

/// Saves the tagger in the directory `options.output`.
Result<TaggerTrainingSummary> train_tagger(const TaggerTrainOptions& options);

using TaggerConfig = tagger::TaggerConfig;

struct TaggerTagOptions {
  std::vector<std::filesystem::path> files;
  tagger::TextFormat layout = tagger::TextFormat::detect;
  TaggerConfig tagger;
};

/// A tagged entity mention, with offsets in characters.
struct TaggedSpan {
  std::size_t start = 0;
  std::size_t end = 0;
  std::string label;
  std::string text;
  /// The minimum confidence over the mention's words.
  double confidence = 0;
};

/// The references are valid only during the callback.
struct TaggedRecord {
  const tagger::TextRecord& record;
  const tagger::Tagging& tagging;
  std::vector<TaggedSpan> spans;
};

/// Calls `on_record` for each record in input order. Returns the number of records.
Result<std::size_t> tag_records(const TaggerTagOptions& options,
                                const std::function<void(const TaggedRecord&)>& on_record);

struct TaggerEvaluateOptions {
  std::vector<std::filesystem::path> files;
  TaggerConfig tagger;
};

/// Precision, recall and F1 per word, and then per span.
using TagMetrics = std::array<std::optional<double>, 6>;

struct TagScores {
  /// "mean" for the macro average over several files.
  std::string file;
  std::string tag;
  std::size_t word_count = 0;
  TagMetrics metrics;
};

Result<std::vector<TagScores>> evaluate_tagger(const TaggerEvaluateOptions& options);

}  // namespace vulnlore::commands
