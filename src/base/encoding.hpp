#pragma once

// Conversion of input bytes to UTF-8. The encoding is decided once per file.

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace vulnlore {

/// The default encoding of Windows spreadsheet exports.
constexpr auto windows_1252 = "CP1252";

/// Converts `bytes` to UTF-8 without a byte-order mark. Accepts UTF-8 and UTF-16 with a byte-order
/// mark; other input is decoded as `fallback_encoding`. The Latin-1 default preserves every byte.
std::string to_utf8(std::string bytes, const char* fallback_encoding = "ISO-8859-1");

/// For formats that must be Unicode, such as JSON and YAML. Removes a byte-order mark and converts
/// UTF-16. Invalid UTF-8 is preserved, so that the parser can reject only the affected record.
std::string decode_unicode(std::string bytes);

/// Decodes the chunks of a CSV or text file that is UTF-8 or Windows-1252. The chunk that has the
/// first non-ASCII byte decides the encoding; later invalid UTF-8 becomes U+FFFD. Both functions
/// return an empty string at the end of the input.
std::function<std::string()> decode_stream(std::function<std::string()> read_bytes);

/// Returns the offset of the first byte of `text` that is not valid UTF-8.
std::optional<std::size_t> find_invalid_utf8(std::string_view text);

/// Throws an Error without file context that names the first invalid byte of `text`.
void require_utf8(std::string_view text);

/// Replaces each invalid byte with U+FFFD. For output of paths and other bytes of unknown encoding.
std::string replace_invalid_utf8(std::string text);

}  // namespace vulnlore
