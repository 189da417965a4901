#include "scan/marks/marks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/date.hpp"
#include "base/directory_lock.hpp"
#include "base/encoding.hpp"
#include "base/files.hpp"
#include "base/formats/row_reader.hpp"
#include "base/formats/text_input.hpp"
#include "base/storage/format_version.hpp"
#include "base/table/writer.hpp"
#include "base/text.hpp"
#include "source/forge/origin.hpp"

namespace vulnlore::marks {
namespace {

constexpr std::size_t max_verdict_bytes = 40;
constexpr std::size_t max_note_bytes = 20'000;
constexpr std::size_t max_line_bytes = 200'000;
constexpr std::size_t commit_hash_length = 40;

enum Column { path, scope, name, verdict, note, time, commit, signature, code, format };

const std::vector<std::string> columns = {"path", "scope",  "name",      "verdict", "note",
                                          "time", "commit", "signature", "code",    "format"};

template <class Number>
Number parse_hex_field(const formats::Row& row, Column column) {
  const auto& text = row.values[column];
  Number value = 0;
  const auto [end, error_code] = std::from_chars(text.data(), text.data() + text.size(), value, 16);
  if (error_code != std::errc() || end != text.data() + text.size()) {
    throw Error(fmt::format("'{}' must be a hexadecimal number", columns[column]));
  }
  return value;
}

/// Converts `cell` to a canonical UTC timestamp, because marks are sorted by string comparison
/// of `Mark::time`.
std::optional<std::string> normalize_timestamp(const std::string& cell) {
  if (cell.empty()) return cell;
  return parse_timestamp(cell, TimeZone::required).transform(format_timestamp);
}

Mark parse_mark_row(const formats::Row& row) {
  const auto& values = row.values;
  const auto version = formats::parse_count(values[format]).value_or(0);
  if (version == 0) throw Error("invalid mark: the 'format' number is missing");
  storage::check_version("mark", static_cast<std::int64_t>(version), marks_format_version);
  const auto is_unsafe_segment = [](std::string_view part) { return part.empty() || part == ".."; };
  if (std::ranges::any_of(split_text(values[path], '/'), is_unsafe_segment)) {
    throw Error("'path' must be relative to the root, without '..' or empty segments");
  }
  Mark mark{values[path],
            values[scope],
            values[name],
            parse_hex_field<std::uint32_t>(row, signature),
            parse_hex_field<std::uint64_t>(row, code),
            normalize_timestamp(values[time]).value_or(values[time]),
            to_lower(trim_whitespace(values[verdict])),
            values[note]};
  if (const auto& hash = values[commit]; !hash.empty()) {
    if (hash.size() != commit_hash_length || !forge::is_commit_hash(hash)) {
      throw Error("'commit' must be a full commit hash");
    }
    mark.commit = git::ObjectId::from_hex(hash);
  }
  validate_verdict_and_note(mark);
  return mark;
}

Mark parse_mark_line(std::string_view line) {
  static const auto fields = [] {
    std::vector<formats::Field> all(columns.size(), {.verbatim = true});
    for (std::size_t i = 0; i < all.size(); ++i) all[i].names = {columns[i]};
    return all;
  }();
  for (const auto* marker : {"<<<<<<<", "|||||||", "=======", ">>>>>>>"}) {
    if (line.starts_with(marker)) {
      throw Error("a merge conflict; delete the markers and keep both sides' lines");
    }
  }
  if (line.size() > max_line_bytes) throw Error("a mark's line may have up to 200,000 bytes");
  if (!formats::is_data_line(line)) throw Error("a comment here would be lost; put it in a 'note'");
  return parse_mark_row(formats::parse_json_row(line, fields));
}

std::vector<Mark> parse_mark_lines(const ProjectFileText& file,
                                   Mark (*parse_line)(std::string_view),
                                   const std::function<void(const Error&)>& on_bad_line) {
  std::vector<Mark> marks;
  formats::for_each_line(file.text, [&](std::string_view line, std::size_t line_number) {
    if (trim_whitespace(line).empty() || formats::is_code_fence(line)) return;
    try {
      marks.push_back(formats::with_line_context(
          file.origin, line_number, [&] { return parse_line(trim_whitespace(line)); }));
    } catch (const Error& error) {
      if (!on_bad_line) throw;
      on_bad_line(error);
    }
  });
  std::ranges::stable_sort(marks, {}, &Mark::time);
  return marks;
}

std::string serialize_mark(const Mark& mark) {
  return table::format_json_object(
      columns, {mark.path, mark.scope, mark.name, mark.verdict, mark.note, mark.time,
                mark.commit ? mark.commit.to_hex() : "", fmt::format("{:08x}", mark.signature),
                fmt::format("{:016x}", mark.fingerprint), std::int64_t{marks_format_version}});
}

}  // namespace

void validate_verdict_and_note(const Mark& mark) {
  const auto is_verdict_character = [](char c) {
    return is_letter(c) || is_digit(c) || c == '-' || c == '_' || c == ' ';
  };
  if (trim_whitespace(mark.verdict).empty() || mark.verdict.size() > max_verdict_bytes ||
      !std::ranges::all_of(mark.verdict, is_verdict_character)) {
    throw Error("a verdict is up to 40 letters, digits and dashes, such as 'ok' or 'needs-fix'");
  }
  if (find_invalid_utf8(mark.note)) throw Error("the note is not valid UTF-8");
  if (mark.note.size() > max_note_bytes) throw Error("a note may have up to 20,000 bytes");
}

std::vector<Mark> parse_marks(const ProjectFileText& file,
                              const std::function<void(const Error&)>& on_bad_line) {
  return parse_mark_lines(file, parse_mark_line, on_bad_line);
}

std::vector<Mark> parse_imported_marks(const ProjectFileText& file) {
  const auto parse_imported_line = [](std::string_view line) {
    auto mark = parse_mark_line(line);
    if (normalize_timestamp(mark.time)) return mark;
    throw Error(fmt::format("invalid time '{}': expected a timestamp such as 2021-12-10T06:30:00Z",
                            mark.time));
  };
  return parse_mark_lines(file, parse_imported_line, {});
}

void edit_marks(const std::filesystem::path& root,
                const std::function<void(std::vector<Mark>&)>& edit_callback) {
  // Locks `root`, because an atomic write replaces the marks file and would discard a file lock.
  const DirectoryLock lock(root, DirectoryLock::Mode::blocking);
  const auto file = read_project_file(marks_file, root);
  auto marks = parse_marks(file);
  edit_callback(marks);
  std::ranges::sort(marks);
  marks.erase(std::unique(marks.begin(), marks.end()), marks.end());
  std::string text;
  for (const auto& mark : marks) text += serialize_mark(mark) + '\n';
  if (text.size() > marks_file.max_bytes) {
    throw Error(file.origin, "the marks file would exceed the limit of " +
                                 format_count(marks_file.max_bytes, "byte"));
  }
  if (text != file.text) write_file(file.origin, text);
}

}  // namespace vulnlore::marks
