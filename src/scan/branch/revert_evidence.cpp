#include "scan/branch/revert_evidence.hpp"

#include <algorithm>
#include <ranges>
#include <vector>

namespace vulnlore::branch {
namespace {

constexpr double min_reverted_fraction = 0.6;
/// A hunk that changes more tokens is a rewrite, which ordinary maintenance does all the time.
constexpr std::size_t max_edit_tokens = 12;
constexpr std::size_t max_guard_edit_tokens = 5;

std::size_t count_changed_tokens(const LostLine& line) {
  return line.removed_token_count + line.added_token_count;
}

/// A condition, or a part of one, is deleted without a replacement or changed by a small edit.
bool weakens_guard(const LostLine& line) {
  return line.is_guard &&
         (line.added_token_count == 0 || count_changed_tokens(line) <= max_guard_edit_tokens);
}

/// The lines around a deleted line are adjacent again, or a replaced line is back between them.
bool is_restored_hunk(const LostLine& line, const RevertEvidence& evidence) {
  const int pair_count = evidence.restored_pairs.cancelled_count;
  return line.added_token_count == 0 ? pair_count > 0
                                     : pair_count > evidence.restored_lines.cancelled_count &&
                                           evidence.restored_lines.cancelled_count > 0;
}

}  // namespace

RevertEvidence measure_revert(const diff::LineDelta& fix, const diff::LineDelta& branch,
                              std::span<const LostLine* const> blamed_lines) {
  return {.lost_lines = diff::count_cancelled(fix.lines, branch.lines, 1),
          .lost_pairs = diff::count_cancelled(fix.line_pairs, branch.line_pairs, 1),
          .restored_lines = diff::count_cancelled(fix.lines, branch.lines, -1),
          .restored_pairs = diff::count_cancelled(fix.line_pairs, branch.line_pairs, -1),
          .blamed_lines = blamed_lines};
}

bool restores_prior_code(const RevertEvidence& evidence) {
  // Moving a fix's line changes the same pairs as deleting it, so some line must differ too,
  // unless the fix itself only reordered lines.
  const bool changes_lines =
      evidence.lost_lines.cancelled_count > 0 || evidence.restored_lines.cancelled_count > 0 ||
      evidence.lost_lines.total_count + evidence.restored_lines.total_count == 0;
  // A fix that only added files or appended code has no prior text, so its tokens must be lost.
  const bool is_restored =
      evidence.restored_pairs.total_count > 0
          ? evidence.restored_pairs.get_fraction() >= min_reverted_fraction
          : static_cast<double>(evidence.blamed_lines.size()) >=
                min_reverted_fraction * std::max(evidence.lost_lines.total_count, 1);
  return changes_lines && is_restored &&
         evidence.lost_pairs.get_fraction() >= min_reverted_fraction;
}

bool is_revert(const RevertEvidence& evidence, history::FixBasis basis) {
  if (restores_prior_code(evidence)) return true;
  if (basis < history::FixBasis::message) return false;
  // Deleting a formerly vulnerable function reverts nothing.
  const auto lines = evidence.blamed_lines | std::views::filter([](const LostLine* line) {
                       return line->loss != LineLoss::scope_removed;
                     }) |
                     std::ranges::to<std::vector>();
  if (basis == history::FixBasis::listed) return !lines.empty();
  const bool is_most_of_fix = 2 * std::ssize(lines) >= evidence.lost_lines.total_count;
  return std::ranges::any_of(lines, [&](const LostLine* line) {
    return weakens_guard(*line) || is_restored_hunk(*line, evidence) ||
           (is_most_of_fix &&
            (line->loss == LineLoss::removed || count_changed_tokens(*line) <= max_edit_tokens));
  });
}

}  // namespace vulnlore::branch
