#include "advisory/extract/names.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "advisory/extract/name_rules.hpp"
#include "advisory/extract/name_shape.hpp"
#include "advisory/version/range.hpp"
#include "base/text.hpp"

namespace vulnlore::extract {
namespace {

constexpr std::array states = {Tag::outside, Tag::vendor, Tag::product};

/// The smoothed log probability of `state`. Smoothing bounds the effect of an overconfident tag.
float compute_emission_score(const Word& word, Tag state) {
  constexpr float smoothing = 0.1F;
  if (state != Tag::outside) return std::log(word.probabilities[state] + smoothing);
  return std::log(word.probabilities[Tag::outside] + word.probabilities.get_version_probability() +
                  smoothing);
}

/// Viterbi decoding with a transition penalty, so that one uncertain word does not split a name.
std::vector<Tag> decode_states(const Document& document) {
  constexpr float vendor_product_penalty = 0.5F;
  constexpr float boundary_penalty = 0.8F;
  constexpr float split_penalty = 4;
  constexpr float adjacency_bonus = 1.5F;
  const auto adjacency = compute_version_adjacency(document);
  std::vector<std::array<std::size_t, states.size()>> backpointers(document.words.size());
  std::array<float, states.size()> best{};
  for (std::size_t i = 0; i < document.words.size(); ++i) {
    const auto previous_scores = best;
    const float penalty = continues_name(document, i) ? split_penalty : boundary_penalty;
    for (std::size_t next = 0; next < states.size(); ++next) {
      auto scores = previous_scores;
      for (std::size_t last = 0; last < states.size(); ++last) {
        const bool vendor_then_product =
            states[last] == Tag::vendor && states[next] == Tag::product;
        if (last != next) scores[last] -= vendor_then_product ? vendor_product_penalty : penalty;
      }
      backpointers[i][next] = std::ranges::max_element(scores) - scores.begin();
      best[next] = scores[backpointers[i][next]];
      if (is_trademark(document, i)) continue;
      best[next] += compute_emission_score(document.words[i], states[next]);
      if (states[next] != Tag::outside) best[next] += adjacency_bonus * adjacency[i];
    }
  }
  std::vector<Tag> path(document.words.size());
  std::size_t state = std::ranges::max_element(best) - best.begin();
  for (auto i = path.size(); i-- > 0; state = backpointers[i][state]) path[i] = states[state];
  return path;
}

/// Trims punctuation and stop words from `span`, and balances its parentheses.
Span trim_name(const Document& document, Span span) {
  const auto is_trimmable = [&](std::size_t word_index) {
    return is_trademark(document, word_index) ||
           (document.words[word_index].is_punctuation &&
            !is_one_of(document.get_word(word_index), "( ) + # ! @")) ||
           is_one_of(document.get_word(word_index),
                     "the and or for of in on to all version versions commit package") ||
           (document.get_word(word_index) == "products" &&
            document.get_word(word_index - 1) == "affected") ||
           version::is_commit_id(document.get_word(word_index));
  };
  // "Forms on Linux" and "Forms for WordPress plugin" name a platform. In "Forms for Mac" and in
  // "Forms for WordPress plugin for WordPress", the first "for" is part of the name.
  const bool names_plugin_platform = document.get_word(span.end - 1) == "wordpress" &&
                                     is_one_of(document.get_word(span.end), "plugin theme") &&
                                     document.get_word(span.end + 1) != "for";
  if (span.end - span.begin > 2 && is_platform(document, span.end - 1) &&
      (document.get_word(span.end - 2) == "on" || names_plugin_platform)) {
    span.end -= 2;
  }
  const auto count_character = [&](char c) {
    return std::ranges::count(document.get_text(span), c);
  };
  while (span.begin < span.end &&
         (is_trimmable(span.begin) || document.get_word(span.begin) == ")"))
    ++span.begin;
  if (span.begin < span.end && count_character('(') > count_character(')')) {
    if (document.get_word(span.begin) == "(") {
      ++span.begin;
    } else if (document.get_word(span.end) == ")") {
      ++span.end;
    } else {
      while (span.end > span.begin + 1 && count_character('(') > count_character(')')) --span.end;
    }
  }
  while (span.begin < span.end &&
         (is_trimmable(span.end - 1) ||
          (document.get_word(span.end - 1) == ")" && count_character('(') == 0))) {
    --span.end;
  }
  return span;
}

void add_name(std::vector<NameMention>& names, const Document& document, Tag kind, Span span) {
  constexpr std::size_t max_name_words = 40;
  if (span.end - span.begin > max_name_words) return;
  span = trim_name(document, span);
  if (span.begin == span.end || make_name_key(document.get_text(span)).empty()) return;
  // Skip a `span` that is the label of a tracker id, as in "X-Force ID: 1234".
  for (const auto last : {span.end - 1, span.end}) {
    if (document.get_word(last) == "id" && document.get_word(last + 1) == ":") return;
  }
  float probability = 1;
  for (auto i = span.begin; i < span.end; ++i) {
    // `apply_name_rules` adds model numbers to names, so their tag probability is ignored.
    const bool is_model_number =
        i > span.begin && std::ranges::all_of(document.get_word(i), is_digit);
    if (is_trademark(document, i) || is_model_number) continue;
    const auto& probabilities = document.words[i].probabilities;
    probability = std::min(probability, probabilities[Tag::vendor] + probabilities[Tag::product]);
  }
  for (const auto neighbor : {span.begin - 1, span.end}) {
    if (neighbor >= document.words.size() || is_generic_word(document.get_word(neighbor)) ||
        is_one_of(document.get_word(neighbor), ", and"))
      continue;
    probability *= 1 - document.words[neighbor].probabilities[kind];
  }
  names.push_back({kind, span, probability});
}

/// Fallback without a product: uses the most probable product words, or else the first vendor.
void add_most_probable_product(std::vector<NameMention>& names, const Document& document) {
  constexpr float min_probability = 0.1F;
  const auto get_probability = [&](std::size_t i) {
    return i < document.words.size() ? document.words[i].probabilities[Tag::product] : 0;
  };
  std::size_t peak = 0;
  for (std::size_t i = 0; i < document.words.size(); ++i)
    peak = get_probability(i) > get_probability(peak) ? i : peak;
  if (get_probability(peak) < min_probability) {
    if (!names.empty()) names.front() = {Tag::product, names.front().words, min_probability};
    return;
  }
  Span span{peak, peak + 1};
  while (get_probability(span.begin - 1) > get_probability(peak) / 2) --span.begin;
  while (get_probability(span.end) > get_probability(peak) / 2) ++span.end;
  std::erase_if(names, [&](const NameMention& name) {
    return name.words.begin < span.end && span.begin < name.words.end;
  });
  add_name(names, document, Tag::product, span);
  std::ranges::sort(names, {}, [](const NameMention& name) { return name.words.begin; });
}

/// Strips a leading vendor or trailing version from a name that also occurs without it.
void normalize_repeated_names(std::vector<NameMention>& names, const Document& document) {
  std::set<std::pair<Tag, std::string>> known;
  for (const auto& name : names)
    known.emplace(name.kind, make_name_key(document.get_text(name.words)));
  const auto is_known = [&](Tag kind, Span span) {
    return known.contains({kind, make_name_key(document.get_text(span))});
  };
  for (auto& [kind, words, probability] : names) {
    if (kind != Tag::product || words.end - words.begin < 2) continue;
    if (is_dotted_version(document.get_word(words.end - 1)) &&
        is_known(kind, {words.begin, words.end - 1})) {
      --words.end;
    } else if (is_known(Tag::vendor, {words.begin, words.begin + 1}) &&
               is_known(kind, {words.begin + 1, words.end})) {
      words = trim_name(document, {words.begin + 1, words.end});
    }
  }
  std::erase_if(names, [](const NameMention& name) { return name.words.begin == name.words.end; });
}

}  // namespace

std::vector<NameMention> find_names(const Document& document) {
  auto path = decode_states(document);
  apply_name_rules(document, path);
  std::vector<NameMention> names;
  for (std::size_t begin = 0, end = 1; begin < path.size(); begin = end++) {
    while (end < path.size() && path[end] == path[begin] && !starts_list_line(document, end)) ++end;
    if (path[begin] != Tag::outside) {
      for (const auto item : split_name_list(document, {begin, end}))
        add_name(names, document, path[begin], item);
    }
  }
  if (std::ranges::count(names, Tag::product, &NameMention::kind) == 0)
    add_most_probable_product(names, document);
  normalize_repeated_names(names, document);
  return names;
}

bool is_generic_word(std::string_view lower) {
  return is_one_of(lower,
                   "plugin theme firmware software product installer installers application app");
}

std::string make_word_key(const Document& document, std::size_t word_index) {
  if (document.words[word_index].is_punctuation || is_trademark(document, word_index)) return "";
  auto key = document.words[word_index].lower;
  std::erase_if(key, [](char c) {
    return static_cast<unsigned char>(c) < 0x80 && !is_letter(c) && !is_digit(c);
  });
  return key;
}

std::string make_name_key(std::string_view name) {
  std::string spaced(name);
  std::ranges::replace(spaced, '_', ' ');
  const auto document = parse_document(spaced);
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < document.words.size(); ++i) {
    const auto part = make_word_key(document, i);
    if (!part.empty() && (i > 0 || part != "the")) parts.push_back(part);
  }
  while (parts.size() > 1 && is_generic_word(parts.back())) {
    parts.pop_back();
    if (parts.size() > 1 && parts.back() == "wordpress") parts.pop_back();
  }
  std::string key;
  for (const auto& part : parts) key += part;
  return key;
}

bool is_same_product(std::string_view vendor, std::string_view product,
                     std::string_view other_vendor, std::string_view other_product) {
  const auto make_key_variants = [](std::string_view vendor_name, std::string_view name) {
    const auto vendor_key = make_name_key(vendor_name);
    const auto first_word = make_name_key(vendor_name.substr(0, vendor_name.find_first_of(" _")));
    const auto key = make_name_key(name);
    auto unprefixed_key = key;
    for (const auto& prefix : {vendor_key, first_word}) {
      if (unprefixed_key.size() > prefix.size() && unprefixed_key.starts_with(prefix))
        unprefixed_key.erase(0, prefix.size());
    }
    return std::array{key, unprefixed_key, vendor_key + unprefixed_key,
                      first_word + unprefixed_key};
  };
  const auto variants = make_key_variants(vendor, product);
  return !product.empty() && !other_product.empty() &&
         std::ranges::find_first_of(variants, make_key_variants(other_vendor, other_product)) !=
             variants.end();
}

}  // namespace vulnlore::extract
