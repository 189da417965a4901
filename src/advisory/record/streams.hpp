#pragma once

// Reads files, directories and archives as chunked text streams.

#include <cstddef>
#include <filesystem>
#include <string>

#include "advisory/record/result_stream.hpp"
#include "base/formats/row_reader.hpp"

namespace vulnlore::record {

/// The size limit of one JSON record, and of a file that is read at once (plain text, UTF-16).
constexpr std::size_t max_record_bytes = std::size_t{64} << 20;

struct TextStream {
  /// The input path. An archive member has a path such as "feed.zip/member.json".
  std::filesystem::path name;
  /// The first 64 KiB or so, without a byte-order mark. Only UTF-16 is converted to UTF-8.
  std::string first_chunk;
  formats::ChunkReader read_chunk;

  /// Reads the entire stream. Throws if it exceeds `max_record_bytes`.
  [[nodiscard]] std::string read_all() const;
};

/// Yields a file, standard input ("-"), or each member of a directory or archive that has an
/// advisory extension. A stream can be read only until the next one is requested.
ResultStream<TextStream> open_streams(const std::filesystem::path& input);

}  // namespace vulnlore::record
