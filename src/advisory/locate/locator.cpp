#include "advisory/locate/locator.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "advisory/locate/evidence.hpp"
#include "base/number.hpp"
#include "base/text.hpp"
#include "base/words.hpp"

namespace vulnlore::locate {
namespace {

// The training descriptions have no ids, links or dates, so their contributions to a change's
// log-odds are constants.
constexpr double id_in_message_bonus = 8;
constexpr double id_in_diff_bonus = 4;
constexpr double other_id_penalty = -2;
/// Multiplied by the inverse document frequency of the ticket number in commit messages.
constexpr double ticket_weight = 0.7;
constexpr double penalty_per_year = -1.5;
constexpr double max_penalized_years = 3;

constexpr double link_confidence = 0.99;
constexpr double min_id_confidence = 0.9;
/// The model was not trained on clones that are missing the relevant history.
constexpr double unreliable_confidence_factor = 0.3;

struct YearRange {
  double earliest;
  double latest;
};

/// A fix is committed within about a year of the CVE id's year, and rarely after publication.
std::optional<YearRange> estimate_fix_years(const record::Advisory& advisory) {
  const auto id = record::find_cve_id(advisory);
  const auto reserved = id.empty() ? std::nullopt : parse_number(split_text(id, '-').at(1));
  const auto published = parse_number(std::string_view(advisory.published).substr(0, 4));
  if (!reserved && !published) return std::nullopt;
  return YearRange{(reserved ? *reserved : *published) - 1,
                   (published ? *published : *reserved) + 1};
}

double compute_year_distance(const std::optional<YearRange>& likely, Timestamp time) {
  if (!likely) return 0;
  const double year = get_year(time);
  return std::clamp(std::max(likely->earliest - year, year - likely->latest), 0.0,
                    max_penalized_years);
}

std::vector<double> compute_probabilities(const FixSearch& search, const LocatorModel& weights,
                                          const record::Advisory& advisory) {
  const auto& index = search.project.index;
  const bool has_id = !record::find_cve_id(advisory).empty();
  const auto years = estimate_fix_years(advisory);
  std::vector<float> row(weights.signals.size());
  std::vector<double> scores(index.get_changes().size());
  for (std::size_t change = 0; change < scores.size(); ++change) {
    search.fill_row(change, row);
    const auto& commit = index.get_commits()[index.get_changes()[change].front()];
    const auto& match = search.matches.get_change_scores(change);
    const bool mentions_other_id =
        has_id && commit.mentions_advisory != 0 && match.ids_in_message == 0;
    scores[change] =
        compute_score(row, weights.signals) + ticket_weight * match.tickets +
        std::max(id_in_message_bonus * match.ids_in_message, id_in_diff_bonus * match.ids_in_diff) +
        (mentions_other_id ? other_id_penalty : 0) +
        penalty_per_year * compute_year_distance(years, commit.time);
  }
  search.fill_row(FixSearch::no_change, row);
  const double absent = compute_score(row, weights.signals);
  const double top = std::max(absent, std::ranges::max(scores));
  double total = std::exp(absent - top);
  for (auto& score : scores) total += score = std::exp(score - top);
  for (auto& score : scores) score /= total;
  // If a single-change merge is the fix, so is the merged change.
  for (const auto& [merge, merged] : index.get_single_change_merges())
    scores[merged] += scores[merge];
  return scores;
}

/// Returns true if the clone contains the entire commit range in which the fix may lie.
bool is_history_complete(const FixSearch& search) {
  const auto& windows = search.bounds.windows;
  return !search.project.repository.is_shallow() ||
         std::ranges::any_of(windows, [](const ReleaseWindow& window) {
           return window.basis != ReleaseWindow::Basis::guessed && window.lower != nullptr &&
                  window.upper != nullptr;
         });
}

std::vector<std::string> collect_warnings(const FixSearch& search,
                                          const extract::Extraction& extraction) {
  const auto& bounds = search.bounds;
  std::vector<std::string> warnings;
  if (!extraction.skip_reason.empty()) warnings.emplace_back(extraction.skip_reason);
  if (search.mentions_other_product()) {
    warnings.push_back(fmt::format("it is about {}, which does not seem to be this project",
                                   fmt::join(bounds.products, ", ")));
  }
  if (!is_history_complete(search))
    warnings.emplace_back("the clone is shallow, and may lack the fix");
  if (search.project.index.is_missing_blobs()) {
    warnings.emplace_back("the clone lacks the content of many files, so changed lines say little");
  }
  if (search.project.releases.empty()) {
    warnings.emplace_back("the repository has no release tags, so versions say little");
  } else if (!bounds.untagged.empty() && bounds.tagged_count == 0) {
    constexpr std::size_t max_listed_versions = 5;
    const auto listed_versions =
        std::span(bounds.untagged).first(std::min(bounds.untagged.size(), max_listed_versions));
    warnings.push_back(fmt::format("no tag matches {}", fmt::join(listed_versions, ", ")));
  } else if (bounds.windows.empty()) {
    warnings.emplace_back("it names no fixed or last affected version");
  }
  return warnings;
}

FixCandidate make_candidate(const FixSearch& search, std::size_t change) {
  const auto& index = search.project.index;
  FixCandidate candidate{.change = change, .evidence = describe_evidence(search, change)};
  for (const auto copy : index.get_changes()[change]) {
    candidate.commits.push_back(index.get_commits()[copy].id);
  }
  return candidate;
}

bool is_listed(const LocateResult& result, const git::ObjectId& commit) {
  return std::ranges::any_of(result.candidates, [&](const FixCandidate& candidate) {
    return std::ranges::count(candidate.commits, commit) > 0;
  });
}

void add_linked_commits(const FixSearch& search, const record::Advisory& advisory,
                        LocateResult& result) {
  const auto& project = search.project;
  for (const auto& hash : extract_fix_hashes(advisory)) {
    const auto commit = project.find_commit(hash);
    if (!commit) {
      result.warnings.push_back(fmt::format("it links {:.10}, which is not in this clone", hash));
      continue;
    }
    if (is_listed(result, *commit)) continue;
    const auto position = project.index.find_position(*commit);
    auto candidate = position
                         ? make_candidate(search, project.index.get_change(*position))
                         : FixCandidate{.commits = {*commit}, .evidence = {"on no branch or tag"}};
    std::iter_swap(candidate.commits.begin(), std::ranges::find(candidate.commits, *commit));
    candidate.confidence = link_confidence;
    candidate.is_stated = true;
    candidate.evidence.insert(candidate.evidence.begin(), "the advisory links it");
    result.candidates.push_back(std::move(candidate));
  }
}

/// Excludes changelog, test, release and revert commits, which also mention the advisory's id.
bool is_fix_by_id(const FixSearch& search, std::size_t change) {
  const auto& index = search.project.index;
  const auto first = index.get_changes()[change].front();
  const auto& commit = index.get_commits()[first];
  static const WordSet release_words("release released version bump prepare tag");
  const auto first_word = to_lower(commit.subject.substr(0, commit.subject.find_first_of(" :")));
  return commit.statistics.code_file_count > 0 && commit.parents.size() == 1 &&
         !commit.is_revert() && !release_words.contains(first_word) &&
         std::ranges::any_of(search.matches.get_commit_hits(first), [&](const TermHit& hit) {
           return hit.field == commit_index::CommitField::subject &&
                  search.query_terms[hit.query_term].role == TermRole::id;
         });
}

}  // namespace

std::vector<std::string> find_first_releases(const commit_index::IndexedProject& project,
                                             const FixCandidate& candidate) {
  if (!candidate.change) return {};
  std::vector<std::string> tags;
  for (const auto* release :
       project.releases.find_first_containing(project.index.get_changes()[*candidate.change])) {
    tags.push_back(release->tag);
  }
  return tags;
}

LocateResult locate_fix(const commit_index::IndexedProject& project, const LocatorModel& weights,
                        const record::Advisory& advisory, const extract::Extraction& extraction,
                        std::size_t max_candidates) {
  const FixSearch search(project, advisory, extraction, weights.term_weights);
  LocateResult result;
  add_linked_commits(search, advisory, result);
  const bool has_link = !result.candidates.empty();
  if (has_link) {
    result.warnings.clear();
  } else {
    std::ranges::move(collect_warnings(search, extraction), std::back_inserter(result.warnings));
  }
  const bool is_unreliable = has_link || search.is_likely_foreign() || !is_history_complete(search);

  const auto probabilities = compute_probabilities(search, weights, advisory);
  std::vector<std::size_t> order(probabilities.size());
  std::iota(order.begin(), order.end(), 0);
  const auto best = std::span(order).first(std::min(max_candidates, order.size()));
  std::ranges::partial_sort(
      order, order.begin() + std::ssize(best), std::greater(),
      [&](std::size_t change) { return std::pair(probabilities[change], change); });
  for (const auto change : best) {
    auto candidate = make_candidate(search, change);
    if (is_listed(result, candidate.commits.front())) continue;
    candidate.confidence = weights.compute_confidence(probabilities[change]);
    candidate.is_stated = is_fix_by_id(search, change);
    if (candidate.is_stated) {
      candidate.confidence = std::max(candidate.confidence, min_id_confidence);
    } else if (is_unreliable) {
      candidate.confidence *= unreliable_confidence_factor;
    }
    result.candidates.push_back(std::move(candidate));
  }
  std::ranges::stable_sort(result.candidates, std::greater(), &FixCandidate::confidence);
  result.candidates.resize(std::min(result.candidates.size(), max_candidates));
  return result;
}

void remove_duplicate_merges(const commit_index::IndexedProject& project,
                             std::vector<FixCandidate>& candidates) {
  const auto& index = project.index;
  std::vector<commit_index::CommitPosition> listed;
  for (auto& candidate : candidates) {
    std::erase_if(candidate.commits, [&](const git::ObjectId& commit) {
      const auto position = index.find_position(commit);
      if (!position) return false;
      const bool is_duplicate = std::ranges::any_of(listed, [&](auto other) {
        return index.is_merged_by(*position, other) || index.is_merged_by(other, *position);
      });
      if (!is_duplicate) listed.push_back(*position);
      return is_duplicate;
    });
  }
  std::erase_if(candidates,
                [](const FixCandidate& candidate) { return candidate.commits.empty(); });
}

}  // namespace vulnlore::locate
