#pragma once

// `.vulnlore.yaml` is untrusted input from the scanned repository, so no setting may name a file,
// model or URL.

#include <cstddef>
#include <optional>
#include <string_view>

#include "scan/marks/project_files.hpp"

namespace vulnlore::marks {

/// Conditions that make a scan exit with status 1.
struct Gates {
  std::optional<double> top_percent;
  bool reverted_fix = false;

  /// Parses `text` as "top:PERCENT" or "reverted-fix".
  void add_gate(std::string_view text);
  [[nodiscard]] bool is_any_enabled() const { return top_percent || reverted_fix; }
};

struct ProjectSettings {
  codebase::FileSelection selection;
  std::optional<std::size_t> top;
  std::optional<std::size_t> budget;
  Gates gates;
};

ProjectSettings parse_settings(const ProjectFileText& file);

}  // namespace vulnlore::marks
