#include "advisory/record/archive_reader.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/error.hpp"

namespace vulnlore::record {
namespace {

/// Returns the libarchive filter code for the magic bytes at `start`, or ARCHIVE_FILTER_NONE.
int detect_compression(std::string_view start) {
  // libarchive runs external programs for some other filters, so only these are accepted.
  constexpr std::array<std::pair<std::string_view, int>, 4> signatures = {
      {{"\x1f\x8b", ARCHIVE_FILTER_GZIP},
       {"\x28\xb5\x2f\xfd", ARCHIVE_FILTER_ZSTD},
       {"\3757zXZ", ARCHIVE_FILTER_XZ},
       {"BZh", ARCHIVE_FILTER_BZIP2}}};
  for (const auto& [signature, filter] : signatures) {
    if (start.starts_with(signature)) return filter;
  }
  return ARCHIVE_FILTER_NONE;
}

}  // namespace

bool is_archive(std::string_view first_chunk) {
  constexpr std::size_t tar_magic_offset = 257;
  return first_chunk.starts_with("PK\3\4") || first_chunk.starts_with("PK\5\6") ||
         detect_compression(first_chunk) != ARCHIVE_FILTER_NONE ||
         (first_chunk.size() > tar_magic_offset &&
          first_chunk.substr(tar_magic_offset).starts_with("ustar") &&
          first_chunk.find('\0') < tar_magic_offset);
}

ArchiveReader::ArchiveReader(std::filesystem::path name, std::string first_chunk,
                             ByteReader read_bytes, ExpansionState& state)
    : name_(std::move(name)),
      next_input_(std::move(first_chunk)),
      read_bytes_(std::move(read_bytes)),
      state_(state),
      reader_(archive_read_new(), archive_read_free) {
  if (state_.depth == max_archive_depth) {
    abort_input(fmt::format("archives are nested more than {} deep", max_archive_depth));
  }
  for (const auto enable : {archive_read_support_format_zip_streamable,
                            archive_read_support_format_tar, archive_read_support_format_raw}) {
    enable(reader_.get());
  }
  // With automatic filter detection, libarchive would decompress nested layers and bypass the
  // depth and size limits.
  check_status(archive_read_append_filter(reader_.get(), detect_compression(next_input_)));
  const auto read_callback = [](archive* /*reader*/, void* self, const void** bytes) -> la_ssize_t {
    return static_cast<ArchiveReader*>(self)->supply_input(bytes);
  };
  check_status(archive_read_open(reader_.get(), this, nullptr, read_callback, nullptr));
  ++state_.depth;
}

ArchiveReader::~ArchiveReader() { --state_.depth; }

std::optional<ArchiveMember> ArchiveReader::read_next_member() {
  // Skipping a member also decompresses it, so its bytes count against the size limit.
  while (is_in_member_ && !read_chunk().empty()) continue;
  archive_entry* entry = nullptr;
  const auto header_offset = archive_filter_bytes(reader_.get(), 0);
  is_in_member_ = check_status(archive_read_next_header(reader_.get(), &entry)) != ARCHIVE_EOF;
  if (!is_in_member_) return std::nullopt;
  count_uncompressed_bytes(archive_filter_bytes(reader_.get(), 0) - header_offset);
  if (archive_format(reader_.get()) == ARCHIVE_FORMAT_RAW) return ArchiveMember{{}, true};
  const char* path = archive_entry_pathname(entry);
  return ArchiveMember{path != nullptr && *path != '\0' ? path : "unnamed.json",
                       archive_entry_filetype(entry) == AE_IFREG};
}

std::string ArchiveReader::read_chunk() {
  std::string chunk(chunk_bytes, '\0');
  chunk.resize(std::max<std::ptrdiff_t>(
      0, check_status(archive_read_data(reader_.get(), chunk.data(), chunk_bytes))));
  count_uncompressed_bytes(chunk.size());
  return chunk;
}

void ArchiveReader::abort_input(const std::string& message) {
  state_.is_aborted = true;
  throw Error(name_, message);
}

std::ptrdiff_t ArchiveReader::check_status(std::ptrdiff_t status) {
  if (input_failure_) std::rethrow_exception(input_failure_);
  if (status >= ARCHIVE_WARN && status != ARCHIVE_RETRY) return status;
  const char* reason = archive_error_string(reader_.get());
  abort_input(
      fmt::format("cannot unpack: {}", reason != nullptr ? reason : "the archive is truncated"));
}

void ArchiveReader::count_uncompressed_bytes(std::size_t byte_count) {
  state_.uncompressed_bytes += byte_count;
  const auto limit = free_expansion_bytes + max_expansion_ratio * state_.compressed_bytes;
  if (state_.uncompressed_bytes <= limit) return;
  abort_input(
      fmt::format("the archive expands to more than {} times its size", max_expansion_ratio));
}

std::ptrdiff_t ArchiveReader::supply_input(const void** bytes) noexcept {
  try {
    current_input_ = std::exchange(next_input_, read_bytes_());
  } catch (...) {
    input_failure_ = std::current_exception();
    state_.is_aborted = true;
    return -1;
  }
  *bytes = current_input_.data();
  return std::ssize(current_input_);
}

}  // namespace vulnlore::record
