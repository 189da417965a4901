#include "app/report/program_summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "app/report/coverage_report.hpp"
#include "base/text.hpp"

namespace vulnlore::report {

std::vector<std::string> describe_program(const commands::ProgramSummary& summary,
                                          const commands::ProgramOptions& options) {
  constexpr std::size_t default_bound_limit = 10;
  const bool list_all = options.source.list_skipped;
  auto lines = describe_coverage(summary.coverage, "Analyzed", list_all);
  const auto& calls = summary.calls;
  lines.push_back(fmt::format(
      "Resolved {} of {}; {} more matched by name, and {} are to external code",
      fmt::group_digits(calls.resolved_count), format_count(calls.call_count, "call"),
      fmt::group_digits(calls.name_match_count), fmt::group_digits(calls.external_count)));
  if (calls.truncated_count > 0)
    lines.push_back(fmt::format("Bound applied: {} had too many candidate targets",
                                format_count(calls.truncated_count, "call")));
  const auto listed_count =
      std::min(summary.bounds.size(), list_all ? SIZE_MAX : default_bound_limit);
  for (const auto& bound : std::span(summary.bounds).first(listed_count))
    lines.push_back(
        fmt::format("Bound applied at {}:{}: {}", bound.path, bound.line, bound.description));
  if (listed_count < summary.bounds.size())
    lines.push_back(
        fmt::format("Bounds applied at {} (--list-skipped lists all)",
                    format_count(summary.bounds.size() - listed_count, "more location")));
  if (summary.entry_point_count == 0 && !options.exported)
    lines.emplace_back("No entry point was found; for a library, pass --exported");
  for (const auto& gate : summary.failed_gates) lines.push_back("Failed: --fail-on " + gate);
  return lines;
}

}  // namespace vulnlore::report
