#include "scan/pipeline/known_fixes.hpp"

#include <fmt/format.h>

#include <set>

#include "base/logging.hpp"
#include "corpus/mining/fix_sources.hpp"

namespace vulnlore::pipeline {

KnownFixes read_known_fixes(std::span<const std::filesystem::path> fix_lists,
                            const git::Repository& repository) {
  KnownFixes known_fixes;
  const auto report_error = [&](const Error& error) {
    log_warning(error.what());
    ++known_fixes.unreadable_count;
  };
  std::set<git::ObjectId> commits;
  for (const auto& list : fix_lists) {
    bool has_resolved_commit = false;
    for (const auto& fix : mining::read_fix_source(list, report_error)) {
      try {
        commits.insert(repository.resolve_revision(fix.commit));
        has_resolved_commit = true;
      } catch (const Error& error) {
        if (!fix.origin) report_error(Error(fmt::format("{}: {}", fix.location, error.what())));
      }
    }
    if (!has_resolved_commit)
      log_warning(fmt::format("{}: no listed commit exists in this repository", list.string()));
  }
  known_fixes.commits.assign(commits.begin(), commits.end());
  return known_fixes;
}

}  // namespace vulnlore::pipeline
