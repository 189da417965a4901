#include "advisory/extract/name_rules.hpp"

#include <algorithm>
#include <set>
#include <span>

#include "advisory/extract/cues.hpp"
#include "advisory/extract/name_shape.hpp"
#include "advisory/extract/numbers.hpp"
#include "base/text.hpp"

namespace vulnlore::extract {
namespace {

/// Retags "owner/name" as a vendor and a product, and "Mail::Parser" as one product.
void join_compounds(const Document& document, std::vector<Tag>& tags) {
  for (std::size_t i = 1; i + 1 < tags.size(); ++i) {
    const bool is_named = tags[i + 1] == Tag::product ||
                          (tags[i - 1] != Tag::outside && document.get_word(i) == "/" &&
                           document.get_word(i + 2) != "/");
    if (!is_named || !document.is_attached(i) || !document.is_attached(i + 1) ||
        document.words[i + 1].is_punctuation)
      continue;
    if (i > 1 && document.get_word(i - 1) == ":" && document.get_word(i) == ":")
      tags[i - 2] = tags[i - 1] = tags[i] = Tag::product;
    const bool starts_name =
        i == 1 || (tags[i - 2] == Tag::outside && document.get_word(i - 2) != "/");
    if (document.get_word(i) == "/" && starts_name &&
        is_lower(document.get_text({i - 1, i}).front()) && !document.words[i - 1].is_punctuation) {
      tags[i - 1] = Tag::vendor;
      tags[i] = Tag::outside;
      tags[i + 1] = Tag::product;
    }
  }
}

/// Retags a vendor span that directly precedes versions as a product.
void retag_vendors_before_versions(const Document& document, std::vector<Tag>& tags) {
  const auto adjacency = compute_version_adjacency(document);
  for (std::size_t end = 1; end < tags.size(); ++end) {
    if (tags[end - 1] != Tag::vendor || adjacency[end - 1] != 1 || tags[end] != Tag::outside ||
        adjacency[end] == 1 || continues_name(document, end))
      continue;
    auto begin = end - 1;
    while (begin > 1 && tags[begin - 1] == Tag::vendor && tags[begin - 2] == Tag::vendor) --begin;
    std::fill(tags.begin() + begin, tags.begin() + end, Tag::product);
  }
}

/// Whether `word_index` is a 3- or 4-digit number that is not a year, list item or bound.
bool is_model_number(const Document& document, std::size_t word_index) {
  const auto word = document.get_word(word_index);
  const bool is_year = word.size() == 4 && (word.starts_with("19") || word.starts_with("20"));
  if (word.size() < 3 || word.size() > 4 || is_year || !std::ranges::all_of(word, is_digit))
    return false;
  auto next = word_index + 1;
  while (next < word_index + 3 && is_one_of(document.get_word(next), ", and or (")) ++next;
  const auto symbol = match_cue(document, next).symbol;
  if (next == word_index + 1) return symbol != Symbol::to;
  return symbol != Symbol::before && symbol != Symbol::after && !has_digit(document.get_word(next));
}

/// Extends a product tag over a model number ("Gateway 4100") unless the name also occurs alone.
void absorb_model_numbers(const Document& document, std::vector<Tag>& tags) {
  std::set<std::string_view> complete_names;
  std::vector<std::size_t> numbers;
  for (std::size_t i = 0; i < tags.size(); ++i) {
    auto next = i + 1;
    if (tags[i] != Tag::product || (next < tags.size() && tags[next] == Tag::product)) continue;
    if (is_one_of(document.get_word(next), "® ™")) ++next;
    if (is_model_number(document, next) && !document.words[next].starts_line) {
      numbers.push_back(i);
    } else {
      complete_names.insert(document.get_word(i));
    }
  }
  for (const auto i : numbers) {
    if (complete_names.contains(document.get_word(i))) continue;
    tags[i + 1] = Tag::product;
    if (!has_digit(document.get_word(i + 1))) tags[i + 2] = Tag::product;
  }
}

/// Tags each model in "KX-200/KX-210" or "DNS-120, DNR-202L" as a separate product.
void separate_listed_models(const Document& document, std::vector<Tag>& tags) {
  for (std::size_t i = 0; i + 2 < tags.size(); ++i) {
    if (tags[i] != Tag::product || !is_model_name(document, i)) continue;
    auto next = i + 1;
    while (next < i + 3 && is_one_of(document.get_word(next), ", and /")) ++next;
    if (next == i + 1 || !is_model_name(document, next)) continue;
    std::fill(tags.begin() + i + 1, tags.begin() + next, Tag::outside);
    tags[next] = Tag::product;
  }
}

/// Tags NAME as a product in "is part of NAME" and "belongs to NAME".
void tag_enclosing_products(const Document& document, std::vector<Tag>& tags) {
  for (std::size_t i = 3; i < tags.size(); ++i) {
    const bool follows_phrase =
        (document.get_word(i - 2) == "part" && document.get_word(i - 1) == "of" &&
         is_one_of(document.get_word(i - 3), "is are")) ||
        (is_one_of(document.get_word(i - 2), "belongs belong") && document.get_word(i - 1) == "to");
    const auto next = document.get_word(i + 1);
    const bool precedes_clause = next == "," && document.get_word(i + 2) == "which";
    const bool precedes_version =
        is_dotted_version(next) || match_cue(document, i + 1).symbol == Symbol::before;
    if (follows_phrase && (precedes_clause || precedes_version) &&
        !document.words[i].is_punctuation && match_cue(document, i).symbol == Symbol::other &&
        !is_dotted_version(document.get_word(i))) {
      tags[i] = Tag::product;
    }
  }
}

/// In a list with one product per line, retags a vendor line as a product if its first word
/// equals the first word of the product on the next line.
void retag_product_lines(const Document& document, std::vector<Tag>& tags) {
  auto next_line = tags.size();
  for (auto i = tags.size(); i-- > 0;) {
    if (!starts_list_line(document, i)) continue;
    const auto line = std::span(tags).subspan(i, next_line - i);
    const bool is_next_product = next_line + 1 < tags.size() && tags[next_line + 1] == Tag::product;
    if (is_next_product && line.size() > 1 && !std::ranges::contains(line, Tag::outside) &&
        document.get_word(i) == document.get_word(next_line)) {
      line.front() = tags[next_line];
      std::ranges::fill(line.subspan(1), Tag::product);
    }
    next_line = i;
  }
}

}  // namespace

void apply_name_rules(const Document& document, std::vector<Tag>& tags) {
  join_compounds(document, tags);
  retag_vendors_before_versions(document, tags);
  absorb_model_numbers(document, tags);
  separate_listed_models(document, tags);
  tag_enclosing_products(document, tags);
  retag_product_lines(document, tags);
}

bool starts_list_line(const Document& document, std::size_t word_index) {
  // A previous line above this length is assumed to be wrapped, possibly within a name.
  constexpr std::size_t max_line_bytes = 55;
  const auto& word = document.words[word_index];
  if (word_index == 0 || !word.starts_line) return word_index == 0;
  const auto& previous = document.words[word_index - 1];
  if (previous.sentence != word.sentence) return true;
  for (auto i = word_index - 1;
       previous.bytes.end - document.words[i].bytes.begin <= max_line_bytes; --i) {
    if (i == 0 || document.words[i].starts_line) return true;
  }
  return false;
}

bool is_component_name(const Document& document, Span name) {
  constexpr std::string_view nouns =
      "driver drivers service module component function method class handler parameter endpoint "
      "subsystem";
  auto next = name.end;
  const bool has_noun =
      is_one_of(document.get_word(next - 1), nouns) || is_one_of(document.get_word(next), nouns);
  if (has_noun && std::ranges::none_of(document.get_text(name), is_upper)) return true;
  if (is_one_of(document.get_word(next), nouns)) ++next;
  return document.get_word(next) == "," && document.get_word(next + 1) == "there" &&
         document.get_word(next + 4) == "possible";
}

}  // namespace vulnlore::extract
