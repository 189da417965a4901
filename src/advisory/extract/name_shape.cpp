#include "advisory/extract/name_shape.hpp"

#include <algorithm>

#include "advisory/extract/cues.hpp"
#include "advisory/extract/names.hpp"
#include "base/text.hpp"

namespace vulnlore::extract {
namespace {

constexpr std::size_t max_lookback_words = 40;

bool is_version(const Document& document, std::size_t word_index) {
  return has_digit(document.get_word(word_index)) &&
         document.words[word_index].probabilities.get_version_probability() > 0.5F;
}

bool is_capitalized_name(const Document& document, std::size_t word_index) {
  if (word_index >= document.words.size()) return false;
  return std::ranges::any_of(document.get_text({word_index, word_index + 1}), is_upper) &&
         !is_version(document, word_index) && !is_dotted_version(document.get_word(word_index)) &&
         !is_generic_word(document.get_word(word_index)) &&
         match_cue(document, word_index).symbol == Symbol::other &&
         !is_one_of(document.get_word(word_index), "in on for when if this");
}

/// Returns the nearest index at or before `word_index` that is not a trademark symbol.
std::size_t skip_trademarks_backward(const Document& document, std::size_t word_index) {
  for (std::size_t n = 0; n < max_lookback_words && is_trademark(document, word_index); ++n)
    --word_index;
  return word_index;
}

/// Whether the word at `word_index` can precede a version: "before", "versions", "affecting".
bool leads_to_version(const Document& document, std::size_t word_index) {
  if (word_index >= document.words.size() || document.get_word(word_index) == "." ||
      is_one_of(document.get_word(word_index), "and or ;"))
    return false;
  const auto symbol = match_cue(document, word_index).symbol;
  return is_generic_word(document.get_word(word_index)) ||
         is_one_of(document.get_word(word_index), "up than , n /") ||
         is_one_of(document.get_word(word_index), "affecting in") || symbol == Symbol::filler ||
         (symbol >= Symbol::before && symbol <= Symbol::all);
}

}  // namespace

bool is_trademark(const Document& document, std::size_t word_index) {
  const auto is_trademark_letters = [&](std::size_t index) {
    return is_one_of(document.get_word(index), "r tm") && document.get_word(index - 1) == "(" &&
           document.get_word(index + 1) == ")";
  };
  return is_one_of(document.get_word(word_index), "® ™") || is_trademark_letters(word_index - 1) ||
         is_trademark_letters(word_index) || is_trademark_letters(word_index + 1);
}

bool is_platform(const Document& document, std::size_t word_index) {
  return is_one_of(document.get_word(word_index - 1), "on for") &&
         is_one_of(document.get_word(word_index),
                   "windows linux macos mac android ios unix wordpress");
}

bool continues_name(const Document& document, std::size_t word_index) {
  auto next = word_index;
  while (next - word_index < max_lookback_words && is_trademark(document, next)) ++next;
  return is_capitalized_name(document, skip_trademarks_backward(document, word_index - 1)) &&
         is_capitalized_name(document, next) && !document.words[next].starts_line;
}

std::vector<Span> split_name_list(const Document& document, Span run) {
  std::vector<Span> items = {{run.begin, run.begin}};
  for (auto word_index = run.begin; word_index < run.end; ++word_index) {
    if (is_one_of(document.get_word(word_index), "- – — : & for with")) return {run};
    if (!is_one_of(document.get_word(word_index), ", and")) {
      items.back().end = word_index + 1;
    } else if (items.back().begin == items.back().end) {
      items.back() = {word_index + 1, word_index + 1};
    } else {
      items.push_back({word_index + 1, word_index + 1});
    }
  }
  const bool has_common_first_word =
      document.get_word(items.front().begin) == document.get_word(items.back().begin);
  return items.size() > 2 || has_common_first_word ? items : std::vector{run};
}

std::vector<int> compute_version_adjacency(const Document& document) {
  std::vector<int> adjacency(document.words.size());
  for (std::size_t version_index = 0; version_index < adjacency.size(); ++version_index) {
    if (!is_version(document, version_index)) continue;
    const auto is_near = [&](std::size_t index) {
      return version_index - index < max_lookback_words;
    };
    auto index = version_index - 1;
    while (is_near(index) && leads_to_version(document, index) && !is_trademark(document, index))
      --index;
    const auto end = index + 1;
    if (is_platform(document, index)) index -= 2;
    index = skip_trademarks_backward(document, index);
    // The first word of a sentence is always capitalized, so its case is no evidence.
    const auto is_name_word = [&](std::size_t word_index) {
      return is_capitalized_name(document, word_index) &&
             (word_index == 0 ||
              document.words[word_index - 1].sentence == document.words[word_index].sentence);
    };
    if (!is_name_word(index)) continue;
    std::fill(adjacency.begin() + end, adjacency.begin() + version_index, -1);
    for (; is_near(index) && is_name_word(index);
         index = skip_trademarks_backward(document, index - 1)) {
      adjacency[index] = 1;
      while (is_one_of(document.get_word(index - 1), ", and")) --index;
    }
  }
  return adjacency;
}

}  // namespace vulnlore::extract
