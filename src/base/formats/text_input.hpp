#pragma once

// Utilities shared by the readers of user-edited text files.

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "base/error.hpp"

namespace vulnlore::formats {

/// Applies to JSON and YAML, because copying and printing their trees is recursive.
constexpr int max_nesting_depth = 64;

/// Reads a JSON Lines or YAML `file` with `decode_unicode`. Throws if it exceeds `max_bytes` or
/// `require_text` rejects it.
std::string read_unicode_text(const std::filesystem::path& file, std::size_t max_bytes);
/// Like `read_unicode_text`, but CSV and plain text may also be in Windows-1252.
std::string read_text(const std::filesystem::path& file, std::size_t max_bytes);

/// Throws if `prefix` starts binary data: a workbook, an archive, or UTF-16 without a byte-order
/// mark.
void require_text(std::string_view prefix, const std::filesystem::path& file);

/// Calls `visit` with each line and its 1-based number. Accepts LF, CRLF and CR line endings.
void for_each_line(std::string_view text,
                   const std::function<void(std::string_view, std::size_t)>& visit);
/// Terminates every line of `text` with "\n".
std::string normalize_line_endings(std::string_view text);

/// Tests for a Markdown code fence such as "```" or "```csv", which pasted text often includes.
bool is_code_fence(std::string_view line);
/// False for an empty `line`, a code fence, and a comment that starts with "#" or "//".
bool is_data_line(std::string_view line);
/// Returns the suffix of `text` that starts at the first data line.
std::string_view skip_to_data(std::string_view text);

/// Strips surrounding whitespace, no-break spaces, zero-width spaces and byte-order marks.
std::string_view trim_cell(std::string_view cell);

/// Parses a non-negative integer. Rejects "1.000", where the period may be a thousands separator.
std::optional<std::size_t> parse_count(std::string_view text);

/// Prefixes `error` with `file` and `line`, and elides a message that quotes a long value.
Error add_location(const Error& error, const std::filesystem::path& file, std::size_t line);

/// Calls `operation` and adds `file` and `line` to any Error that it throws.
auto with_line_context(const std::filesystem::path& file, std::size_t line, auto operation) {
  try {
    return operation();
  } catch (const Error& error) {
    throw add_location(error, file, line);
  }
}

}  // namespace vulnlore::formats
