#include <algorithm>
#include <optional>

#include <utility>
#include "advisory/check/release_check.hpp"
#include "advisory/check/sources.hpp"
#include "advisory/extract/evidence.hpp"
#include "app/commands/check.hpp"
#include "app/commands/diagnostic_recorder.hpp"

namespace vulnlore::commands {
namespace {

std::vector<check::Finding> compute_findings(const record::Advisory& advisory,
                                             const extract::Extraction& extraction) {
  if (extraction.skip_reason.empty())
    return check::compare_products(extraction, advisory.affected, advisory.description);
  return {{check::Verdict::inconclusive, std::string(extraction.skip_reason)}};
}

}  // namespace

Result<VerdictCounts> check_advisories(const CheckOptions& options,
                                       const std::function<void(CheckRow)>& on_row) {
  DiagnosticRecorder recorder;
  storage::Cache cache(!options.repository.empty() && !options.no_cache);
  std::optional<commit_index::IndexedProject> project;
  locate::LocatorModel weights;
  if (!options.repository.empty()) {
    weights = locate::load_locator_model({});
    project.emplace(options.repository, cache);
  }
  VerdictCounts verdict_counts{};
  bool has_disagreement = false;
  const auto add_row = [&](CheckRow row) {
    ++verdict_counts.at(std::to_underlying(row.finding.verdict));
    has_disagreement |= check::is_disagreement(row.finding.verdict);
    on_row(std::move(row));
  };
  check::SourceComparer sources;
  const auto counts = for_each_extraction(options.input, [&](const auto& advisory,
                                                             const auto& extraction) {
    for (const auto& finding : compute_findings(advisory, extraction)) {
      CheckRow row{advisory.id, record::format_location(advisory), "prose", finding};
      if (!finding.evidence.empty())
        row.quotation = extract::quote_evidence(advisory.description, finding.evidence);
      add_row(std::move(row));
    }
    if (project && advisory.state == record::State::published) {
      for (auto& finding :
           check::compare_with_repository(*project, weights, advisory, extraction)) {
        add_row({advisory.id, record::format_location(advisory), "repository", std::move(finding)});
      }
    }
    sources.add_advisory(advisory, extraction);
  });
  for (const auto& [finding, record, other] : sources.compare_records()) {
    add_row({record->id, record->location, other->location, finding});
  }
  return recorder.make_result(verdict_counts,
                              get_status(counts.unreadable_count, has_disagreement));
}

}  // namespace vulnlore::commands
