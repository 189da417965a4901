#pragma once

// The explicit rules that identify a security fix by its commit message.

#include <string>
#include <string_view>
#include <vector>

namespace vulnlore::history {

struct MessageTerms {
  /// The message has an advisory id or an unambiguous security term.
  bool has_security_term = false;
  /// It has a bare "overflow" or "underflow", which is a memory error only in C and C++.
  bool has_overflow = false;
  /// It is a revert, or is about a layout overflow. Not a security fix, whatever its other words.
  bool is_ordinary = false;
  /// The lower-case words that no rule matched, without trailers such as "Signed-off-by".
  std::vector<std::string> subject_words;
  std::vector<std::string> body_words;

  [[nodiscard]] bool is_security_fix(bool changes_c_code) const {
    return !is_ordinary && (has_security_term || (has_overflow && changes_c_code));
  }
};

MessageTerms match_security_terms(std::string_view message);

/// Returns true for the path of a C or C++ file.
bool is_c_source(std::string_view path);

}  // namespace vulnlore::history
