#pragma once

#include <cstdint>
#include <string_view>

namespace vulnlore::history {

/// The category of a commit message, in increasing order of security relevance.
enum class CommitCategory : std::uint8_t {
  other,
  /// Mentions a crash, a missing check or invalid input.
  hardening,
  /// Mentions an advisory, a vulnerability class or a fuzzer finding.
  security_fix,
};

CommitCategory classify_commit_message(std::string_view message);

}  // namespace vulnlore::history
