#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "base/error.hpp"
#include "base/formats/csv.hpp"
#include "base/formats/text_input.hpp"
#include "base/text.hpp"
#include "ml/tagger/text_records.hpp"

namespace vulnlore::tagger {
namespace {

using Fields = std::vector<std::string_view>;

bool is_header(const Fields& fields) {
  const auto is_word_column = [](std::string_view field) {
    return to_lower(field) == "word" || to_lower(field) == "token";
  };
  const auto last = to_lower(fields.back());
  return std::ranges::any_of(fields, is_word_column) &&
         (last == "tag" || last == "label" || last == "ner");
}

struct ConllColumns {
  /// The most frequent field count per line.
  std::size_t width = 0;
  /// The index of the word column; 1 if the first column contains token numbers.
  std::size_t word = 0;
};

bool is_number(std::string_view field) { return std::ranges::all_of(field, is_digit); }

ConllColumns detect_columns(std::string_view text) {
  constexpr std::size_t sample_line_count = 1000;
  std::map<std::size_t, std::size_t> counts;
  std::map<std::size_t, std::size_t> numbered_counts;
  std::size_t line_count = 0;
  formats::for_each_line(text, [&](std::string_view line, std::size_t /*number*/) {
    if (line_count == sample_line_count || trim_whitespace(line).empty()) return;
    const auto fields = split_fields(line);
    ++line_count;
    if (is_header(fields) || formats::is_code_fence(line)) return;
    ++counts[fields.size()];
    if (is_number(fields.front())) ++numbered_counts[fields.size()];
  });
  std::pair<std::size_t, std::size_t> best;
  for (const auto [width, count] : counts) best = std::max(best, {count, width});
  const auto [count, width] = best;
  return {width, width > 2 && count > 1 && numbered_counts[width] == count ? 1U : 0U};
}

/// Spreadsheets that export TSV quote words that contain a comma or a quote.
std::string unquote_word(std::string_view word, std::string_view line) {
  const bool is_quoted = word.size() > 2 && word.starts_with('"') && word.ends_with('"') &&
                         word.find_first_of(",\"", 1) < word.size() - 1 && line.contains('\t');
  if (!is_quoted) return std::string(word);
  formats::CsvRecord record;
  formats::CsvReader(word, '\t').read_record(record);
  return record.fields.front();
}

}  // namespace

std::vector<TextRecord> parse_conll(std::string_view text, const std::filesystem::path& file) {
  const auto [width, word] = detect_columns(text);
  std::vector<TextRecord> entries;
  bool in_sentence = false;
  formats::for_each_line(text, [&](std::string_view line, std::size_t number) {
    const auto fields = split_fields(line);
    if (fields.empty() || fields.front() == "-DOCSTART-" ||
        (width > 1 && formats::is_code_fence(line))) {
      in_sentence = false;
      return;
    }
    // "#" can also be a word, in which case the line has the normal field count.
    const bool is_comment = !in_sentence && fields.front() == "#" && fields.size() > width;
    if (is_comment || (entries.empty() && is_header(fields))) return;
    if (fields.size() != width) {
      throw Error(
          file, number,
          fmt::format("{} where the other lines have {}: write one word and its tag per line",
                      format_count(fields.size(), "field"), width));
    }
    if (!std::exchange(in_sentence, true)) entries.push_back({number});
    entries.back().add_word(unquote_word(fields[word], line));
    if (width > 1) entries.back().tags.push_back(normalize_tag(fields.back()));
  });
  return entries;
}

}  // namespace vulnlore::tagger
