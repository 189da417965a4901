#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

namespace vulnlore::codebase {

/// Counts of the parsed code, and the paths that were not parsed.
struct Coverage {
  using PathsByReason = std::map<std::string, std::vector<std::string>>;

  /// The units of all kinds, which include the next two counts.
  std::size_t function_count = 0;
  std::size_t top_level_count = 0;
  std::size_t template_count = 0;
  std::size_t line_count = 0;
  std::map<std::string, std::size_t> files_by_language;
  /// Files excluded by design: tests, ignored files and unsupported languages.
  PathsByReason excluded;
  /// Source files that could not be read or parsed.
  PathsByReason skipped;
  PathsByReason partially_parsed;
};

}  // namespace vulnlore::codebase
