#include "corpus/dataset/representation.hpp"

namespace vulnlore::dataset {

ColumnMap::ColumnMap(std::vector<metrics::Ngram> ngrams)
    : representation_(Representation::ngrams), ngrams_(std::move(ngrams)) {
  for (std::uint32_t column = 0; const auto ngram : ngrams_) column_by_ngram_[ngram] = column++;
}

ColumnMap::ColumnMap(Representation representation, std::span<const std::string> names) {
  if (representation == Representation::metrics) return;
  std::vector<metrics::Ngram> ngrams;
  for (const auto& name : names) ngrams.push_back(metrics::parse_ngram(name).value_or(0));
  *this = ColumnMap(std::move(ngrams));
}

std::size_t ColumnMap::size() const {
  return representation_ == Representation::metrics ? metrics::metric_names.size() : ngrams_.size();
}

std::vector<std::string> ColumnMap::get_names() const {
  if (representation_ == Representation::metrics) {
    return {metrics::metric_names.begin(), metrics::metric_names.end()};
  }
  std::vector<std::string> names;
  names.reserve(ngrams_.size());
  for (const auto ngram : ngrams_) names.push_back(metrics::format_ngram(ngram));
  return names;
}

std::vector<learners::Entry> ColumnMap::make_row(
    std::span<const metrics::NgramCount> ngrams) const {
  std::vector<learners::Entry> row;
  row.reserve(ngrams.size());
  for (const auto& [ngram, count] : ngrams) {
    const auto entry = column_by_ngram_.find(ngram);
    if (entry != column_by_ngram_.end()) row.push_back({entry->second, static_cast<float>(count)});
  }
  return row;
}

std::vector<learners::Entry> ColumnMap::make_row(const metrics::Metrics& metrics) {
  std::vector<learners::Entry> row;
  row.reserve(metrics.values.size());
  for (std::uint32_t column = 0; const float value : metrics.values) {
    if (value != 0) row.push_back({column, value});
    ++column;
  }
  return row;
}

std::vector<learners::Entry> ColumnMap::make_row(const syntax::ParsedFile& source,
                                                 const syntax::Function& function) const {
  if (representation_ == Representation::metrics)
    return make_row(metrics::compute_metrics(source, function));
  return make_row(metrics::count_ngrams(source, function));
}

}  // namespace vulnlore::dataset
