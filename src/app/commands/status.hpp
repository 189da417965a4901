#pragma once

namespace vulnlore::commands {

/// The outcome of a command. The values are the process exit statuses.
enum class Status {
  success = 0,
  findings = 1,
  /// Commands throw an `Error` instead of returning `Status::error`.
  error = 2,
  partial_input = 3,
};

}  // namespace vulnlore::commands
