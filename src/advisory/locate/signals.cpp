#include "advisory/locate/signals.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "base/text.hpp"
#include "base/words.hpp"

namespace vulnlore::locate {
namespace {

using Basis = ReleaseWindow::Basis;
using history::CommitCategory;

constexpr float infinite_days = 1e9F;

/// The position of a change relative to the advisory's releases. Arrays are indexed by
/// ReleaseWindow::Basis.
struct ReleasePosition {
  std::array<float, 3> window_counts{};
  std::array<float, 3> containing_window_counts{};
  /// Days from the nearest fixed release, or else from the nearest affected release.
  std::array<float, 3> days_before{infinite_days, infinite_days, infinite_days};
  std::array<float, 3> days_after{infinite_days, infinite_days, infinite_days};
  float in_affected = 0;
  float not_in_fixed = 0;
  float days_from_mention = infinite_days;
};

float compute_day_difference(Timestamp earlier, Timestamp later) {
  return static_cast<float>(later - earlier) / seconds_per_day;
}

ReleasePosition compute_release_position(const commit_index::CommitIndex& index,
                                         const commit_index::CherryPickGroup& group,
                                         const ReleaseBounds& bounds,
                                         std::span<const Timestamp> first_mentions) {
  ReleasePosition position;
  for (const auto& window : bounds.windows) {
    const auto basis = static_cast<std::size_t>(window.basis);
    const float fraction = 1.0F / bounds.windows.size();
    ++position.window_counts[basis];
    position.containing_window_counts[basis] += window.contains(group);
    position.in_affected += window.is_in_lower(group) ? fraction : 0;
    position.not_in_fixed +=
        window.basis == Basis::fixed && !window.is_in_upper(group) ? fraction : 0;
    const auto* anchor =
        window.basis == Basis::fixed || window.lower == nullptr ? window.upper : window.lower;
    for (const auto copy : group) {
      const float days = compute_day_difference(anchor->time, index.get_commits()[copy].time);
      auto& nearest = (days > 0 ? position.days_after : position.days_before)[basis];
      nearest = std::min(nearest, std::abs(days));
    }
  }
  for (const auto mention : first_mentions) {
    const float days = compute_day_difference(mention, index.get_commits()[group.front()].time);
    position.days_from_mention = std::min(position.days_from_mention, std::abs(days));
  }
  return position;
}

/// The inputs of one row. A change's row leaves the last five members at their defaults; the
/// `no_change` row leaves the others.
struct SignalInputs {
  const commit_index::CommitSummary& commit;
  const MatchScores& match;
  const MatchScores& best;
  ReleasePosition position;
  std::size_t group_size = 0;
  bool is_on_head = false;

  bool is_absent = false;
  FixSearch::ProjectRelevance relevance;
  std::size_t change_count = 0;
  std::size_t tagged_count = 0;
  std::size_t untagged_count = 0;
};

/// Maps `value` >= 0 to [0, 1), with 0.5 at `midpoint`.
float saturate(float value, float midpoint) { return value / (value + midpoint); }
float compute_proximity(float days, float scale) {
  return days == infinite_days ? 0 : 1 - saturate(days, scale);
}
float compute_fraction(float part, float total) { return total > 0 ? part / total : 0; }

void emit_text_signals(const SignalInputs& inputs, auto&& emit) {
  const auto& match = inputs.match;
  const auto& best = inputs.best;
  const auto emit_absolute_and_relative = [&](std::string_view name, std::string_view field_name,
                                              float score, float max_score) {
    emit(name, field_name, saturate(score, 8));
    emit(name, field_name, compute_fraction(score, max_score), " against the best");
  };
  for (std::size_t field = 0; field < commit_index::field_count; ++field) {
    emit_absolute_and_relative("words in ", commit_index::field_names[field], match.words[field],
                               best.words[field]);
    emit_absolute_and_relative("names in ", commit_index::field_names[field], match.names[field],
                               best.names[field]);
  }
  emit_absolute_and_relative("terms ", "anywhere", match.any_field, best.any_field);
  emit_absolute_and_relative("rarest name ", "anywhere", match.max_name_weight,
                             best.max_name_weight);
  emit_absolute_and_relative("files in ", "path", match.files, best.files);
  emit_absolute_and_relative("pairs in ", "message", match.pairs, best.pairs);
  emit_absolute_and_relative("remedies in ", "message", match.mitigations_in_message,
                             best.mitigations_in_message);
  emit_absolute_and_relative("remedies in ", "code", match.mitigations_in_code,
                             best.mitigations_in_code);
  emit("versions in ", "message", saturate(match.versions_in_message, 4));
}

void emit_release_signals(const ReleasePosition& position, auto&& emit) {
  constexpr std::array bases = {"fixed", "affected", "guessed"};
  for (std::size_t basis = 0; basis < bases.size(); ++basis) {
    emit("in a window ", bases[basis], position.containing_window_counts[basis] > 0);
    emit("share of windows ", bases[basis],
         compute_fraction(position.containing_window_counts[basis], position.window_counts[basis]));
    for (const auto& [days, span] : {std::pair{10.0F, " weeks"}, {150.0F, " months"}}) {
      emit("before ", bases[basis], compute_proximity(position.days_before[basis], days), span);
      emit("after ", bases[basis], compute_proximity(position.days_after[basis], days), span);
    }
  }
  const auto& containing_counts = position.containing_window_counts;
  emit("in several ", "windows", containing_counts[0] + containing_counts[1] > 1);
  emit("in an affected ", "release", position.in_affected);
  emit("not in a fixed ", "release", position.not_in_fixed);
  emit("near a mention ", "weeks", compute_proximity(position.days_from_mention, 10));
  emit("near a mention ", "months", compute_proximity(position.days_from_mention, 150));
}

void emit_commit_signals(const SignalInputs& inputs, auto&& emit) {
  const auto& commit = inputs.commit;
  const auto& statistics = commit.statistics;
  const auto emit_signal = [&](std::string_view name, float value) {
    emit("commit ", name, value);
  };
  emit_signal("is a merge", commit.is_merge());
  emit_signal("is a revert", commit.is_revert());
  emit_signal("is on the main line", inputs.is_on_head);
  emit_signal("has copies", inputs.group_size > 1);
  emit_signal("has many copies", inputs.group_size > 2);
  emit_signal("says security", commit.message_category == CommitCategory::security_fix);
  emit_signal("says hardening", commit.message_category == CommitCategory::hardening);
  emit_signal("notes security", commit.notes_category == CommitCategory::security_fix);
  emit_signal("notes hardening", commit.notes_category == CommitCategory::hardening);
  emit_signal("names an advisory", commit.mentions_advisory);
  emit_signal("notes an advisory", commit.notes_mention_advisory);
  emit_signal("changes code", statistics.code_file_count > 0);
  emit_signal("changes tests", statistics.test_file_count > 0);
  emit_signal("changes other files",
              statistics.file_count > statistics.code_file_count + statistics.test_file_count);
  emit_signal("adds code files", statistics.new_code_file_count > 0);
  emit_signal("adds a guard", statistics.guard_count > 0);
  emit_signal("guards", saturate(statistics.guard_count, 1 + statistics.added_line_count / 4.0F));
  emit_signal("files", saturate(statistics.file_count, 10));
  emit_signal("code files", saturate(statistics.code_file_count, 3));
  emit_signal("added lines", saturate(statistics.added_line_count, 5));
  emit_signal("many added lines", saturate(statistics.added_line_count, 150));
  emit_signal("removed lines", saturate(statistics.removed_line_count, 30));
  emit_signal(
      "subject",
      saturate(commit.field_sizes[static_cast<std::size_t>(commit_index::CommitField::subject)],
               15));
  emit_signal(
      "body",
      saturate(commit.field_sizes[static_cast<std::size_t>(commit_index::CommitField::body)], 40));
}

void emit_absence_signals(const SignalInputs& inputs, auto&& emit) {
  const auto emit_signal = [&](std::string_view name, float value) {
    emit("absent: ", name, inputs.is_absent ? value : 0);
  };
  const auto& relevance = inputs.relevance;
  emit_signal("always", 4);
  emit_signal("changes", std::log1p(inputs.change_count) / 2);
  emit_signal("project is not named", !relevance.is_named);
  emit_signal("product is unknown",
              relevance.is_named ? 0 : 1 - saturate(relevance.product_fraction, 0.002F));
  emit_signal(
      "names are unknown",
      compute_fraction(relevance.name_count - relevance.found_name_count, relevance.name_count));
  emit_signal(
      "files are unknown",
      compute_fraction(relevance.file_count - relevance.found_file_count, relevance.file_count));
  emit_signal("names are known", saturate(relevance.found_name_count, 1));
  emit_signal("files are known", relevance.found_file_count > 0);
  emit_signal("versions are tagged", inputs.tagged_count > 0);
  emit_signal("versions are untagged",
              compute_fraction(inputs.untagged_count, inputs.tagged_count + inputs.untagged_count));
}

/// Calls `emit(prefix, infix, value[, suffix])` per signal. Model files store weights under the
/// concatenated name.
void emit_signals(const SignalInputs& inputs, auto&& emit) {
  emit_text_signals(inputs, emit);
  emit_release_signals(inputs.position, emit);
  emit_commit_signals(inputs, emit);
  emit_absence_signals(inputs, emit);
}

const commit_index::CommitSummary no_commit;
const MatchScores no_match;

std::vector<float> look_up_term_weights(const commit_index::IndexedProject& project,
                                        std::span<const QueryTerm> query_terms,
                                        const TermWeights& term_weights) {
  std::vector<float> weights;
  for (const auto& [term, role, text] : query_terms) {
    const auto entry = role == TermRole::mitigation ? term_weights.end() : term_weights.find(term);
    // Every advisory mentions its product, so the project's name does not identify the fix.
    const bool is_project_name = role <= TermRole::name && project.has_name(text);
    weights.push_back(is_project_name ? 0 : entry == term_weights.end() ? 1 : entry->second);
  }
  return weights;
}

}  // namespace

const std::vector<std::string>& get_signal_names() {
  static const auto names = [] {
    std::vector<std::string> all;
    emit_signals({no_commit, no_match, no_match}, [&](std::string_view name, std::string_view infix,
                                                      float, std::string_view suffix = "") {
      all.push_back(std::string(name).append(infix).append(suffix));
    });
    return all;
  }();
  return names;
}

FixSearch::FixSearch(const commit_index::IndexedProject& indexed_project,
                     const record::Advisory& advisory, const extract::Extraction& extraction,
                     const TermWeights& term_weights)
    : project(indexed_project),
      query_terms(extract_query_terms(advisory)),
      matches(project, query_terms, look_up_term_weights(project, query_terms, term_weights)),
      bounds(compute_release_bounds(project, advisory, extraction)) {
  const auto& commits = project.index.get_commits();
  const auto find_query_term = [&](commit_index::Term term) -> std::size_t {
    return std::ranges::find(query_terms, term, &QueryTerm::term) - query_terms.begin();
  };
  for (const auto& product : bounds.products) {
    relevance_.is_named |= project.is_named_in(product);
    float min_fraction = 1;
    for_each_word(product, [&](std::string_view word) {
      if (const auto query_term = find_query_term(commit_index::make_word_term(word));
          query_term < query_terms.size()) {
        min_fraction = std::min(
            min_fraction, compute_fraction(matches.get_commit_count(query_term), commits.size()));
      }
    });
    relevance_.product_fraction = std::max(relevance_.product_fraction, min_fraction);
  }
  if (!relevance_.is_named) {
    commit_index::for_each_identifier(advisory.description, [&](std::string_view word) {
      relevance_.is_named |= is_upper(word.front()) && project.has_name(word);
    });
  }
  for (std::size_t query_term = 0; query_term < query_terms.size(); ++query_term) {
    const bool is_name = query_terms[query_term].role == TermRole::name &&
                         commit_index::is_compound(query_terms[query_term].text);
    const bool is_file = query_terms[query_term].role == TermRole::file;
    relevance_.name_count += is_name;
    relevance_.file_count += is_file;
    relevance_.found_name_count += is_name && matches.get_commit_count(query_term) > 0;
    relevance_.found_file_count += is_file && matches.get_commit_count(query_term) > 0;
  }
  for (const auto& version : bounds.untagged) {
    const auto hits = matches.get_hits() | std::views::reverse;
    const auto first = std::ranges::find(
        hits, find_query_term(commit_index::make_name_term(version)), &TermHit::query_term);
    if (first != hits.end()) first_mentions_.push_back(commits[first->commit].time);
  }
}

bool FixSearch::mentions_other_product() const {
  return !relevance_.is_named && !bounds.products.empty() &&
         std::ranges::none_of(bounds.products, [&](const std::string& product) {
           return project.matches_product(product);
         });
}

bool FixSearch::is_likely_foreign() const {
  return mentions_other_product() &&
         std::ranges::none_of(matches.get_hits(), [&](const TermHit& hit) {
           const auto& query_term = query_terms[hit.query_term];
           return hit.field == commit_index::CommitField::function &&
                  query_term.role == TermRole::name && commit_index::is_compound(query_term.text);
         });
}

void FixSearch::fill_row(std::size_t change, std::span<float> row) const {
  auto write_value = [next = row.begin()](std::string_view, std::string_view, float value,
                                          std::string_view = "") mutable { *next++ = value; };
  const auto& index = project.index;
  if (change == no_change) {
    emit_signals({.commit = no_commit,
                  .match = no_match,
                  .best = no_match,
                  .is_absent = true,
                  .relevance = relevance_,
                  .change_count = index.get_changes().size(),
                  .tagged_count = bounds.tagged_count,
                  .untagged_count = bounds.untagged.size()},
                 write_value);
    return;
  }
  const auto& group = index.get_changes()[change];
  emit_signals(
      {index.get_commits()[group.front()], matches.get_change_scores(change),
       matches.get_max_scores(), compute_release_position(index, group, bounds, first_mentions_),
       group.size(), index.is_on_head(group.front())},
      write_value);
}

}  // namespace vulnlore::locate
