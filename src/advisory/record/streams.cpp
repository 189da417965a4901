#include "advisory/record/streams.hpp"

#include <algorithm>
#include <fstream>
#include <iostream>
#include <utility>
#include <vector>

#include "advisory/record/archive_reader.hpp"
#include "advisory/record/detection.hpp"
#include "base/encoding.hpp"
#include "base/files.hpp"

namespace vulnlore::record {
namespace {

namespace fs = std::filesystem;
using std::ranges::elements_of;

bool is_hidden(const fs::path& name) { return name.filename().string().starts_with('.'); }

bool is_selected_member(const fs::path& name) {
  return !is_hidden(name) && has_advisory_extension(name);
}

/// Whether `member` identifies a zip archive as an office workbook or document.
bool is_office_marker(const fs::path& member) {
  return member == "[Content_Types].xml" || member == "mimetype";
}

/// Removes the byte-order mark of `stream`, and converts an entire UTF-16 stream to UTF-8.
TextStream apply_byte_order_mark(TextStream stream) {
  if (stream.first_chunk.starts_with("\xff\xfe") || stream.first_chunk.starts_with("\xfe\xff")) {
    stream.first_chunk = stream.read_all();
    stream.read_chunk = [] { return std::string(); };
  }
  stream.first_chunk = decode_unicode(std::move(stream.first_chunk));
  return stream;
}

/// Yields the content of `read_bytes` as one stream, or one stream per member of an archive.
ResultStream<TextStream> open_content(fs::path name, ByteReader read_bytes, ExpansionState* state) {
  auto first_chunk = read_bytes();
  if (!is_archive(first_chunk)) {
    co_yield apply_byte_order_mark({name, std::move(first_chunk), read_bytes});
    co_return;
  }
  ArchiveReader reader(name, std::move(first_chunk), read_bytes, *state);
  const ByteReader read_member = [&] { return reader.read_chunk(); };
  while (const auto member = reader.read_next_member()) {
    if (member->path.empty()) {
      co_yield elements_of(open_content(name, read_member, state));
      co_return;
    }
    if (is_office_marker(member->path)) {
      throw Error(name, "this is a workbook or a document; save it as CSV or plain text");
    }
    if (!member->is_regular_file || !is_selected_member(member->path)) continue;
    const auto member_name = name / member->path.relative_path();
    co_yield elements_of(yield_thrown_error(open_content(member_name, read_member, state)));
    if (state->is_aborted) co_return;
  }
}

ResultStream<TextStream> open_file(fs::path file) {
  std::ifstream file_stream;
  if (file != "-") file_stream.open(file, std::ios::binary);
  auto& stream = file == "-" ? std::cin : file_stream;
  if (!stream) throw Error(file, "cannot read: " + get_errno_message());
  ExpansionState state;
  const ByteReader read_bytes = [&] {
    std::string chunk(chunk_bytes, '\0');
    chunk.resize(stream.read(chunk.data(), chunk_bytes).gcount());
    if (stream.bad()) throw Error(file, "cannot read: " + get_errno_message());
    state.compressed_bytes += chunk.size();
    return chunk;
  };
  const fs::path name = file == "-" ? "stdin" : file;
  co_yield elements_of(open_content(name, read_bytes, &state));
}

ResultStream<TextStream> open_directory(fs::path directory) {
  std::error_code error_code;
  const fs::directory_iterator listing(directory, error_code);
  if (error_code) throw Error(directory, "cannot read: " + error_code.message());
  std::vector<fs::directory_entry> entries(begin(listing), end(listing));
  std::ranges::sort(entries);
  for (const auto& entry : entries) {
    const bool is_subdirectory =
        entry.is_directory(error_code) && !entry.is_symlink() && !is_hidden(entry);
    if (is_subdirectory || (entry.is_regular_file(error_code) && is_selected_member(entry))) {
      co_yield elements_of(open_streams(entry));
    }
  }
}

}  // namespace

std::string TextStream::read_all() const {
  auto text = first_chunk;
  for (auto chunk = read_chunk(); !chunk.empty(); chunk = read_chunk()) {
    text += chunk;
    if (text.size() > max_record_bytes) throw Error(name, "larger than the limit of 64 MiB");
  }
  return text;
}

ResultStream<TextStream> open_streams(const fs::path& input) {
  std::error_code error_code;
  return yield_thrown_error(fs::is_directory(input, error_code) ? open_directory(input)
                                                                : open_file(input));
}

}  // namespace vulnlore::record
