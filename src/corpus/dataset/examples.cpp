#include "corpus/dataset/examples.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/text.hpp"

namespace vulnlore::dataset {
namespace {

const syntax::Language* require_language(std::string_view id) {
  const auto* language = syntax::find_language_by_id(id);
  if (language == nullptr) throw Error(fmt::format("unknown language '{}'", id));
  return language;
}

}  // namespace

RowIndices make_row_indices(std::span<const Example> examples) {
  RowIndices rows(examples.size());
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

stats::Ranking rank_by_margin(std::span<const Example> examples, const RowIndices& rows,
                              std::span<const float> margins) {
  std::vector<stats::ScoredItem> items(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (std::isnan(margins[i])) throw Error("the learner diverged: a margin is NaN");
    items[i] = {.score = margins[i], .is_positive = examples[rows[i]].is_positive()};
  }
  return stats::Ranking(std::move(items));
}

bool ExampleFilter::matches_row(const store::CorpusRow& row) const {
  return (units == syntax::Units::all || row.function.sample.is_function()) &&
         (languages.empty() || std::ranges::count(languages, row.function.sample.language) > 0) &&
         (split.empty() ||
          std::ranges::count(vulnlore::split_text(row.get_split(), ';'), to_lower(split)) > 0);
}

Example make_example(const store::CorpusRow& row) {
  const auto& function = row.function;
  return {.id = function.id,
          .time = function.committed,
          .fix = static_cast<std::uint32_t>(function.fix),
          .pair = static_cast<std::uint32_t>(function.pair),
          .project = static_cast<std::uint32_t>(row.repository.id),
          .line_count = function.sample.end_line - function.sample.start_line + 1,
          .language = require_language(function.sample.language),
          .role = function.role};
}

std::vector<Example> read_examples(storage::Database& corpus, const ExampleFilter& filter) {
  for (const auto& language : filter.languages) require_language(language);
  std::vector<Example> examples;
  store::for_each_corpus_row(corpus, store::TextMode::excluded, [&](const store::CorpusRow& row) {
    if (filter.matches_row(row)) examples.push_back(make_example(row));
  });
  return examples;
}

std::string read_example_text(storage::Database& corpus, const Example& example) {
  std::string text;
  corpus.for_each_row(
      "SELECT text FROM texts WHERE function = ?",
      [&](const storage::DatabaseRow& row) { text = row.get_text(0); }, example.id);
  return text;
}

}  // namespace vulnlore::dataset
