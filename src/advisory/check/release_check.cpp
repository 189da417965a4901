#include "advisory/check/release_check.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <set>

#include "advisory/locate/locator.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "source/git/lookup.hpp"
#include "source/syntax/language.hpp"
#include "source/syntax/limits.hpp"
#include "source/syntax/path_kind.hpp"

namespace vulnlore::check {
namespace {

using commit_index::IndexedProject;
using locate::FixCandidate;

/// Only a fix located with at least this confidence can contradict a record.
constexpr double min_confidence = 0.85;

/// A file with whitespace removed, so that lines match regardless of wrapping.
struct NormalizedFile {
  NormalizedFile(const git::Repository& repository, const git::ObjectId& blob) {
    const auto original =
        blob ? repository.read_blob(blob, syntax::max_source_bytes).value_or("") : "";
    for (const auto line : split_text(original, '\n')) {
      auto stripped = remove_whitespace(line);
      text += stripped;
      lines.insert(std::move(stripped));
    }
  }

  [[nodiscard]] bool contains(const std::string& line) const {
    return lines.contains(line) || text.contains(line);
  }

  std::string text;
  std::set<std::string> lines;
};

/// Counts the lines unique to one side of a fix, and how many of them a release contains.
struct Overlap {
  std::size_t lines = 0;
  std::size_t released = 0;

  void add_unique_lines(const NormalizedFile& side, const NormalizedFile& other,
                        const NormalizedFile& release) {
    constexpr std::size_t max_line_count = 1'000;
    for (const auto& line : side.lines) {
      if (lines == max_line_count) return;
      if (other.contains(line)) continue;
      ++lines;
      released += release.contains(line);
    }
  }
};

enum class FixPresence : std::uint8_t { commit, lines, unclear, absent };

/// Compares changed lines, which may be all that a backport shares with the original commit.
FixPresence detect_fix_by_lines(const git::Repository& repository, const git::ObjectId& fix,
                                const git::ObjectId& release) {
  const auto commit = repository.read_commit(fix);
  if (commit.parents.empty()) return FixPresence::unclear;
  Overlap added;
  Overlap removed;
  const auto parent = repository.read_commit(commit.parents.front());
  for (const auto& change : git::TreeReader(repository).diff_trees(parent.tree, commit.tree)) {
    if (syntax::find_language_by_path(change.path) == nullptr ||
        syntax::classify_path(change.path) == syntax::PathKind::test) {
      continue;
    }
    const auto file = git::find_file(repository, release, change.path);
    if (!file) continue;
    const NormalizedFile before(repository, change.before);
    const NormalizedFile after(repository, change.after);
    const NormalizedFile released(repository, file->blob);
    added.add_unique_lines(after, before, released);
    removed.add_unique_lines(before, after, released);
  }
  // The absence of a removed line is no evidence: the release branch may have different code.
  if (2 * added.released > added.lines) return FixPresence::lines;
  const auto total_count = added.lines + removed.lines;
  const auto fixed_state_count = added.released + removed.lines - removed.released;
  return total_count > 0 && 4 * fixed_state_count <= total_count ? FixPresence::absent
                                                                 : FixPresence::unclear;
}

FixPresence detect_fix(const IndexedProject& project, const FixCandidate& fix,
                       const commit_index::Release& release) {
  const auto& index = project.index;
  if (fix.change &&
      index.compute_containing_commits(index.get_changes()[*fix.change])[release.commit]) {
    return FixPresence::commit;
  }
  return detect_fix_by_lines(project.repository, fix.commits.front(),
                             index.get_commits()[release.commit].id);
}

void check_release(const IndexedProject& project, std::span<const FixCandidate> fixes,
                   const commit_index::Release& release, Finding& result) {
  std::map<FixPresence, const FixCandidate*> found;
  for (const auto& fix : fixes) found.emplace(detect_fix(project, fix, release), &fix);
  const auto [best, fix] = *found.begin();
  const auto name = fix->commits.front().to_short_hex();
  if (!found.contains(FixPresence::absent)) {
    constexpr std::array phrases = {"contains the fix", "has the lines of the fix",
                                    "has no code that can be compared with the fix"};
    result.reason = fmt::format("{} {} {}", release.tag, phrases.at(std::size_t(best)), name);
    if (best != FixPresence::unclear) result.verdict = Verdict::agreement;
    return;
  }
  const auto& missing = *found.at(FixPresence::absent);
  const auto missing_name = missing.commits.front().to_short_hex();
  if (best < FixPresence::unclear) {
    result.reason = fmt::format("{} has the fix {}, but not {}", release.tag, name, missing_name);
    return;
  }
  result.verdict = Verdict::underclaim;
  result.reason =
      fmt::format("{} contains neither the fix {} nor its lines", release.tag, missing_name);
  if (const auto first = locate::find_first_releases(project, missing); !first.empty()) {
    result.reason += fmt::format("; it is first in {}", fmt::join(first, ", "));
    for (const auto& tag : first)
      result.stated.push_back({.fixed = commit_index::parse_tag_version(tag)});
  }
}

/// Keeps confident candidates that change code: records also link test and changelog commits.
std::vector<FixCandidate> select_confident_fixes(const IndexedProject& project,
                                                 std::vector<FixCandidate> candidates) {
  const auto& index = project.index;
  const auto changes_code = [&](const FixCandidate& candidate) {
    return !candidate.change || index.get_commits()[index.get_changes()[*candidate.change][0]]
                                        .statistics.code_file_count > 0;
  };
  std::erase_if(candidates,
                [](const auto& candidate) { return candidate.confidence < min_confidence; });
  if (std::ranges::any_of(candidates, changes_code)) {
    std::erase_if(candidates, std::not_fn(changes_code));
  }
  return candidates;
}

}  // namespace

std::vector<Finding> compare_with_repository(const IndexedProject& project,
                                             const locate::LocatorModel& weights,
                                             const record::Advisory& advisory,
                                             const extract::Extraction& extraction) {
  constexpr std::size_t max_fix_count = 20;
  const auto fixes = select_confident_fixes(
      project,
      locate::locate_fix(project, weights, advisory, extraction, max_fix_count).candidates);
  std::vector<Finding> results;
  std::set<std::string> seen;
  for (const auto& entry : locate::select_affected_entries(project, advisory, extraction)) {
    for (const auto& range : entry.ranges) {
      if (range.fixed.empty() || !seen.insert(range.fixed).second) continue;
      auto& result = results.emplace_back(Finding{.product = entry.product, .recorded = {range}});
      const auto* release = project.releases.find_exact(range.fixed);
      if (!entry.product.empty() && !project.matches_product(entry.product) &&
          !project.is_named_in(entry.vendor)) {
        result.reason = "the product does not seem to be this repository's";
      } else if (fixes.empty()) {
        result.reason = "no commit is identified as the fix with enough confidence";
      } else if (release == nullptr) {
        result.reason = "no tag matches " + range.fixed;
      } else {
        try {
          check_release(project, fixes, *release, result);
        } catch (const Error& error) {
          result.reason = error.what();
        }
      }
      if (result.verdict == Verdict::agreement) result.stated = result.recorded;
    }
  }
  return results;
}

}  // namespace vulnlore::check
