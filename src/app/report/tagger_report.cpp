#include "app/report/tagger_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "app/report/presentation.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"

namespace vulnlore::report {
namespace {

std::string format_conll(const tagger::TextRecord& record, const tagger::Tagging& tagging,
                         bool is_terminal) {
  std::string lines;
  for (std::size_t index = 0; const auto& word : tagger::extract_words(record.text, record.words)) {
    auto line = fmt::format("{} {}", word, tagging.tags[index++]);
    // Words and tags from JSON input may contain whitespace, which is a CoNLL separator.
    std::ranges::replace_if(line, [](char c) { return is_whitespace(c); }, '_');
    line[word.size()] = ' ';
    lines += (is_terminal ? escape_control_characters(line) : line) + '\n';
  }
  return lines;
}

}  // namespace

TagWriter::TagWriter(Destination& destination)
    : destination_(destination),
      is_terminal_(destination.get_output().get_terminal_width().has_value()) {
  if (destination.has_json_format()) {
    destination.set_columns({"id", "text", "spans"});
  } else if (destination.has_row_format()) {
    destination.set_columns({"id", "start", "end", "label", "text", "confidence"});
  }
}

void TagWriter::write_record(const commands::TaggedRecord& tagged) {
  const auto& record = tagged.record;
  if (destination_.get_format() == Format::conll) {
    destination_.get_output().write(std::exchange(separator_, "\n"));
    return destination_.get_output().write(format_conll(record, tagged.tagging, is_terminal_));
  }
  table::List spans;
  for (const auto& [start, end, label, text, exact_confidence] : tagged.spans) {
    const auto confidence = round_to_decimals(exact_confidence, 4);
    if (destination_.has_json_format()) {
      spans.items.emplace_back(table::Object{{{"start", start},
                                              {"end", end},
                                              {"label", label},
                                              {"text", text},
                                              {"confidence", confidence}}});
    } else {
      destination_.write_row({record.id, start, end, label, text, confidence});
    }
  }
  if (destination_.has_json_format())
    destination_.write_row({record.id, record.text, std::move(spans)});
}

void write_tuning_trials(Destination& destination, const commands::TaggerTrainingSummary& summary) {
  destination.set_columns({"learning_rate", "epochs", "seed", "valid_f1", "chosen"});
  for (std::size_t index = 0; const auto& trial : summary.trials) {
    const table::ExactNumber learning_rate{std::stod(fmt::format("{:.3g}", trial.learning_rate))};
    destination.write_row({learning_rate, trial.epochs, trial.seed,
                           summary.has_validation ? table::Cell(trial.valid_f1) : table::Cell(),
                           index++ == summary.best_index});
  }
}

void write_tag_scores(Destination& destination, std::span<const commands::TagScores> results) {
  destination.set_columns({"file", "tag", "words", "precision", "recall", "f1", "span_precision",
                           "span_recall", "span_f1"});
  for (const auto& result : results) {
    std::vector<table::Cell> row{result.file, result.tag, result.word_count};
    row.append_range(result.metrics | std::views::transform(make_cell));
    destination.write_row(std::move(row));
  }
}

}  // namespace vulnlore::report
