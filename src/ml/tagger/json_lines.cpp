#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/formats/json.hpp"
#include "base/formats/text_input.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "ml/tagger/text_records.hpp"

namespace vulnlore::tagger {
namespace {

using nlohmann::json;

/// Returns the first non-null member of `object` that matches `names` case-insensitively, or
/// nullptr.
const json* find_member(const json& object, std::initializer_list<std::string_view> names) {
  for (const auto name : names) {
    for (const auto& [key, value] : object.items()) {
      if (to_lower(key) == name && !value.is_null()) return &value;
    }
  }
  return nullptr;
}

/// Parses `value` as a character offset. Accepts 5, 5.0 (from data frames) and "5" (from forms).
std::optional<std::size_t> parse_offset(const json* value) {
  if (value == nullptr) return std::nullopt;
  return formats::parse_count(value->is_string() ? value->get<std::string>() : value->dump());
}

/// Parses `{"start": 0, "end": 5, "label": "SN"}` or `[0, 5, "SN"]`. Offsets count characters.
Mention parse_span(const json& span) {
  std::array<const json*, 3> parts{};
  if (span.is_array() && span.size() == 3) parts = {&span[0], &span[1], &span[2]};
  if (span.is_object()) {
    parts = {find_member(span, {"start"}), find_member(span, {"end"}),
             find_member(span, {"label", "tag", "type"})};
  }
  const auto start = parse_offset(parts[0]);
  const auto end = parse_offset(parts[1]);
  const auto kind =
      parts[2] != nullptr && parts[2]->is_string() ? parts[2]->get<std::string>() : "";
  if (!start || !end || trim_whitespace(kind).empty()) {
    throw Error("a span requires integer start and end offsets and a label: " + span.dump());
  }
  return {{*start, *end}, std::string(trim_whitespace(kind))};
}

/// Splits each word that contains a span boundary.
void split_words_at_spans(std::vector<Extent>& words, std::span<const Mention> spans) {
  std::vector<std::size_t> edges;
  for (const auto& span : spans) edges.insert(edges.end(), {span.words.begin, span.words.end});
  std::vector<Extent> pieces;
  auto edge = edges.begin();
  for (auto [begin, end] : words) {
    for (; edge != edges.end() && *edge < end; ++edge) {
      if (*edge > begin) begin = pieces.emplace_back(begin, *edge).end;
    }
    pieces.push_back({begin, end});
  }
  words = std::move(pieces);
}

void tag_spans(const json& span_list, TextRecord& entry) {
  if (!span_list.is_array()) throw Error("the spans are not a list");
  std::vector<std::size_t> byte_offsets{0};
  while (byte_offsets.back() < entry.text.size()) {
    byte_offsets.push_back(byte_offsets.back() +
                           decode_character(entry.text, byte_offsets.back()).size);
  }
  std::vector<Mention> spans;
  for (const auto& item : span_list) {
    auto [range, kind] = parse_span(item);
    if (range.begin >= range.end || range.end >= byte_offsets.size()) {
      throw Error(fmt::format("span {} to {} is out of range for a text of {}", range.begin,
                              range.end, format_count(byte_offsets.size() - 1, "character")));
    }
    spans.push_back({{byte_offsets[range.begin], byte_offsets[range.end]}, std::move(kind)});
  }
  std::ranges::sort(spans);
  const auto do_spans_overlap = [](const auto& previous, const auto& next) {
    return previous.words.end > next.words.begin;
  };
  if (std::ranges::adjacent_find(spans, do_spans_overlap) != spans.end())
    throw Error("two spans overlap");

  split_words_at_spans(entry.words, spans);
  entry.tags.assign(entry.words.size(), std::string(outside_tag));
  for (const auto& [range, kind] : spans) {
    const auto first = std::ranges::lower_bound(entry.words, range.begin, {}, &Extent::begin);
    for (auto word = first; word != entry.words.end() && word->end <= range.end; ++word) {
      entry.tags[word - entry.words.begin()] = (word == first ? "B-" : "I-") + kind;
    }
  }
}

std::vector<std::string> parse_string_list(const json& list, std::string_view list_name) {
  if (!list.is_array() || !std::ranges::all_of(list, &json::is_string)) {
    throw Error(fmt::format("the {} are not a list of strings", list_name));
  }
  return list;
}

TextRecord parse_text_record(const json& row, std::size_t line) {
  if (!row.is_object()) throw Error("not a JSON object");
  const auto* id = find_member(row, {"id"});
  TextRecord entry{line};
  if (id != nullptr) entry.id = id->is_string() ? id->get<std::string>() : id->dump();
  const auto* text = find_member(row, {"text", "description", "sentence"});
  const auto* tokens = find_member(row, {"tokens", "words"});
  const auto* tags = find_member(row, {"tags", "ner_tags", "labels"});
  if (tokens != nullptr && (tags != nullptr || text == nullptr)) {
    for (const auto& word : parse_string_list(*tokens, "tokens")) entry.add_word(word);
    if (tags == nullptr) return entry;
    for (const auto& tag : parse_string_list(*tags, "tags"))
      entry.tags.push_back(normalize_tag(tag));
    if (entry.tags.size() == entry.words.size()) return entry;
    throw Error(format_count(entry.tags.size(), "tag") + " for " +
                format_count(entry.words.size(), "token"));
  }
  if (text == nullptr || !text->is_string()) throw Error("has neither `text` nor `tokens`");
  entry.text = *text;
  entry.words = split_words(entry.text);
  if (const auto* spans = find_member(row, {"spans", "entities", "labels", "label"}))
    tag_spans(*spans, entry);
  return entry;
}

}  // namespace

std::vector<TextRecord> parse_text_json_lines(std::string_view text,
                                              const std::filesystem::path& file) {
  formats::reject_json_array(text, file);
  std::vector<TextRecord> entries;
  formats::for_each_line(text, [&](std::string_view line, std::size_t number) {
    if (!formats::is_data_line(line)) return;
    entries.push_back(formats::with_line_context(
        file, number, [&] { return parse_text_record(formats::parse_json(line), number); }));
  });
  return entries;
}

}  // namespace vulnlore::tagger
