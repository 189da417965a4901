#include "advisory/locate/evidence.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"

namespace vulnlore::locate {
namespace {

/// Query terms with one of `roles` that match in one of `fields` are listed after `phrase`.
struct Heading {
  std::string_view phrase;
  std::vector<TermRole> roles;
  std::vector<commit_index::CommitField> fields;
};

const std::vector<Heading>& get_headings() {
  using enum commit_index::CommitField;
  static const std::vector<Heading> all = {
      {"its message names", {TermRole::id, TermRole::ticket}, {subject, body}},
      {"its lines name", {TermRole::id}, {added, notes, tests}},
      {"changes", {TermRole::file}, {path}},
      {"changes the function", {TermRole::name}, {function}},
      {"message:", {TermRole::word, TermRole::name, TermRole::mitigation}, {subject, body}},
      {"paths:", {TermRole::word, TermRole::name}, {path}},
      {"code:", {TermRole::word, TermRole::name}, {function, added, code}},
      {"notes and tests:", {TermRole::word, TermRole::name}, {notes, tests}},
  };
  return all;
}

void add_matched_terms(const FixSearch& search, const commit_index::CherryPickGroup& group,
                       std::vector<std::string>& evidence) {
  constexpr std::size_t max_terms_per_heading = 4;
  constexpr float min_weight = 2;
  std::vector<TermHit> hits;
  for (const auto copy : group) {
    std::ranges::copy(search.matches.get_commit_hits(copy), std::back_inserter(hits));
  }
  const auto get_weight = [&](const TermHit& hit) { return search.matches.get_weight(hit); };
  std::ranges::stable_sort(hits, std::greater(), get_weight);
  std::string reported_text;
  for (const auto& [phrase, roles, fields] : get_headings()) {
    std::vector<std::string_view> texts;
    for (const auto& hit : hits) {
      const auto& query_term = search.query_terms[hit.query_term];
      const bool is_applicable =
          std::ranges::count(roles, query_term.role) > 0 &&
          std::ranges::count(fields, hit.field) > 0 &&
          (query_term.role != TermRole::word || get_weight(hit) >= min_weight);
      // Skip words that are part of an identifier that is already reported.
      if (is_applicable && texts.size() < max_terms_per_heading &&
          !reported_text.contains(to_lower(query_term.text))) {
        texts.push_back(query_term.text);
        reported_text += to_lower(query_term.text) + ' ';
      }
    }
    if (!texts.empty()) evidence.push_back(fmt::format("{} {}", phrase, fmt::join(texts, ", ")));
  }
}

std::string describe_window(const ReleaseWindow& window) {
  if (window.lower == nullptr) return "before " + window.upper->tag;
  if (window.upper == nullptr) return "after " + window.lower->tag;
  return fmt::format("between {} and {}", window.lower->tag, window.upper->tag);
}

void add_windows(const FixSearch& search, const commit_index::CherryPickGroup& group,
                 std::vector<std::string>& evidence) {
  std::vector<std::string> containing_windows;
  for (const auto& window : search.bounds.windows) {
    if (window.contains(group)) containing_windows.push_back(describe_window(window));
  }
  if (!containing_windows.empty()) {
    evidence.push_back(fmt::to_string(fmt::join(containing_windows, ", ")));
  } else if (!search.bounds.windows.empty()) {
    evidence.push_back("but not " + describe_window(search.bounds.windows.front()));
  }
}

}  // namespace

std::vector<std::string> describe_evidence(const FixSearch& search, std::size_t change) {
  const auto& index = search.project.index;
  const auto& group = index.get_changes()[change];
  std::vector<std::string> evidence;
  add_matched_terms(search, group, evidence);
  if (index.get_commits()[group.front()].message_category ==
      history::CommitCategory::security_fix) {
    evidence.emplace_back("worded as a security fix");
  }
  add_windows(search, group, evidence);
  return evidence;
}

}  // namespace vulnlore::locate
