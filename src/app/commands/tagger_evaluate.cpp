#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "app/commands/diagnostic_recorder.hpp"
#include "app/commands/tagger.hpp"
#include "base/logging.hpp"
#include "ml/tagger/configured_tagger.hpp"
#include "ml/tagger/tagging_scores.hpp"

namespace vulnlore::commands {
namespace {

TagMetrics compute_metrics(const tagger::KindScores& scores) {
  const auto& [words, spans] = scores;
  return {words.compute_precision(), words.compute_recall(), words.compute_f1(),
          spans.compute_precision(), spans.compute_recall(), spans.compute_f1()};
}

/// Returns the unweighted mean over `files`, matching the paper's mean over categories.
TagMetrics compute_macro_average(std::span<const tagger::KindScores> files) {
  TagMetrics means;
  for (std::size_t index = 0; index < means.size(); ++index) {
    std::vector<double> values;
    for (const auto& scores : files) {
      if (const auto value = compute_metrics(scores)[index]) values.push_back(*value);
    }
    means[index] = stats::compute_mean(values);
  }
  return means;
}

}  // namespace

Result<std::vector<TagScores>> evaluate_tagger(const TaggerEvaluateOptions& options) {
  DiagnosticRecorder recorder;
  const tagger::ConfiguredTagger tagger(options.tagger);
  std::vector<TagScores> results;

  std::map<std::string, std::vector<tagger::KindScores>> scores_by_kind;
  const auto& tag_set = tagger.get_tag_set();
  for (const auto& file : options.files) {
    const auto gold_sentences = tagger::read_labeled_sentences(file);
    std::vector<tagger::Tagging> taggings;
    tagger.tag_in_batches(
        gold_sentences.size(), [&](std::size_t index) { return gold_sentences[index].words; },
        [&](std::size_t, const tagger::Tagging& tagging) { taggings.push_back(tagging); });
    for (const auto& [kind, scores] : tagger::score_taggings(gold_sentences, taggings)) {
      if (std::ranges::find(tag_set, kind, tagger::get_tag_kind) == tag_set.end()) {
        log_warning(fmt::format("{}: the tagger has no tag {}, only {}", file.string(), kind,
                                fmt::join(tag_set, ", ")));
      }
      results.emplace_back(file, kind, scores.words.actual, compute_metrics(scores));
      scores_by_kind[kind].push_back(scores);
    }
  }
  if (options.files.size() > 1) {
    for (const auto& [kind, files] : scores_by_kind) {
      std::size_t word_count = 0;
      for (const auto& scores : files) word_count += scores.words.actual;
      results.emplace_back("mean", kind, word_count, compute_macro_average(files));
    }
  }
  return recorder.make_result(std::move(results));
}

}  // namespace vulnlore::commands
