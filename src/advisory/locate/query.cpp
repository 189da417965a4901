#include "advisory/locate/query.hpp"

#include <algorithm>

#include "advisory/locate/weaknesses.hpp"
#include "advisory/record/identifiers.hpp"
#include "base/text.hpp"
#include "base/words.hpp"
#include "source/forge/commit_url.hpp"
#include "source/syntax/language.hpp"

namespace vulnlore::locate {
namespace {

constexpr auto npos = std::string_view::npos;
/// Text beyond this length is usually a log or a code listing.
constexpr std::size_t max_description_bytes = 8'000;

std::string make_query_text(const record::Advisory& advisory) {
  auto text = (advisory.title + '\n' + advisory.description).substr(0, max_description_bytes);
  // Text copied from web pages separates words with no-break spaces.
  constexpr std::string_view no_break_space = "\u00A0";
  for (auto offset = text.find(no_break_space); offset != npos;
       offset = text.find(no_break_space, offset)) {
    text.replace(offset, no_break_space.size(), " ");
  }
  return text;
}

/// Splits `text` into tokens that retain their dots, slashes and hyphens.
std::vector<std::string_view> tokenize_text(std::string_view text) {
  std::vector<std::string_view> tokens;
  for (std::size_t offset = 0; offset < text.size();) {
    const auto end = std::min(text.find_first_of(" \t\r\n,;:)[]<>\"'`*", offset), text.size());
    auto token = text.substr(offset, end - offset);
    while (token.starts_with('(')) token.remove_prefix(1);
    while (token.ends_with('.')) token.remove_suffix(1);
    if (!token.empty()) tokens.push_back(token);
    offset = end + 1;
  }
  return tokens;
}

/// Replaces each commit URL in `text` with its hash.
std::string replace_commit_urls(std::string_view text) {
  std::string result;
  for (auto offset = text.find("http"); offset != npos; offset = text.find("http")) {
    const auto url = text.substr(offset, text.find_first_of(" \t\r\n,)]>\"'`", offset) - offset);
    const auto reference = forge::parse_commit_url(url);
    result.append(text.substr(0, offset));
    result += reference ? ' ' + reference->commit : std::string(url);
    text.remove_prefix(offset + url.size());
  }
  return result.append(text);
}

/// Accepts "fixed in commit" and "before"; rejects "introduced in" and "an incomplete fix in".
bool is_fix_phrase(std::span<const std::string_view> preceding_tokens) {
  static const WordSet fillers(
      "commit revision changeset git hash the in by with via to is as named identified this at "
      "available upstream");
  static const WordSet fix_words("before prior fixed patched patch fix addressed resolved");
  static const WordSet negations("incomplete incorrect insufficient partial faulty not earlier");
  while (!preceding_tokens.empty() && fillers.contains(preceding_tokens.back()))
    preceding_tokens = preceding_tokens.first(preceding_tokens.size() - 1);
  if (preceding_tokens.empty() || !fix_words.contains(preceding_tokens.back())) return false;
  return preceding_tokens.size() == 1 ||
         !negations.contains(preceding_tokens[preceding_tokens.size() - 2]);
}

class QueryBuilder {
 public:
  void add_text(std::string_view text) {
    std::string_view previous;
    for_each_word(text, [&](std::string_view word) {
      if (word.size() > 1)
        terms_.push_back({commit_index::make_word_term(word), TermRole::word, to_lower(word)});
      if (!previous.empty()) {
        terms_.push_back({commit_index::make_pair_term(commit_index::make_word_term(previous),
                                                       commit_index::make_word_term(word)),
                          TermRole::pair, to_lower(previous) + ' ' + to_lower(word)});
      }
      previous = word;
    });
    commit_index::for_each_identifier(text, [&](std::string_view identifier) {
      if (commit_index::is_compound(identifier)) add_name(identifier, TermRole::name);
    });
    commit_index::for_each_version(
        text, [&](std::string_view version) { add_name(version, TermRole::version); });
    commit_index::for_each_id(text, [&](std::string_view id) { add_ticket_key(id); });
    for (const auto word : find_mitigation_words(text)) {
      terms_.push_back(
          {commit_index::make_word_term(word), TermRole::mitigation, std::string(word)});
    }
    const auto tokens = tokenize_text(text);
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      add_token(i > 0 ? tokens[i - 1] : "", tokens[i], i + 1 < tokens.size() ? tokens[i + 1] : "");
    }
  }

  void add_link(std::string_view url) {
    for (const std::string_view marker :
         {"/issues/", "/pull/", "/merge_requests/", "/ticket/", "/bugs/", "/+bug/", "?id="}) {
      if (const auto offset = url.find(marker); offset != npos)
        add_number(url.substr(offset + marker.size()));
    }
    if (const auto offset = url.find("/browse/"); offset != npos) {
      commit_index::for_each_id(url.substr(offset),
                                [&](std::string_view id) { add_ticket_key(id); });
    }
  }

  void add_name(std::string_view name, TermRole role) {
    terms_.push_back({commit_index::make_name_term(name), role, std::string(name)});
  }

  std::vector<QueryTerm> take_sorted_terms() && {
    const auto get_key = [](const QueryTerm& query_term) {
      return std::pair(query_term.term, query_term.role);
    };
    std::ranges::stable_sort(terms_, {}, get_key);
    terms_.erase(std::ranges::unique(terms_, {}, get_key).begin(), terms_.end());
    return std::move(terms_);
  }

 private:
  void add_token(std::string_view before, std::string_view token, std::string_view after) {
    static const WordSet code_words("function functions method methods routine macro class");
    static const WordSet ticket_words("bug issue ticket pr");
    const auto call = token.substr(0, token.find('('));
    if (call.size() < token.size() || code_words.contains(after) || code_words.contains(before)) {
      // In this context a plain word is an identifier too. It scores only if a function has that
      // name.
      add_name(call.substr(call.find_last_of(".#") + 1), TermRole::name);
    }
    if (token.starts_with('#')) add_number(token.substr(1));
    if (ticket_words.contains(to_lower(before))) add_number(token);

    static const WordSet other_files(".xml .jsp .properties .ftl .vm .html .conf .cfg .y .sh .pl");
    const auto slash = token.rfind('/');
    const auto name = token.substr(slash + 1);
    const auto dot = name.rfind('.');
    if (dot == npos || dot == 0) return;
    if (syntax::find_language_by_path(name) == nullptr && !other_files.contains(name.substr(dot)))
      return;
    add_name(name, TermRole::file);
    if (slash != npos && slash > 0)
      add_name(token.substr(token.rfind('/', slash - 1) + 1), TermRole::file);
  }

  void add_number(std::string_view text) {
    const std::string_view number(text.begin(), std::ranges::find_if_not(text, is_digit));
    if (number.size() > 1) add_name(number, TermRole::ticket);
  }

  /// Accepts a key such as "WW-4641"; rejects standards ("UTF-8") and advisory ids.
  void add_ticket_key(std::string_view id) {
    static const WordSet standards("UTF SHA ISO RFC CWE AES UCS PKCS JSR CRC");
    const auto key = id.substr(0, id.find('-'));
    if (std::ranges::none_of(key, is_lower) && !standards.contains(key) &&
        !record::is_advisory_id(id)) {
      add_name(id, TermRole::ticket);
    }
  }

  std::vector<QueryTerm> terms_;
};

}  // namespace

std::vector<QueryTerm> extract_query_terms(const record::Advisory& advisory) {
  QueryBuilder builder;
  builder.add_text(make_query_text(advisory));
  auto ids = advisory.aliases;
  ids.push_back(advisory.id);
  for (const auto& id : ids) {
    // A row number used as an id, such as "7", would match unrelated messages.
    if (record::is_advisory_id(id) || (std::ranges::count(id, '-') > 1 && is_upper(id.front()))) {
      builder.add_name(id, TermRole::id);
    }
  }
  for (const auto& url : advisory.references) builder.add_link(url);
  return std::move(builder).take_sorted_terms();
}

std::vector<std::string> extract_fix_hashes(const record::Advisory& advisory) {
  std::vector<std::string> hashes;
  hashes.reserve(advisory.fixes.size());
  for (const auto& fix : advisory.fixes) hashes.push_back(fix.commit);
  const auto text = to_lower(replace_commit_urls(make_query_text(advisory)));
  const auto tokens = tokenize_text(text);
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (forge::is_commit_hash(tokens[i]) && std::ranges::any_of(tokens[i], is_letter) &&
        is_fix_phrase(std::span(tokens).first(i))) {
      hashes.emplace_back(tokens[i]);
    }
  }
  return hashes;
}

}  // namespace vulnlore::locate
