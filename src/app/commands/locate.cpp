#include "app/commands/locate.hpp"

#include <fmt/format.h>

#include <utility>

#include "app/commands/diagnostic_recorder.hpp"
#include "base/parallel.hpp"

namespace vulnlore::commands {
namespace {

/// Maximum changed files per parsed commit; more would take longer to parse than locating the fix.
constexpr std::size_t max_parsed_files = 40;

FixDetails load_details(const commit_index::IndexedProject& project,
                        const locate::FixCandidate& candidate) {
  FixDetails details{.releases = locate::find_first_releases(project, candidate)};
  for (const auto& id : candidate.commits)
    details.commits.push_back(project.repository.read_commit(id));
  const auto& fix = details.commits.front();
  const auto position = project.index.find_position(fix.id);
  const bool is_too_large =
      position && project.index.get_commits()[*position].statistics.file_count > max_parsed_files;
  if (fix.parents.empty() || is_too_large) return details;
  for (auto& pair : diff::find_changed_functions(project.repository, fix.id).pairs)
    details.functions.push_back(std::move(pair.before));
  return details;
}

}  // namespace

Result<LocateSummary> locate_fixes(const LocateOptions& options,
                                   const std::function<void(const LocatedAdvisory&)>& on_advisory) {
  DiagnosticRecorder recorder;
  const auto weights = locate::load_locator_model(options.weights);
  storage::Cache cache(!options.no_cache);
  const commit_index::IndexedProject project(options.repository, cache);
  cache.flush();
  const auto& repository = project.repository;
  const auto directory = repository.get_work_tree().value_or(repository.get_git_directory());
  LocateSummary summary{.commit_count = project.index.get_commits().size()};
  const auto counts =
      for_each_extraction(options.input, [&](const auto& advisory, const auto& extraction) {
        LocatedAdvisory located{.advisory = advisory, .repository = directory};
        auto& result = located.result;
        if (advisory.state == record::State::published) {
          result =
              locate::locate_fix(project, weights, advisory, extraction, options.max_candidates);
        } else {
          result.warnings = {fmt::format("it is {}", record::get_name(advisory.state))};
        }
        summary.located_count += result.is_confident();
        std::erase_if(result.candidates, [&](const auto& candidate) {
          return candidate.confidence < options.min_confidence;
        });
        if (options.removes_duplicate_merges)
          locate::remove_duplicate_merges(project, result.candidates);
        located.details.resize(result.candidates.size());
        run_in_parallel(result.candidates.size(), [&](std::size_t index) {
          located.details[index] = load_details(project, result.candidates[index]);
        });
        on_advisory(located);
      });
  summary.advisory_count = counts.readable_count;
  return recorder.make_result(summary, get_status(counts.unreadable_count));
}

}  // namespace vulnlore::commands
