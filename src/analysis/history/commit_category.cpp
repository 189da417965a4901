#include "analysis/history/commit_category.hpp"

#include <algorithm>
#include <string>
#include <unordered_map>

#include "base/words.hpp"

namespace vulnlore::history {
namespace {

/// Maps words and hyphen-joined bigrams to their category.
const std::unordered_map<std::string_view, CommitCategory>& get_phrase_table() {
  static const auto table = [] {
    std::unordered_map<std::string_view, CommitCategory> categories;
    const auto add_phrases = [&](CommitCategory category, std::string_view words) {
      for (const auto word : split_text(words, ' ')) categories[word] = category;
    };
    add_phrases(
        CommitCategory::hardening,
        "crash crashes crashing segfault segv sigsegv dereference deref npe null-pointer leak "
        "leaks "
        "uninitialized uninitialised undefined-behavior undefined-behaviour infinite-loop "
        "endless-loop "
        "hang malformed corrupt corrupted corruption truncated invalid bounds sanity validate "
        "validation escape escaping escaped sanitize sanitise sanitized sanitizing sanitization "
        "harden hardening coverity valgrind by-zero recursion unsafe insecure security secure "
        "permission permissions privilege privileges unauthorized sensitive restrict");
    add_phrases(
        CommitCategory::security_fix,
        "cve ghsa vulnerability vulnerabilities vulnerable exploit exploitable exploited attack "
        "attacks "
        "attacker attackers malicious crafted untrusted overflow overflows underflow overrun "
        "overread "
        "over-read overreads oob of-bounds of-bound after-free uaf double-free memory-corruption "
        "invalid-read invalid-write xss csrf xsrf xxe ssrf rce redos of-service smuggling "
        "sql-injection command-injection code-injection header-injection crlf-injection "
        "ldap-injection shell-injection log-injection path-traversal directory-traversal zip-slip "
        "open-redirect site-scripting session-fixation code-execution privilege-escalation "
        "external-entity external-entities security-fix security-issue security-issues "
        "security-bug "
        "security-hole security-problem security-flaw security-advisory oss-fuzz clusterfuzz asan "
        "ubsan msan address-sanitizer afl by-fuzzing");
    return categories;
  }();
  return table;
}

}  // namespace

CommitCategory classify_commit_message(std::string_view message) {
  const auto& table = get_phrase_table();
  auto max_category = CommitCategory::other;
  std::string bigram;
  for_each_word(message, [&](std::string_view word) {
    bigram.erase(0, bigram.find('-') + 1).push_back('-');
    for (const char c : word) bigram.push_back(to_lower(c));
    const std::string_view bigram_view = bigram;
    for (const auto phrase : {bigram_view, bigram_view.substr(bigram_view.size() - word.size())}) {
      if (const auto found = table.find(phrase); found != table.end()) {
        max_category = std::max(max_category, found->second);
      }
    }
  });
  return max_category;
}

}  // namespace vulnlore::history
