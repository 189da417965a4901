#include "scan/branch/guards.hpp"

#include <algorithm>
#include <optional>

#include "base/text.hpp"
#include "base/words.hpp"
#include "source/diff/token_diff.hpp"

namespace vulnlore::branch {
namespace {

using Tokens = std::span<const ScopeToken>;

/// The search distance, in tokens, for a condition's keyword and for its exit.
constexpr std::size_t max_distance = 80;

bool is_or(const ScopeToken& token) { return token.text == "||" || token.text == "or"; }
bool is_and(const ScopeToken& token) { return token.text == "&&" || token.text == "and"; }

bool is_conditional(const ScopeToken& token) {
  static const WordSet keywords("if elif elsif elseif else unless while assert");
  return keywords.contains(token.text);
}

bool is_exit(const ScopeToken& token) {
  static const WordSet keywords("return throw raise goto continue break next abort exit die panic");
  return keywords.contains(token.text);
}

/// `return true` and `return value` are the success path, so their condition accepts input.
bool is_rejection(Tokens tokens, std::size_t index) {
  if (!is_exit(tokens[index])) return false;
  if (tokens[index].text != "return" || index + 1 == tokens.size()) return true;
  const auto& value = tokens[index + 1];
  const auto text = to_lower(value.text);
  return value.line != tokens[index].line || text.starts_with("err") ||
         (text != "true" && text != "ok" && !value.is_local);
}

/// Returns the index of the keyword of the condition that contains `index`, unless `index` is
/// inside a nested or negated group.
std::optional<std::size_t> find_condition(Tokens tokens, std::size_t index) {
  int depth = 0;
  for (auto i = index; i-- > index - std::min(index, max_distance);) {
    if (is_conditional(tokens[i])) return depth <= 0 ? std::optional(i) : std::nullopt;
    depth += static_cast<int>(tokens[i].text == ")") - static_cast<int>(tokens[i].text == "(");
    if (depth < 0 && (i == 0 || !is_conditional(tokens[i - 1]))) break;
  }
  return std::nullopt;
}

/// Tests whether the `if` at `keyword` has a rejection in its first body, which may precede it in
/// Ruby.
bool rejects_when_true(Tokens tokens, std::size_t keyword) {
  const auto branch = tokens[keyword].branch_offset;
  const auto end = std::min(tokens.size(), keyword + max_distance);
  for (auto i = keyword - std::min(keyword, max_distance); branch && i < end; ++i) {
    if (tokens[i].branch_offset != branch) continue;
    if (i > keyword && is_conditional(tokens[i])) break;
    if (is_exit(tokens[i])) return is_rejection(tokens, i);
  }
  return false;
}

/// Returns true if `inserted` has no `||` or `?` outside parentheses.
bool is_conjunct(Tokens inserted) {
  int depth = 0;
  return std::ranges::none_of(inserted, [&](const ScopeToken& token) {
    depth += static_cast<int>(token.text == "(") - static_cast<int>(token.text == ")");
    return depth <= 0 && (is_or(token) || token.text == "?");
  });
}

bool strengthens_condition(Tokens tokens, std::size_t begin, std::size_t end) {
  const auto inserted = tokens.subspan(begin, end - begin);
  const auto keyword = find_condition(tokens, begin);
  if (!keyword) return false;
  const auto word = tokens[*keyword].text;
  if (word == "assert" || word == "unless") {
    return (is_and(inserted.front()) || is_and(inserted.back())) && is_conjunct(inserted);
  }
  return word.contains("if") && (is_or(inserted.front()) || is_or(inserted.back())) &&
         !std::ranges::contains(inserted, "?", &ScopeToken::text) &&
         rejects_when_true(tokens, *keyword);
}

/// Matches `log(); ` in `if (a) { log(); return -1; }`.
bool precedes_exit(Tokens tokens, std::size_t begin, std::size_t end) {
  if (begin == 0 || end == tokens.size() || !is_exit(tokens[end])) return false;
  const auto& previous = tokens[begin - 1];
  const auto& first = tokens[begin];
  return (previous.text == ")" || previous.text == ":") && previous.branch_offset &&
         previous.branch_offset == tokens[end].branch_offset && diff::has_word(first.text) &&
         !is_and(first) && !is_or(first);
}

}  // namespace

bool has_condition(Tokens tokens) {
  return std::ranges::any_of(tokens, [](const ScopeToken& token) {
    return (is_conditional(token) && token.text != "else") || is_and(token) || is_or(token);
  });
}

bool is_harmless_insertion(Tokens tokens, std::size_t begin, std::size_t end) {
  const auto inserted = tokens.subspan(begin, end - begin);
  return std::ranges::none_of(inserted, is_conditional) &&
         std::ranges::none_of(inserted, is_exit) &&
         (precedes_exit(tokens, begin, end) || strengthens_condition(tokens, begin, end));
}

}  // namespace vulnlore::branch
