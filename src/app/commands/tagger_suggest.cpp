#include <algorithm>

#include "advisory/extract/suggestion.hpp"
#include "app/commands/advisories.hpp"
#include "app/commands/diagnostic_recorder.hpp"

namespace vulnlore::commands {

Result<std::vector<Suggestion>> suggest_advisories(const TaggerSuggestOptions& options) {
  DiagnosticRecorder recorder;
  // To bound memory on a large feed, only the most uncertain reports remain candidates.
  const auto shortlist_size = std::max<std::size_t>(2000, 10 * options.count);
  std::vector<Suggestion> reports;
  const auto counts =
      for_each_extraction(options.input, [&](const auto& advisory, const auto& extraction) {
        if (!extraction.skip_reason.empty()) return;
        reports.push_back({advisory, extraction, extract::compute_uncertainty(extraction)});
        if (reports.size() < 2 * shortlist_size) return;
        std::ranges::stable_sort(reports, std::greater(), &Suggestion::uncertainty);
        reports.resize(shortlist_size);
      });
  std::vector<extract::LabelingCandidate> candidates;
  candidates.reserve(reports.size());
  for (const auto& report : reports)
    candidates.push_back({report.advisory.description, report.uncertainty});
  std::vector<Suggestion> suggestions;
  for (const auto index : extract::select_for_labeling(candidates, options.count))
    suggestions.push_back(std::move(reports[index]));
  return recorder.make_result(std::move(suggestions), get_status(counts.unreadable_count));
}

}  // namespace vulnlore::commands
