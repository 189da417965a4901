#pragma once

// Classifies the constant text around an input that is inserted into a string.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "analysis/dataflow/rule_matcher.hpp"

namespace vulnlore::dataflow {

/// The language of a string under construction.
enum class Syntax : std::uint8_t {
  unknown,
  sql,
  sql_fragment,
  html,
  view_redirect,
  file_path,
  shell
};

struct StringContext {
  Syntax syntax = Syntax::unknown;
  /// A numeric placeholder, or a URL whose host precedes the input, makes it harmless.
  Filter filter;
};

/// Classifies a string that has the constant text `prefix` before the input.
StringContext classify_prefix(std::string_view prefix);

/// Returns the context of the operand at `position` of a concatenation, or of a call that formats
/// or appends to a string. Returns nothing for any other value.
std::optional<StringContext> find_string_context(const Program& program, ValueRef user,
                                                 std::uint32_t position);

}  // namespace vulnlore::dataflow
