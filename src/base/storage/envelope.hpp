#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace vulnlore::storage {

/// Container format of every model file: a header line with the format name and version, followed
/// by one Zstandard frame.
struct Envelope {
  /// The header text before `version`, such as "vulnlore ranker ".
  std::string_view prefix;
  std::string_view version;
  /// The format's name in error messages, such as "ranking model".
  std::string_view description;
  std::size_t max_bytes;

  [[nodiscard]] std::string encode_file(std::string_view content, int compression_level) const;
  /// Throws if `bytes` has a different format, an unsupported version or a corrupt frame.
  [[nodiscard]] std::string decode_file(std::string_view bytes) const;
};

}  // namespace vulnlore::storage
