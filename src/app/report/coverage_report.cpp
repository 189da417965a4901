#include "app/report/coverage_report.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "base/text.hpp"

namespace vulnlore::report {
namespace {

using codebase::Coverage;

void describe_groups(std::string_view verb, const Coverage::PathsByReason& groups,
                     std::size_t max_listed_paths, std::vector<std::string>& lines) {
  for (const auto& [reason, paths] : groups) {
    const bool has_directories =
        std::ranges::any_of(paths, [](const auto& path) { return path.ends_with('/'); });
    lines.push_back(fmt::format(
        "{} {}: {}", verb, format_count(paths.size(), has_directories ? "path" : "file"), reason));
    const auto listed_count = std::min(max_listed_paths, paths.size());
    for (const auto& path : std::span(paths).first(listed_count)) lines.push_back("  " + path);
    if (listed_count > 0 && listed_count < paths.size())
      lines.back() += " ... (--list-skipped lists all)";
  }
}

}  // namespace

std::vector<std::string> describe_coverage(const Coverage& coverage, std::string_view verb,
                                           bool list_all_files) {
  std::size_t file_count = 0;
  std::vector<std::string> languages;
  for (const auto& [language, count] : coverage.files_by_language) {
    file_count += count;
    languages.push_back(fmt::format("{} {}", language, fmt::group_digits(count)));
  }
  auto units = format_count(
      coverage.function_count - coverage.top_level_count - coverage.template_count, "function");
  if (coverage.top_level_count > 0)
    units += ", " + format_count(coverage.top_level_count, "top-level unit");
  if (coverage.template_count > 0)
    units += ", " + format_count(coverage.template_count, "template unit");
  std::vector<std::string> lines = {fmt::format("{} {} in {}, {}", verb, units,
                                                format_count(coverage.line_count, "line"),
                                                format_count(file_count, "file"))};
  if (file_count > 0) lines.back() += fmt::format(" ({})", fmt::join(languages, ", "));

  const auto get_path_limit = [&](std::size_t default_limit) {
    return list_all_files ? SIZE_MAX : default_limit;
  };
  describe_groups("Left out", coverage.excluded, get_path_limit(0), lines);
  describe_groups("Skipped", coverage.skipped, get_path_limit(10), lines);
  describe_groups("Partly parsed", coverage.partially_parsed, get_path_limit(3), lines);
  return lines;
}

}  // namespace vulnlore::report
