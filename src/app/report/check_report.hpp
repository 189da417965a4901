#pragma once

#include <string>
#include <vector>
#include "app/commands/check.hpp"
#include "app/report/destination.hpp"

namespace vulnlore::report {

using commands::CheckRow;
using commands::VerdictCounts;

/// Streams findings as rows or text, or buffers them for an HTML page.
class CheckWriter {
 public:
  /// Table and HTML output include only disagreements unless `show_all` is true.
  CheckWriter(Destination& destination, bool show_all);

  void write_finding(CheckRow row);
  /// Commits the destination and logs `counts`.
  void finish(const VerdictCounts& counts);

 private:
  Destination& destination_;
  bool show_all_;
  std::vector<CheckRow> buffered_rows_;
};

/// Formats `counts` as "2 conflicts, 1 overclaim, ...".
std::string format_verdict_counts(const VerdictCounts& counts);
/// Joins `ranges` with "; ". Returns "unknown" if `ranges` is empty.
std::string format_ranges(const std::vector<version::Range>& ranges);

/// Renders an HTML page with `rows` in descending order of verdict severity.
std::string render_check_page(std::vector<CheckRow> rows, const VerdictCounts& counts);

}  // namespace vulnlore::report
