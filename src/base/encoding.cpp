#include "base/encoding.hpp"

#include <fmt/format.h>
#include <iconv.h>
#include <simdutf.h>

#include <memory>
#include <utility>

#include "base/error.hpp"
#include "base/handle.hpp"
#include "base/unicode.hpp"

namespace vulnlore {
namespace {

/// Drops byte sequences that are invalid in `encoding`.
std::string convert_to_utf8(std::string bytes, const char* encoding) {
  const Handle<void, iconv_close> converter(iconv_open("UTF-8//IGNORE", encoding));
  std::string text(bytes.size() * 3, '\0');
  auto* input = bytes.data();
  auto* output = text.data();
  auto input_remaining = bytes.size();
  auto output_remaining = text.size();
  iconv(converter.get(), &input, &input_remaining, &output, &output_remaining);
  text.resize(text.size() - output_remaining);
  return text;
}

class StreamDecoder {
 public:
  explicit StreamDecoder(std::function<std::string()> read_bytes)
      : read_bytes_(std::move(read_bytes)) {}

  std::string operator()() {
    std::string text;
    while (text.empty() && !is_at_end_) text = decode_chunk(read_complete_characters());
    return text;
  }

 private:
  enum class Encoding { ascii, utf8, code_page };

  std::string read_complete_characters() {
    const auto chunk = read_bytes_();
    is_at_end_ = chunk.empty();
    auto bytes = std::exchange(partial_character_, {}) + chunk;
    if (is_at_end_) return bytes;
    const auto size = simdutf::trim_partial_utf8(bytes.data(), bytes.size());
    partial_character_ = bytes.substr(size);
    bytes.resize(size);
    return bytes;
  }

  std::string decode_chunk(std::string bytes) {
    constexpr std::string_view byte_order_mark = "\ufeff";
    if (encoding_ == Encoding::ascii) {
      if (simdutf::validate_ascii(bytes.data(), bytes.size())) return bytes;
      const bool has_mark = bytes.starts_with(byte_order_mark);
      if (has_mark) bytes.erase(0, byte_order_mark.size());
      encoding_ = has_mark || !find_invalid_utf8(bytes) ? Encoding::utf8 : Encoding::code_page;
    }
    return encoding_ == Encoding::utf8 ? replace_invalid_utf8(std::move(bytes))
                                       : convert_to_utf8(std::move(bytes), windows_1252);
  }

  std::function<std::string()> read_bytes_;
  std::string partial_character_;
  Encoding encoding_ = Encoding::ascii;
  bool is_at_end_ = false;
};

}  // namespace

std::string decode_unicode(std::string bytes) {
  const auto mark = simdutf::BOM::check_bom(bytes.data(), bytes.size());
  bytes.erase(0, simdutf::BOM::bom_byte_size(mark));
  if (mark != simdutf::UTF16_LE && mark != simdutf::UTF16_BE) return bytes;
  return convert_to_utf8(std::move(bytes), mark == simdutf::UTF16_BE ? "UTF-16BE" : "UTF-16LE");
}

std::string to_utf8(std::string bytes, const char* fallback_encoding) {
  auto text = decode_unicode(std::move(bytes));
  if (!find_invalid_utf8(text)) return text;
  return convert_to_utf8(std::move(text), fallback_encoding);
}

std::function<std::string()> decode_stream(std::function<std::string()> read_bytes) {
  // Shared, so that copies of the function continue the same stream.
  return
      [decoder = std::make_shared<StreamDecoder>(std::move(read_bytes))] { return (*decoder)(); };
}

std::optional<std::size_t> find_invalid_utf8(std::string_view text) {
  const auto result = simdutf::validate_utf8_with_errors(text.data(), text.size());
  if (result.error == simdutf::SUCCESS) return std::nullopt;
  return result.count;
}

void require_utf8(std::string_view text) {
  if (const auto offset = find_invalid_utf8(text)) {
    throw Error(fmt::format("invalid byte 0x{:02X}; expected UTF-8",
                            static_cast<unsigned char>(text[*offset])));
  }
}

std::string replace_invalid_utf8(std::string text) {
  if (!find_invalid_utf8(text)) return text;
  std::string valid;
  for_each_character(text, [&](Character character, std::string_view /*bytes*/) {
    append_utf8(character.code, valid);
  });
  return valid;
}

}  // namespace vulnlore
