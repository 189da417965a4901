#include "advisory/commit_index/terms.hpp"

#include <algorithm>

#include "base/hash.hpp"
#include "base/stemming.hpp"
#include "base/text.hpp"
#include "base/words.hpp"

namespace vulnlore::commit_index {
namespace {

constexpr std::size_t max_name_bytes = 96;

constexpr bool is_alphanumeric(char c) { return is_letter(c) || is_digit(c); }

Term hash_lowercase(std::string_view text, std::uint64_t kind) {
  std::array<char, max_name_bytes> lower;  // NOLINT: only the initialized prefix is read
  const auto end = std::ranges::transform(text.substr(0, lower.size()), lower.begin(), [](char c) {
                     return to_lower(c);
                   }).out;
  return clear_field(hash_bytes({lower.begin(), end}, kind));
}

void for_each_run(std::string_view text, auto is_member, const auto& visit) {
  for (auto position = text.begin(); position != text.end();) {
    const auto begin = std::find_if(position, text.end(), is_member);
    position = std::find_if_not(begin, text.end(), is_member);
    if (begin != position) visit(std::string_view(begin, position));
  }
}

}  // namespace

Term make_word_term(std::string_view word) {
  constexpr std::size_t max_stem_length = 6;
  return hash_lowercase(remove_inflection(word).substr(0, max_stem_length), 0);
}

Term make_pair_term(Term first, Term second) {
  const std::array both = {first, second};
  return clear_field(hash_bytes({reinterpret_cast<const char*>(both.data()), sizeof both}));
}

Term make_name_term(std::string_view name) { return hash_lowercase(name, 1); }

void for_each_identifier(std::string_view text, const TextVisitor& visit) {
  for_each_run(text, [](char c) { return is_alphanumeric(c) || c == '_'; }, visit);
}

bool is_compound(std::string_view identifier) {
  if (identifier.size() < 4 || is_digit(identifier.front())) return false;
  std::size_t word_count = 0;
  for_each_word(identifier, [&](std::string_view) { ++word_count; });
  return word_count > 1 || identifier.find_first_of("_0123456789") != std::string_view::npos;
}

void for_each_id(std::string_view text, const TextVisitor& visit) {
  const auto is_member = [](char c) { return is_alphanumeric(c) || c == '-'; };
  for_each_run(text, is_member, [&](std::string_view run) {
    const auto parts = split_text(run, '-');
    const auto is_number = [&](std::size_t i) {
      return i < parts.size() && !parts[i].empty() && std::ranges::all_of(parts[i], is_digit);
    };
    // Branch names surround an id with words: "fix-CVE-2020-1234-again".
    for (std::size_t i = 0; i + 1 < parts.size(); ++i) {
      auto last = i;
      while (is_number(last + 1)) ++last;
      if (parts[i] == "GHSA") last = std::min(i + 3, parts.size() - 1);
      if (last > i && parts[i].size() > 1 && is_letter(parts[i].front())) {
        visit({parts[i].begin(), parts[last].end()});
      }
      i = last;
    }
  });
}

void for_each_version(std::string_view text, const TextVisitor& visit) {
  const auto is_member = [](char c) { return is_digit(c) || c == '.' || c == '-'; };
  for_each_run(text, is_member, [&](std::string_view run) {
    while (!run.empty() && !is_digit(run.front())) run.remove_prefix(1);
    while (!run.empty() && !is_digit(run.back())) run.remove_suffix(1);
    if (run.contains('.')) visit(run);
  });
}

void add_terms(std::string_view text, CommitField field, std::vector<Term>& terms) {
  for_each_identifier(text, [&](std::string_view identifier) {
    if (is_compound(identifier)) terms.push_back(set_field(make_name_term(identifier), field));
    for_each_word(identifier, [&](std::string_view word) {
      if (word.size() > 1) terms.push_back(set_field(make_word_term(word), field));
    });
  });
}

}  // namespace vulnlore::commit_index
