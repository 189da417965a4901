#include "advisory/extract/numbers.hpp"

#include <algorithm>

#include "advisory/extract/cues.hpp"
#include "advisory/version/range.hpp"
#include "base/text.hpp"

namespace vulnlore::extract {
namespace {

bool is_integer(std::string_view word) { return std::ranges::all_of(word, is_digit); }

/// Whether `word` is a kernel log timestamp (seconds.microseconds).
bool is_log_time(std::string_view word) {
  const auto parts = split_text(word, '.');
  return parts.size() == 2 && parts[1].size() == 6 && is_integer(parts[0]) && is_integer(parts[1]);
}

bool is_day_or_year(const Document& document, std::size_t word_index) {
  const auto word = document.get_word(word_index);
  const auto is_certain_month = [&](std::size_t index) {
    return is_month(document.get_word(index)) && document.get_word(index) != "may";
  };
  const bool is_ordinal =
      is_one_of(word.substr(word.find_last_of("0123456789") + 1), "st nd rd th");
  return word.size() <= 4 && (is_integer(word) || is_ordinal) &&
         (is_certain_month(word_index - 1) || is_certain_month(word_index + 1));
}

/// Whether the word at `word_index` is an id or address: "CVE-2024-1234", "ID: 204173", "0x4c".
bool is_identifier(const Document& document, std::size_t word_index) {
  const auto word = document.get_word(word_index);
  if (word.starts_with("0x") || word.contains("+0x") ||
      is_one_of(word.substr(0, word.find('-')), "cve cwe ghsa capec zdi")) {
    return true;
  }
  if (is_dotted_version(word)) return false;
  auto label = word_index - 1;
  while (word_index - label < 3 && is_one_of(document.get_word(label), ": # (")) --label;
  return is_one_of(document.get_word(label),
                   "id ids bug issue ticket pr port ports line lines offset pid uid");
}

/// Whether the integer at `word_index` is a quantity: "a height of 0", "4096 bytes".
bool is_quantity(const Document& document, std::size_t word_index) {
  if (!is_integer(document.get_word(word_index))) return false;
  const auto before_of = document.get_word(word_index - 2);
  return (document.get_word(word_index - 1) == "of" && !is_version_keyword(before_of) &&
          before_of != "as") ||
         is_one_of(document.get_word(word_index + 1),
                   "byte bytes bit bits characters seconds minutes hours days times kb mb gb %");
}

/// Whether the word at `word_index` is in a URL, CPE name or module path ("/v2"). False for a
/// commit hash, which can be a bound even in a URL.
bool is_in_path(const Document& document, std::size_t word_index) {
  constexpr std::size_t max_path_words = 40;
  if (version::is_commit_id(document.get_word(word_index))) return false;
  if (document.is_attached(word_index) && document.get_word(word_index - 1) == "/" &&
      !is_dotted_version(document.get_word(word_index)) && document.is_attached(word_index - 1) &&
      !has_digit(document.get_word(word_index - 2))) {
    return true;
  }
  for (auto i = word_index; word_index - i < max_path_words && document.is_attached(i); --i) {
    if (document.get_word(i) == ":" && is_one_of(document.get_word(i - 1), "http https cpe")) {
      return true;
    }
  }
  return false;
}

}  // namespace

bool is_never_version(const Document& document, std::size_t word_index) {
  return document.get_word(word_index - 2) == "hardware" ||
         is_log_time(document.get_word(word_index)) || is_day_or_year(document, word_index) ||
         is_identifier(document, word_index) || is_quantity(document, word_index) ||
         is_in_path(document, word_index);
}

bool is_rarely_version(const Document& document, std::size_t word_index) {
  constexpr std::string_view keywords =
      "cvss cvssv3 score section rfc tls ssl http oauth port chapter license";
  const auto word = document.get_word(word_index);
  const auto previous = document.get_word(word_index - 1);
  // A number attached to a colon is a line number, as in "conv.c:115".
  if (word_index > 1 && previous == ":" && document.is_attached(word_index) &&
      !is_dotted_version(word)) {
    return true;
  }
  const auto keyword_distance = is_one_of(previous, ": / of v version") ? 2U : 1U;
  return is_one_of(document.get_word(word_index - keyword_distance), keywords) ||
         word.starts_with("cvss") || is_one_of(word, "127.0.0.1 0.0.0.0");
}

bool is_model_name(const Document& document, std::size_t word_index) {
  const auto word = document.get_word(word_index);
  if (word.size() < 4 || !has_digit(word) || word.contains('.')) return false;
  const auto text = document.get_text({word_index, word_index + 1});
  return is_upper(text[0]) && (word[0] != 'v' || !is_digit(word[1])) &&
         !is_identifier(document, word_index);
}

bool is_month(std::string_view lower) {
  return is_one_of(lower,
                   "january february march april may june july august september october november "
                   "december");
}

}  // namespace vulnlore::extract
