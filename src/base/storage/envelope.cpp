#include "base/storage/envelope.hpp"

#include <fmt/format.h>

#include <charconv>

#include "base/error.hpp"
#include "base/storage/binary.hpp"
#include "base/storage/format_version.hpp"

namespace vulnlore::storage {
namespace {

/// Returns 0, which is not a valid version, unless all of `text` is an integer.
std::int64_t parse_version(std::string_view text) {
  std::int64_t version = 0;
  return std::from_chars(text.begin(), text.end(), version).ptr == text.end() ? version : 0;
}

}  // namespace

std::string Envelope::encode_file(std::string_view content, int compression_level) const {
  return fmt::format("{}{}\n{}", prefix, version, compress_frame(content, compression_level));
}

std::string Envelope::decode_file(std::string_view bytes) const {
  if (!bytes.starts_with(prefix)) throw Error(fmt::format("not a vulnlore {}", description));
  bytes.remove_prefix(prefix.size());
  const auto file_version = bytes.substr(0, bytes.find('\n'));
  if (file_version.size() < bytes.size() && file_version != version) {
    check_version(description, parse_version(file_version), parse_version(version));
  }
  auto content =
      decompress_frame(bytes.substr(std::min(bytes.size(), file_version.size() + 1)), max_bytes);
  if (!content) throw Error("the model is truncated or damaged");
  return std::move(*content);
}

}  // namespace vulnlore::storage
