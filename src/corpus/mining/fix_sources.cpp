#include "corpus/mining/fix_sources.hpp"

#include <fmt/ranges.h>

#include "advisory/record/detection.hpp"
#include "advisory/record/identifiers.hpp"
#include "advisory/record/reader.hpp"
#include "analysis/history/commit_category.hpp"
#include "source/git/refs.hpp"

namespace vulnlore::mining {
namespace {

namespace fs = std::filesystem;
using formats::ErrorHandler;

std::vector<ListedFix> read_advisory_fixes(const fs::path& input,
                                           const ErrorHandler& on_unreadable) {
  std::vector<ListedFix> fixes;
  const auto add_record = [&](const record::Advisory& record) {
    if (record.state != record::State::published) return;
    const auto cve = record::find_cve_id(record);
    const store::FixMetadata metadata{.advisory = cve.empty() ? record.id : cve,
                                      .cwe = fmt::to_string(fmt::join(record.cwes, ";")),
                                      .source = std::string(record::get_name(record.format))};
    for (const auto& fix : record.fixes) {
      // Records are untrusted, so `fix.repository` may be a URL but never a local path.
      if (const auto origin = forge::parse_repository_url(fix.repository)) {
        fixes.push_back({origin, fix.commit, metadata, record::format_location(record)});
      }
    }
  };
  record::read_advisories(std::span(&input, 1), add_record, on_unreadable);
  return fixes;
}

std::vector<ListedFix> read_commit_message_fixes(const fs::path& directory) {
  const auto repository = git::Repository::open(directory);
  const auto canonical_directory = fs::canonical(directory);
  std::vector<ListedFix> fixes;
  for (const auto& commit :
       find_security_fix_commits(repository, repository.resolve_revision("HEAD"))) {
    fixes.push_back({.origin = forge::RepositoryOrigin{.name = canonical_directory.string(),
                                                       .directory = canonical_directory},
                     .commit = commit.id.to_hex(),
                     .metadata = {.advisory = fmt::to_string(
                                      fmt::join(record::find_advisory_ids(commit.message), ";")),
                                  .source = std::string(message_source)},
                     .location = directory.string()});
  }
  return fixes;
}

}  // namespace

std::vector<ListedFix> read_fix_source(const fs::path& input, const ErrorHandler& on_unreadable) {
  if (git::is_repository(input)) return read_commit_message_fixes(input);
  return record::is_advisory_input(input) ? read_advisory_fixes(input, on_unreadable)
                                          : read_fix_list(input, on_unreadable);
}

std::vector<git::Commit> find_security_fix_commits(const git::Repository& repository,
                                                   const git::ObjectId& tip) {
  std::vector<git::Commit> commits;
  git::for_each_ancestor(repository, {&tip, 1}, [&](git::Commit commit) {
    // Skips merge commits, whose messages duplicate the merged commits' messages.
    if (commit.parents.size() == 1 &&
        history::classify_commit_message(commit.message) == history::CommitCategory::security_fix) {
      commits.push_back(std::move(commit));
    }
  });
  return commits;
}

}  // namespace vulnlore::mining
