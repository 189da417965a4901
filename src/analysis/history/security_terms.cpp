#include "analysis/history/security_terms.hpp"

#include <algorithm>
#include <span>

#include "base/text.hpp"
#include "base/words.hpp"
#include "source/syntax/language.hpp"

namespace vulnlore::history {
namespace {

constexpr std::size_t max_phrase_words = 4;

/// The words of a phrase are joined by hyphens. Plurals are matched by removing a final "s".
bool is_security_phrase(std::string_view phrase) {
  static const WordSet phrases(
      "vulnerability vulnerabilities vulnerable vuln exploitable attacker malicious maliciously "
      "crafted security-fix security-fixes security-issue security-bug security-hole "
      "security-problem security-flaw security-advisory security-patch security-risk "
      "security-report security-hardening merge-commit-from-fork huntr hackerone "
      // Memory safety
      "buffer-overflow heap-overflow stack-overflow integer-overflow int-overflow "
      "integer-underflow buffer-underflow overrun overread over-read oob out-of-bound "
      "use-after-free uaf double-free memory-corruption heap-corruption invalid-read invalid-write "
      // Injection and web
      "xss xsrf csrf xxe ssrf ssti rce lfi idor sqli redos denial-of-service request-smuggling "
      "response-splitting sql-injection command-injection code-injection header-injection "
      "crlf-injection ldap-injection shell-injection log-injection html-injection "
      "template-injection argument-injection csv-injection script-injection path-traversal "
      "directory-traversal zip-slip zip-bomb decompression-bomb open-redirect cross-site-scripting "
      "request-forgery session-fixation prototype-pollution remote-code-execution "
      "arbitrary-code-execution arbitrary-file privilege-escalation auth-bypass "
      "authentication-bypass authorization-bypass sandbox-escape sandbox-bypass timing-attack "
      "external-entity external-entities information-disclosure account-takeover "
      // Fuzzers and sanitizers
      "oss-fuzz ossfuzz clusterfuzz asan ubsan msan addresssanitizer address-sanitizer afl "
      "libfuzzer by-fuzzing");
  return phrases.contains(phrase) ||
         (phrase.ends_with('s') && phrases.contains(phrase.substr(0, phrase.size() - 1)));
}

bool is_layout_word(std::string_view word) {
  static const WordSet words(
      "css scss style styles styling layout text scroll scrollbar scrolling hidden ellipsis menu "
      "sidebar navbar toolbar tooltip dropdown modal dialog popup button label ui mobile screen "
      "screens viewport horizontal vertical flex");
  return words.contains(word);
}

/// Returns the number of words at the start of `words` that form an id or a security phrase.
std::size_t match_phrase(std::span<const std::string> words) {
  static const WordSet numbered_ids("cve osv rustsec pysec");
  if (words.size() > 1 && ((numbered_ids.contains(words[0]) && is_digit(words[1].front())) ||
                           (words[0] == "ghsa" && words[1].size() == 4))) {
    return 2;
  }
  std::string phrase;
  for (std::size_t count = 1; count <= std::min(words.size(), max_phrase_words); ++count) {
    phrase += words[count - 1];
    if (is_security_phrase(phrase)) return count;
    phrase += '-';
  }
  return 0;
}

/// Does not split at case changes, so "ReDoS" is one word and `xssFilter` is not "xss".
std::vector<std::string> split_words(std::string_view text) {
  std::vector<std::string> words;
  const auto is_alphanumeric = [](char c) { return is_letter(c) || is_digit(c); };
  for (auto position = text.begin(); position != text.end();) {
    const auto begin = std::find_if(position, text.end(), is_alphanumeric);
    position = std::find_if_not(begin, text.end(), is_alphanumeric);
    const std::string_view word(begin, position);
    // Only its case distinguishes a denial of service from the operating system.
    if (!word.empty()) words.push_back(word == "DoS" ? "redos" : to_lower(word));
  }
  return words;
}

/// Sets the flags of `terms` from `text`, and returns the words that no rule matched.
std::vector<std::string> match_words(std::string_view text, MessageTerms& terms) {
  auto words = split_words(text);
  std::vector<std::string> unmatched;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (const auto count = match_phrase(std::span(words).subspan(i)); count > 0) {
      terms.has_security_term = true;
      i += count - 1;
    } else if (words[i].starts_with("overflow") || words[i].starts_with("underflow")) {
      terms.has_overflow = true;
    } else {
      unmatched.push_back(std::move(words[i]));
    }
  }
  return unmatched;
}

bool is_trailer(std::string_view line) {
  const auto key = to_lower(line.substr(0, line.find(' ')));
  return key == "signed-off-by:" || key == "co-authored-by:" || key == "reviewed-by:" ||
         key == "git-svn-id:" || key == "change-id:" || key == "(cherry";
}

}  // namespace

MessageTerms match_security_terms(std::string_view message) {
  message = trim_whitespace(message);
  const auto subject = message.substr(0, message.find('\n'));
  std::string body;
  for (const auto line : split_text(message.substr(subject.size()), '\n')) {
    if (!is_trailer(trim_whitespace(line))) body.append(line) += '\n';
  }
  MessageTerms terms;
  terms.subject_words = match_words(subject, terms);
  terms.body_words = match_words(body, terms);
  const bool is_revert =
      subject.starts_with("Revert \"") && !subject.starts_with("Revert \"Revert \"");
  terms.is_ordinary = is_revert || (terms.has_overflow && !terms.has_security_term &&
                                    std::ranges::any_of(terms.subject_words, is_layout_word));
  return terms;
}

bool is_c_source(std::string_view path) {
  const auto* language = syntax::find_language_by_path(path);
  return language != nullptr && language->family == "c";
}

}  // namespace vulnlore::history
