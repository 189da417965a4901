#include "ml/tagger/text_records.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "base/error.hpp"
#include "base/formats/row_reader.hpp"
#include "base/formats/text_input.hpp"
#include "base/text.hpp"

namespace vulnlore::tagger {
namespace {

namespace fs = std::filesystem;

/// The size of the file prefix that format detection reads.
constexpr std::size_t detection_byte_count = 1 << 16;

/// A CoNLL file may start with the word "{", but not with `{"`. A JSON array also matches, so that
/// it is rejected instead of parsed as words.
bool is_json_lines(std::string_view text, const fs::path& file) {
  if (to_lower(file.extension().string()).starts_with(".json")) return true;
  text = formats::skip_to_data(text);
  if (text.starts_with('[')) text = trim_whitespace(text.substr(1));
  return text.starts_with('{') && trim_whitespace(text.substr(1)).starts_with('"');
}

bool is_conll(std::string_view text, std::span<const std::string> known_tags) {
  std::size_t line_count = 0;
  std::size_t single_field_count = 0;
  std::size_t tagged_count = 0;
  formats::for_each_line(
      text.substr(0, detection_byte_count), [&](std::string_view line, std::size_t) {
        const auto fields = split_fields(line);
        if (fields.empty()) return;
        const auto tag = normalize_tag(fields.back());
        ++line_count;
        if (fields.size() == 1) {
          ++single_field_count;
        } else if (tag == outside_tag || tag != get_tag_kind(tag) ||
                   std::ranges::find(known_tags, tag, get_tag_kind) != known_tags.end()) {
          ++tagged_count;
        }
      });
  return (single_field_count == line_count && line_count > 1) || 2 * tagged_count > line_count;
}

TextRecord make_text_record(std::size_t line, std::string_view text, std::string id = {}) {
  return {line, std::move(id), std::string(text), split_words(text)};
}

std::vector<TextRecord> parse_plain_text(std::string_view text) {
  std::vector<TextRecord> entries;
  formats::for_each_line(text, [&](std::string_view line, std::size_t number) {
    if (!trim_whitespace(line).empty() && !formats::is_code_fence(line))
      entries.push_back(make_text_record(number, line));
  });
  return entries;
}

const formats::Field text_field{{"text", "description", "sentence"}, true};

/// Returns true if the first line of `text` is a CSV header.
bool starts_with_header(std::string_view text) {
  const auto data = formats::skip_to_data(text).substr(0, detection_byte_count);
  return formats::has_csv_header(data.substr(0, data.find_first_of("\r\n")),
                                 std::array{text_field, formats::Field{{"id"}, true}});
}

TextFormat detect_text_format(std::string_view text, const fs::path& file,
                              std::span<const std::string> known_tags) {
  if (is_json_lines(text, file)) return TextFormat::jsonl;
  if (to_lower(file.extension().string()) == ".csv") return TextFormat::csv;
  if (starts_with_header(text)) return TextFormat::csv;
  return is_conll(text, known_tags) ? TextFormat::conll : TextFormat::text;
}

std::vector<TextRecord> parse_table(std::string_view text, const fs::path& file) {
  const std::array fields{text_field, formats::Field{{"id"}}};
  std::vector<TextRecord> entries;
  formats::parse_rows(text, file, fields, [&](const formats::Row& row) {
    entries.push_back(make_text_record(row.line, row.values[0], row.values[1]));
  });
  return entries;
}

}  // namespace

void TextRecord::add_word(std::string_view word) {
  if (!words.empty()) text += ' ';
  words.push_back({text.size(), text.size() + word.size()});
  text += word;
}

std::string normalize_tag(std::string_view tag) {
  std::string normalized(trim_whitespace(tag));
  if (normalized == "o") return std::string(outside_tag);
  if (normalized.size() <= 2 || normalized[1] != '-') return normalized;
  const char prefix = to_lower(normalized.front());
  if (prefix == 'b' || prefix == 's' || prefix == 'u') normalized.front() = 'B';
  if (prefix == 'i' || prefix == 'e' || prefix == 'l') normalized.front() = 'I';
  return normalized;
}

std::vector<std::string_view> split_fields(std::string_view line) {
  std::vector<std::string_view> fields;
  for (auto begin = line.find_first_not_of(" \t"); begin != std::string_view::npos;) {
    const auto end = line.find_first_of(" \t", begin);
    fields.push_back(line.substr(begin, end - begin));
    begin = line.find_first_not_of(" \t", end);
  }
  return fields;
}

std::vector<Sentence> read_labeled_sentences(const fs::path& file) {
  const auto text = formats::read_text(file, max_text_file_size);
  std::vector<Sentence> sentences;
  std::map<std::string, std::string> spellings;
  for (auto& entry :
       is_json_lines(text, file) ? parse_text_json_lines(text, file) : parse_conll(text, file)) {
    if (entry.tags.size() != entry.words.size()) {
      throw Error(file, entry.line, "no tags: give `word tag` lines, or JSON with spans");
    }
    for (const auto& mention : find_mentions(entry.tags)) {
      auto folded = to_lower(mention.kind);
      if (folded.ends_with('.')) folded.pop_back();
      const auto& first = spellings.emplace(folded, mention.kind).first->second;
      if (first == mention.kind) continue;
      throw Error(file, entry.line, "the tag " + first + " is spelled " + mention.kind + " here");
    }
    if (entry.words.empty()) continue;
    sentences.push_back({extract_words(entry.text, entry.words), std::move(entry.tags)});
  }
  if (sentences.empty()) throw Error(file, "has no sentences");
  return sentences;
}

std::vector<TextRecord> read_text_records(const fs::path& file, TextFormat format,
                                          std::span<const std::string> known_tags) {
  const auto text = formats::read_text(file, max_text_file_size);
  if (format == TextFormat::detect) format = detect_text_format(text, file, known_tags);
  if (format == TextFormat::jsonl) return parse_text_json_lines(text, file);
  if (format == TextFormat::csv) return parse_table(text, file);
  return format == TextFormat::conll ? parse_conll(text, file) : parse_plain_text(text);
}

std::vector<Words> read_names(const fs::path& file) {
  std::vector<Words> names;
  for (const auto& entry : parse_plain_text(formats::read_text(file, max_text_file_size))) {
    if (!entry.words.empty()) names.push_back(extract_words(entry.text, entry.words));
  }
  if (names.empty()) throw Error(file, "has no names");
  return names;
}

}  // namespace vulnlore::tagger
