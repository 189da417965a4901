#include "scan/features/features.hpp"

#include <map>

#include "scan/features/aggregation.hpp"
#include "scan/features/call_signals.hpp"
#include "scan/features/history_signals.hpp"

namespace vulnlore::features {
namespace {

Signals compute_size_signals(const index::FunctionSummary& function,
                             const index::FileSummary& file) {
  using enum Signal;
  const auto& shape = function.counts;
  Signals signals;
  signals[line_count] = function.get_line_count();
  signals[token_count] = shape.token_count;
  signals[subscript_count] = shape.subscript_count;
  signals[arithmetic_count] = shape.arithmetic_count;
  signals[file_line_count] = file.read_result.line_count;
  return signals;
}

}  // namespace

Features compute_features(const index::CodeIndex& code_index, const ChangeHistory* history) {
  std::map<std::string_view, float> function_counts_by_family;
  for (const auto& file : code_index.files) {
    if (file.summary.functions.empty()) continue;
    function_counts_by_family[syntax::find_language_by_id(file.summary.read_result.language)
                                  ->family] += file.summary.functions.size();
  }

  Features features{.has_history = history != nullptr};
  features.signals.reserve(code_index.coverage.function_count);
  std::map<std::string_view, std::uint32_t> directories;
  for (std::uint32_t file_index = 0; file_index < code_index.files.size(); ++file_index) {
    const auto& [path, blob, summary, path_terms] = code_index.files[file_index];
    const auto directory_name = std::string_view(path).substr(0, path.rfind('/') + 1);
    const auto directory_index =
        directories.try_emplace(directory_name, directories.size()).first->second;
    const auto* language = syntax::find_language_by_id(summary.read_result.language);
    for (std::uint32_t index = 0; index < summary.functions.size(); ++index) {
      const auto& function = summary.functions[index];
      features.function_refs.push_back({file_index, index});
      features.directory_indices.push_back(directory_index);
      auto& signals = features.signals.emplace_back(compute_size_signals(function, summary));
      signals[Signal::manual_memory] = language->has_preprocessor ? 1 : 0;
      signals[Signal::language_fraction] =
          function_counts_by_family[language->family] / code_index.coverage.function_count;
      for (const auto* terms : {&function.terms, &path_terms}) {
        for (const auto term : *terms) features.terms.append_item(summary.vocabulary.hashes[term]);
      }
      features.terms.finish_row();
    }
  }
  set_column(features.signals, Signal::line_count_rank,
             compute_percentile_ranks(get_column(features.signals, Signal::line_count)));
  std::vector<float> directory_sizes(directories.size());
  for (const auto directory_index : features.directory_indices) ++directory_sizes[directory_index];
  for (std::size_t i = 0; i < features.size(); ++i) {
    features.signals[i][Signal::directory_fraction] =
        directory_sizes[features.directory_indices[i]] / features.size();
  }
  add_call_signals(code_index, features);
  const TermSimilarity similarity(features);
  set_column(features.signals, Signal::mean_idf, similarity.compute_mean_idf());
  if (history != nullptr) add_history_signals(*history, similarity, features);
  return features;
}

}  // namespace vulnlore::features
