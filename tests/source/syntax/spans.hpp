#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

#include "source/syntax/language_detection.hpp"
#include "source/syntax/parse.hpp"
#include "support/helpers.hpp"

namespace vulnlore::syntax {

using Spans = std::vector<std::string>;

/// Line numbers are 0-based, so that a raw string literal can start with a newline.
inline Spans format_spans(const ParsedFile& source) {
  Spans spans;
  for (const auto& function : source.functions) {
    spans.push_back(fmt::format("{} {}-{}", qualify_name(function.scope, function.name),
                                function.start_line - 1, function.end_line - 1));
  }
  return spans;
}

inline ParsedFile parse_file(std::string_view path, const std::string& bytes,
                             Units units = Units::functions) {
  const auto& language = *detect_language(path, [&] { return bytes; }, units);
  return parse_source(decode_source(bytes, language), language, units);
}

/// Expects that `text` parses without errors and has the `expected` function spans.
inline void expect_spans(std::string_view path, const std::string& text, const Spans& expected) {
  const auto source = parse_file(path, text);
  EXPECT_EQ(format_spans(source), expected);
  EXPECT_EQ(source.status, ParseStatus::ok) << text;
}

}  // namespace vulnlore::syntax
