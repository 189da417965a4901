#include "app/report/locate_report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <ranges>
#include <span>

#include "app/report/presentation.hpp"
#include "base/date.hpp"
#include "base/logging.hpp"
#include "base/table/terminal.hpp"
#include "base/text.hpp"

namespace vulnlore::report {
namespace {

using commands::FixDetails;
using commands::LocatedAdvisory;

constexpr int score_decimals = 4;

std::string join_truncated(const std::vector<std::string>& items) {
  constexpr std::size_t max_items = 6;
  auto text =
      fmt::to_string(fmt::join(std::span(items).first(std::min(items.size(), max_items)), ", "));
  return items.size() > max_items ? fmt::format("{} and {} more", text, items.size() - max_items)
                                  : text;
}

std::vector<std::string> format_cherry_picks(const FixDetails& details, auto format_id) {
  return details.commits | std::views::drop(1) | std::views::transform(&git::Commit::id) |
         std::views::transform(format_id) | std::ranges::to<std::vector>();
}

std::vector<std::string> list_function_names(const FixDetails& details, bool with_paths) {
  std::vector<std::string> names;
  names.reserve(details.functions.size());
  for (const auto& function : details.functions)
    names.push_back(with_paths ? function.path + ':' + function.name : function.name);
  return names;
}

table::Object make_fix_object(const locate::FixCandidate& candidate, const FixDetails& details) {
  table::List functions;
  for (const auto& function : details.functions) {
    functions.items.emplace_back(table::Object{{{"path", function.path},
                                                {"name", function.name},
                                                {"start_line", std::size_t{function.start_line}},
                                                {"end_line", std::size_t{function.end_line}}}});
  }
  const auto& commit = details.commits.front();
  return {{{"commit", commit.id.to_hex()},
           {"score", round_to_decimals(candidate.confidence, score_decimals)},
           {"date", format_date(commit.time)},
           {"subject", commit.get_subject()},
           {"copies", format_cherry_picks(details, &git::ObjectId::to_hex)},
           {"releases", details.releases},
           {"evidence", candidate.evidence},
           {"functions", std::move(functions)}}};
}

void write_text(AtomicOutput& output, const LocatedAdvisory& located) {
  const auto& result = located.result;
  output.write(fmt::format("{}{}\n", format_heading(located.advisory.id, output.is_color_enabled()),
                           result.is_confident() ? "" : "  nothing is convincing"));
  for (const auto& warning : result.warnings) table::write_note(output, warning, 2);
  const auto write_field = [&](std::string_view label, const std::string& text) {
    constexpr std::size_t indent = 8;
    if (!text.empty()) table::write_note(output, fmt::format("{}{}", label, text), indent);
  };
  for (const auto& [candidate, details] : std::views::zip(result.candidates, located.details)) {
    const auto& commit = details.commits.front();
    output.write(fmt::format("  {:.2f}  {}  {}  {}\n", candidate.confidence,
                             commit.id.to_short_hex(), format_date(commit.time),
                             escape_control_characters(commit.get_subject())));
    write_field("", fmt::to_string(fmt::join(candidate.evidence, "; ")));
    write_field("functions: ", join_truncated(list_function_names(details, false)));
    write_field("first in: ", join_truncated(details.releases));
    write_field("copies: ",
                join_truncated(format_cherry_picks(details, &git::ObjectId::to_short_hex)));
  }
  output.write("\n");
}

/// Also writes cherry-picks, because each branch contains only its own copy of the fix commit.
void write_fix_rows(Destination& destination, const LocatedAdvisory& located) {
  const auto& advisory = located.advisory;
  const auto cve = record::find_cve_id(advisory);
  for (const auto& [candidate, details] :
       std::views::zip(located.result.candidates, located.details)) {
    for (const auto& commit : details.commits) {
      destination.write_row({cve.empty() ? advisory.id : cve, located.repository.string(),
                             commit.id.to_hex(), fmt::to_string(fmt::join(advisory.cwes, ";")),
                             std::string(candidate.is_stated ? "stated" : "located"),
                             round_to_decimals(candidate.confidence, score_decimals),
                             format_date(commit.time), commit.get_subject(), details.releases,
                             list_function_names(details, true), candidate.evidence});
    }
  }
  if (!located.details.empty()) return;
  auto reasons = located.result.warnings;
  reasons.insert(reasons.begin(), "nothing is convincing");
  log_info(fmt::format("{}: {}", advisory.id, fmt::join(reasons, "; ")));
}

}  // namespace

LocateWriter::LocateWriter(Destination& destination) : destination_(destination) {
  if (destination.get_format() == Format::csv) {
    destination.set_columns({"advisory", "repository", "commit", "cwe", "source", "score", "date",
                             "subject", "releases", "functions", "evidence"});
  } else if (destination.has_json_format()) {
    destination.set_columns({"id", "convincing", "doubts", "commits"});
  }
}

void LocateWriter::write_advisory(const LocatedAdvisory& located) {
  if (destination_.get_format() == Format::table)
    return write_text(destination_.get_output(), located);
  if (destination_.get_format() == Format::csv) return write_fix_rows(destination_, located);
  const auto& result = located.result;
  table::List fixes;
  for (const auto& [candidate, details] : std::views::zip(result.candidates, located.details))
    fixes.items.emplace_back(make_fix_object(candidate, details));
  destination_.write_row(
      {located.advisory.id, result.is_confident(), result.warnings, std::move(fixes)});
}

void LocateWriter::finish(const commands::LocateSummary& summary) {
  destination_.commit();
  log_info(fmt::format("A convincing fix for {} of {}, among {}",
                       fmt::group_digits(summary.located_count),
                       format_count(summary.advisory_count, "advisory", "advisories"),
                       format_count(summary.commit_count, "commit")));
}

void log_locator_training(const commands::LocatorTrainingSummary& summary) {
  log_info(fmt::format(
      "Trained on {} of {}. On held-out projects, top-1 accuracy is {:.3f} and top-10 accuracy is "
      "{:.3f}",
      format_count(summary.advisory_count, "advisory", "advisories"),
      format_count(summary.project_count, "project"), summary.top_one_rate, summary.top_ten_rate));
}

}  // namespace vulnlore::report
