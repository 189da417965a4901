#include "app/report/check_report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/report/presentation.hpp"
#include "base/logging.hpp"
#include "base/text.hpp"

namespace vulnlore::report {
namespace {

std::string render_check_text(const CheckRow& row, bool use_color) {
  const auto& finding = row.finding;
  const auto title =
      fmt::format("{}  {}  {}", row.id, check::get_name(finding.verdict), finding.product);
  auto text = format_heading(trim_whitespace(title), use_color) + '\n';
  const auto add_line = [&](std::string_view line) {
    text += "  " + escape_control_characters(line) + '\n';
  };
  if (!finding.reason.empty()) add_line(finding.reason);
  add_line(fmt::format("{}: {}", row.location, format_ranges(finding.recorded)));
  add_line(fmt::format("{}: {}", row.against, format_ranges(finding.stated)));
  if (!row.quotation.empty()) text += "  | " + highlight_evidence(row.quotation, use_color) + '\n';
  return text;
}

}  // namespace

std::string format_verdict_counts(const VerdictCounts& counts) {
  const auto& [inconclusive, agreement, underclaim, overclaim, conflict] = counts;
  return fmt::format("{}, {}, {}, {}, {} inconclusive", format_count(conflict, "conflict"),
                     format_count(overclaim, "overclaim"), format_count(underclaim, "underclaim"),
                     format_count(agreement, "agreement"), fmt::group_digits(inconclusive));
}

std::string format_ranges(const std::vector<version::Range>& ranges) {
  std::vector<std::string> range_texts;
  range_texts.reserve(ranges.size());
  for (const auto& range : ranges) range_texts.push_back(version::format_range(range));
  return ranges.empty() ? "unknown" : fmt::to_string(fmt::join(range_texts, "; "));
}

CheckWriter::CheckWriter(Destination& destination, bool show_all)
    : destination_(destination), show_all_(show_all) {
  if (destination.get_format() == Format::table || !destination.has_row_format()) return;
  destination.set_columns(
      {"id", "verdict", "product", "recorded", "said", "reason", "evidence", "source", "against"});
}

void CheckWriter::write_finding(CheckRow row) {
  const auto& finding = row.finding;
  const bool is_shown = show_all_ || check::is_disagreement(finding.verdict);
  if (destination_.get_format() == Format::html) {
    if (is_shown) buffered_rows_.push_back(std::move(row));
  } else if (destination_.get_format() == Format::table) {
    auto& output = destination_.get_output();
    if (is_shown) output.write(render_check_text(row, output.is_color_enabled()));
  } else {
    destination_.write_row({row.id, std::string(check::get_name(finding.verdict)), finding.product,
                            format_ranges(finding.recorded), format_ranges(finding.stated),
                            finding.reason, highlight_evidence(row.quotation, false), row.location,
                            row.against});
  }
}

void CheckWriter::finish(const VerdictCounts& counts) {
  if (destination_.get_format() == Format::html)
    destination_.get_output().write(render_check_page(std::move(buffered_rows_), counts));
  destination_.commit();
  log_info(format_verdict_counts(counts));
}

}  // namespace vulnlore::report
