#include "app/report/representation_cells.hpp"

#include <cstdint>
#include <ranges>
#include <utility>

namespace vulnlore::report {

void append_column_names(const commands::RepresentationSelection& selection,
                         std::vector<std::string>& columns) {
  if (selection.metrics)
    columns.insert(columns.end(), metrics::metric_names.begin(), metrics::metric_names.end());
  if (selection.ngrams) columns.emplace_back("ngrams");
}

void append_cells(const commands::RepresentationValues& values, std::vector<table::Cell>& row) {
  if (values.metrics) {
    for (const auto [index, value] : std::views::enumerate(values.metrics->values)) {
      if (static_cast<metrics::Metric>(index) == metrics::Metric::comment_ratio) {
        row.emplace_back(value);
      } else {
        row.emplace_back(static_cast<std::uint64_t>(value));
      }
    }
  }
  if (!values.ngrams) return;
  table::Object counts;
  counts.members.reserve(values.ngrams->size());
  for (const auto& [ngram, count] : *values.ngrams)
    counts.members.emplace_back(metrics::format_ngram(ngram), std::uint64_t{count});
  row.emplace_back(std::move(counts));
}

}  // namespace vulnlore::report
