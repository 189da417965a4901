#include "advisory/extract/tokens.hpp"

#include <algorithm>

#include "advisory/extract/numbers.hpp"
#include "advisory/version/range.hpp"
#include "base/text.hpp"

namespace vulnlore::extract {
namespace {

bool is_bound(Symbol symbol) {
  return symbol == Symbol::before || symbol == Symbol::through || symbol == Symbol::from;
}

bool is_date(std::string_view word) {
  return word.size() == 10 && word.starts_with("20") && word[4] == '-' && word[7] == '-';
}

bool may_be_version(const Document& document, std::size_t word_index, Symbol previous) {
  const auto text = document.get_word(word_index);
  if (!has_digit(text)) return false;
  const float probability = document.words[word_index].probabilities.get_version_probability();
  if (is_never_version(document, word_index)) return false;
  if (is_rarely_version(document, word_index)) return probability > 0.95F;
  if (probability > 0.3F || is_dotted_version(text)) return true;
  if (is_version_keyword(document.get_word(word_index - 1)) ||
      (is_bound(previous) && is_date(text)))
    return true;
  const bool numbered = is_digit(text.front()) || is_digit(text[1 % text.size()]);
  const bool continues_list = previous == Symbol::separator || previous == Symbol::to;
  return (is_bound(previous) && (numbered || version::is_commit_id(text)) && probability > 0.02F) ||
         (text.front() == 'v' && numbered) || (continues_list && probability > 0.1F);
}

/// Whether the word at `word_index` is "LTS" or a suffix code such as "UPD882911" or "B04".
bool is_version_suffix(const Document& document, std::size_t word_index) {
  constexpr std::size_t max_letter_count = 4;
  const auto text = document.get_text({word_index, word_index + 1});
  const auto digit = text.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ");
  if (digit == std::string_view::npos) return is_one_of(text, "LTS ELTS");
  return digit > 0 && digit <= max_letter_count && text.substr(0, digit) != "V" &&
         text.size() > 2 && std::ranges::all_of(text.substr(digit), is_digit);
}

/// Whether a month or an acronym at `word_index` starts a version: "May 2023", "SMR Jul-2024".
bool is_version_label(const Document& document, std::size_t word_index) {
  constexpr std::size_t max_acronym_length = 4;
  const auto text = document.get_text({word_index, word_index + 1});
  const auto next = document.get_word(word_index + 1);
  const bool is_acronym =
      text.size() > 1 && text.size() <= max_acronym_length && std::ranges::all_of(text, is_upper);
  return (is_acronym || is_month(document.get_word(word_index))) && next.contains("20") &&
         next.size() >= 4 && !next.contains('.') &&
         match_cue(document, word_index).symbol == Symbol::other;
}

/// Returns how many words at `word_index` continue the version: a qualifier, or tagged words.
std::size_t count_continuation_words(const Document& document, std::size_t word_index) {
  const auto is_tagged_version = [&](std::size_t index) {
    return document.words[index].probabilities.get_version_probability() > probability_threshold;
  };
  if (const auto word_count = count_qualifier_words(document, word_index)) {
    // Curators disagree on whether a build number is part of the version, so the tagger decides.
    return document.get_word(word_index) != "build" || is_tagged_version(word_index + 1)
               ? word_count
               : 0;
  }
  const auto next = document.get_word(word_index + 1);
  if (document.get_word(word_index) == "release" && next.size() == 1 && is_digit(next.front()))
    return 2;
  if (is_version_suffix(document, word_index)) return 1;
  return match_cue(document, word_index).symbol == Symbol::other && is_tagged_version(word_index)
             ? 1
             : 0;
}

std::size_t find_version_end(const Document& document, std::size_t word_index, std::size_t limit) {
  constexpr std::size_t max_word_count = 7;
  auto end = word_index + 1;
  while (end < std::min(limit, word_index + max_word_count) && !document.words[end].starts_line) {
    const auto word_count = count_continuation_words(document, end);
    if (word_count == 0) break;
    end += word_count;
  }
  return end;
}

Token read_token(const Document& document, std::size_t word_index, std::size_t limit,
                 Symbol previous) {
  const auto qualifier = is_bound(previous) || previous == Symbol::to
                             ? count_qualifier_words(document, word_index)
                             : 0;
  if (qualifier > 1 && !is_version_keyword(document.get_word(word_index))) {
    const auto last = word_index + qualifier - 1;
    return {Symbol::version,
            {word_index, find_version_end(document, last, limit)},
            document.words[last].probabilities,
            true};
  }
  if ((previous == Symbol::before || previous == Symbol::through) && word_index + 1 < limit &&
      is_version_label(document, word_index)) {
    return {Symbol::version,
            {word_index, find_version_end(document, word_index + 1, limit)},
            document.words[word_index + 1].probabilities};
  }
  if (may_be_version(document, word_index, previous)) {
    return {Symbol::version,
            {word_index, find_version_end(document, word_index, limit)},
            document.words[word_index].probabilities};
  }
  const auto cue = match_cue(document, word_index);
  return {cue.symbol, {word_index, std::min(limit, word_index + cue.word_count)}};
}

/// Whether `inside` has no range information, like "(Linux)" but unlike "(fixed in 2.1)".
/// A parenthesized version directly after another version is its build number or alias.
bool is_irrelevant_parenthetical(std::span<const Token> inside, bool follows_version) {
  const auto has_symbol = [&](Symbol symbol) {
    return std::ranges::count(inside, symbol, &Token::symbol) > 0;
  };
  const auto is_tagged_version = [](const Token& token) {
    return token.probabilities.get_version_probability() > probability_threshold;
  };
  if (!follows_version && std::ranges::any_of(inside, is_tagged_version)) return false;
  if (has_symbol(Symbol::version)) {
    return !has_symbol(Symbol::fix) && !has_symbol(Symbol::affected) &&
           !has_symbol(Symbol::before) && !has_symbol(Symbol::through) &&
           !has_symbol(Symbol::except) && !has_symbol(Symbol::excluding);
  }
  return has_symbol(Symbol::other) || has_symbol(Symbol::product);
}

void remove_irrelevant_parenthetical(std::vector<Token>& tokens, const Document& document) {
  constexpr std::size_t max_parenthetical_tokens = 24;
  for (std::size_t length = 2; length <= std::min(tokens.size(), max_parenthetical_tokens);
       ++length) {
    const auto inside = std::span(tokens).last(length);
    if (document.get_text(inside.front().words) != "(") continue;
    // "(,2.0)" and "(1.0,)" are Maven intervals.
    if (document.get_text(inside[1].words) == "," ||
        document.get_text(inside[length - 2].words) == ",")
      return;
    const auto open_index = tokens.size() - length;
    if (is_irrelevant_parenthetical(
            inside, open_index > 0 && tokens[open_index - 1].symbol == Symbol::version))
      tokens.resize(open_index);
    return;
  }
}

}  // namespace

Tokens tokenize_document(const Document& document, std::span<const NameMention> names) {
  std::vector<Token> tokens;
  auto previous = Symbol::other;
  std::size_t sentence = 0;
  for (std::size_t word_index = 0; word_index < document.words.size();) {
    if (document.words[word_index].sentence != sentence)
      tokens.push_back({Symbol::sentence_end, {word_index - 1, word_index}});
    sentence = document.words[word_index].sentence;
    while (!names.empty() && names.front().words.begin < word_index) names = names.subspan(1);
    const auto next_name = names.empty() ? document.words.size() : names.front().words.begin;
    if (word_index == next_name) {
      tokens.push_back({names.front().kind == Tag::product ? Symbol::product : Symbol::filler,
                        names.front().words});
    } else {
      tokens.push_back(read_token(document, word_index, next_name, previous));
    }
    if (tokens.back().symbol != Symbol::filler) previous = tokens.back().symbol;
    word_index = tokens.back().words.end;
    if (document.get_text(tokens.back().words) == ")")
      remove_irrelevant_parenthetical(tokens, document);
  }
  return {document, std::move(tokens)};
}

}  // namespace vulnlore::extract
