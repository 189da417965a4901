#pragma once

#include <string>

namespace vulnlore {

enum class Severity { progress, info, warning };

/// One line of a command's log. Control characters in `message` are already escaped.
struct Diagnostic {
  Severity severity = Severity::info;
  /// An empty progress message marks the end of the operation.
  std::string message;

  /// Returns `message`, with the prefix "warning: " for a warning.
  [[nodiscard]] std::string format_line() const {
    return severity == Severity::warning ? "warning: " + message : message;
  }
};

}  // namespace vulnlore
