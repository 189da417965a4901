#include "app/report/review_summary.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "base/text.hpp"
#include "base/unicode.hpp"

namespace vulnlore::report {
namespace {

using State = marks::MarkStatus::State;

constexpr std::size_t max_quote_bytes = 120;
constexpr std::size_t max_listed_verdicts = 8;

std::string describe_branch(const pipeline::Review& review) {
  const auto& branch = *review.branch;
  auto line = fmt::format("Since {}: {} changed or added, of {}", branch.base.to_short_hex(),
                          format_count(branch.functions.size(), "function"),
                          fmt::group_digits(review.order.size()));
  if (branch.removed_count > 0) line += fmt::format("; {} removed", branch.removed_count);
  if (branch.reformatted_count > 0)
    line += fmt::format("; {} only moved or restyled", branch.reformatted_count);
  return line;
}

std::string describe_marks(const pipeline::Review& review) {
  double covered_score = 0;
  std::size_t function_count = 0;
  std::map<std::string_view, std::size_t> verdicts;
  for (const auto function : review.order) {
    if (const auto* mark = review.find_mark(function, State::valid)) {
      covered_score += review.ranking.scores[function];
      ++function_count;
      ++verdicts[mark->verdict];
    }
  }
  const auto& scores = review.ranking.scores;
  const double total = std::accumulate(scores.begin(), scores.end(), 0.0);
  auto line = fmt::format("Reviewed: {}, covering {:.1f}% of the total risk",
                          format_count(function_count, "function"),
                          total > 0 ? 100 * covered_score / total : 0);
  std::vector<std::string> counts;
  counts.reserve(verdicts.size());
  for (const auto& [verdict, count] : verdicts)
    counts.push_back(fmt::format("{} {}", count, verdict));
  if (!counts.empty() && counts.size() <= max_listed_verdicts) {
    line += fmt::format(" ({})", fmt::join(counts, ", "));
  }
  return line;
}

}  // namespace

std::string add_single_quotes(std::string_view text) { return fmt::format("'{}'", text); }

std::string truncate_text(std::string_view text, std::size_t max_bytes) {
  if (text.size() <= max_bytes) return std::string(text);
  std::size_t end = 0;
  while (end + decode_character(text, end).size <= max_bytes)
    end += decode_character(text, end).size;
  return fmt::format("{}…", text.substr(0, end));
}

std::string describe_reverted_fix(const branch::RevertedFix& reverted_fix,
                                  QuoteFunction quote_text) {
  const auto location = reverted_fix.line > 0
                            ? fmt::format("{}:{}", reverted_fix.path, reverted_fix.line)
                            : reverted_fix.path;
  return fmt::format(
      "Undoes or rewrites {} of security fix {} {} ({}){} at {}: {}",
      format_count(reverted_fix.lines.size(), "line"), reverted_fix.fix.commit.to_short_hex(),
      quote_text(truncate_text(reverted_fix.fix.subject, max_quote_bytes)),
      format_date(reverted_fix.fix.time),
      reverted_fix.name.empty() ? "" : " in " + quote_text(reverted_fix.name), quote_text(location),
      quote_text(truncate_text(reverted_fix.lines.front(), max_quote_bytes)));
}

std::vector<std::string> format_callouts(const pipeline::Review& review, QuoteFunction quote_text) {
  std::vector<std::string> lines;
  if (!review.branch) return lines;
  const auto& branch = *review.branch;
  lines.reserve(branch.reverted.found.size());
  for (const auto& name : branch.changed_team_files) {
    lines.push_back(fmt::format("Changes {}; this scan did not use the change", quote_text(name)));
  }
  for (const auto& reverted_fix : branch.reverted.found)
    lines.push_back(describe_reverted_fix(reverted_fix, quote_text));
  for (const auto& path : branch.hidden_files) {
    lines.push_back(fmt::format("Takes {} out of the scan", quote_text(path)));
  }
  if (branch.reverted.is_incomplete) {
    lines.emplace_back("This clone is shallow or partial, so undone fixes may have been missed");
  }
  return lines;
}

std::vector<std::string> format_progress_lines(const pipeline::Review& review) {
  std::vector<std::string> lines;
  if (review.branch) lines.push_back(describe_branch(review));
  if (review.marks.empty()) return lines;
  lines.push_back(describe_marks(review));
  const auto count_marks = [&](State state) -> std::size_t {
    return std::ranges::count(review.mark_statuses, state, &marks::MarkStatus::state);
  };
  if (const auto lapsed_count = count_marks(State::lapsed); lapsed_count > 0) {
    lines.push_back(
        fmt::format("Lapsed: {} on code that has changed", format_count(lapsed_count, "mark")));
  }
  if (const auto not_found_count = count_marks(State::not_found); not_found_count > 0) {
    lines.push_back(fmt::format("Lapsed: {} on code that was not found",
                                format_count(not_found_count, "mark")));
  }
  return lines;
}

}  // namespace vulnlore::report
