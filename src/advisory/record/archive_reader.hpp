#pragma once

// Streams the members of zip and tar archives and of compressed files, within size limits.

#include <cstddef>
#include <exception>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct archive;

namespace vulnlore::record {

constexpr std::size_t chunk_bytes = 64 << 10;
/// The nesting limit of archives and compression layers; a .tar.gz counts as one level.
constexpr int max_archive_depth = 4;
/// An archive may expand to `free_expansion_bytes` plus `max_expansion_ratio` times its size.
constexpr std::size_t free_expansion_bytes = std::size_t{64} << 20;
constexpr std::size_t max_expansion_ratio = 200;

/// Returns `chunk_bytes` per call, fewer for the last chunk, and then "".
using ByteReader = std::function<std::string()>;

/// The state that all nested archives of one input file share.
struct ExpansionState {
  std::size_t compressed_bytes = 0;
  std::size_t uncompressed_bytes = 0;
  int depth = 0;
  /// An archive is corrupt or exceeded a limit, so the rest of the file must be skipped.
  bool is_aborted = false;
};

bool is_archive(std::string_view first_chunk);

struct ArchiveMember {
  /// Empty for the content of a compressed file.
  std::filesystem::path path;
  bool is_regular_file = false;
};

/// Every Error that this class throws also sets ExpansionState::is_aborted.
class ArchiveReader {
 public:
  /// `read_bytes` continues after `first_chunk`. `name` appears in errors.
  ArchiveReader(std::filesystem::path name, std::string first_chunk, ByteReader read_bytes,
                ExpansionState& state);
  ArchiveReader(const ArchiveReader&) = delete;
  ArchiveReader& operator=(const ArchiveReader&) = delete;
  ~ArchiveReader();

  /// Skips the rest of the current member. Returns nullopt at the end of the archive.
  std::optional<ArchiveMember> read_next_member();
  /// Reads from the current member, as a ByteReader does.
  std::string read_chunk();

 private:
  [[noreturn]] void abort_input(const std::string& message);
  std::ptrdiff_t check_status(std::ptrdiff_t status);
  void count_uncompressed_bytes(std::size_t byte_count);
  std::ptrdiff_t supply_input(const void** bytes) noexcept;

  std::filesystem::path name_;
  std::string current_input_;
  std::string next_input_;
  ByteReader read_bytes_;
  /// An exception from `read_bytes_`, which must not propagate through libarchive.
  std::exception_ptr input_failure_;
  ExpansionState& state_;
  bool is_in_member_ = false;
  std::unique_ptr<archive, int (*)(archive*)> reader_;
};

}  // namespace vulnlore::record
