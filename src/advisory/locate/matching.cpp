#include "advisory/locate/matching.hpp"

#include <algorithm>
#include <bit>
#include <bitset>
#include <cmath>

namespace vulnlore::locate {
namespace {

/// BM25's length normalization, with a term frequency of 1.
float compute_length_norm(float size, float mean_size) {
  constexpr float saturation = 1.2F;
  constexpr float length_weight = 0.6F;
  return (saturation + 1) /
         (1 + saturation * (1 - length_weight + length_weight * size / mean_size));
}

bool is_message(commit_index::CommitField field) {
  return field == commit_index::CommitField::subject || field == commit_index::CommitField::body;
}

}  // namespace

void MatchScores::update_maximum(const MatchScores& other) {
  using Sums = std::array<float, sizeof(MatchScores) / sizeof(float)>;
  auto sums = std::bit_cast<Sums>(*this);
  std::ranges::transform(sums, std::bit_cast<Sums>(other), sums.begin(), std::ranges::max);
  *this = std::bit_cast<MatchScores>(sums);
}

QueryMatches::QueryMatches(const commit_index::IndexedProject& project,
                           std::span<const QueryTerm> query_terms,
                           std::span<const float> term_weights)
    : counts_(query_terms.size()),
      weights_(query_terms.size()),
      by_change_(project.index.get_changes().size()) {
  const auto& index = project.index;
  find_hits(index, query_terms);
  const double commit_count = index.get_commits().size();
  for (std::size_t query_term = 0; query_term < query_terms.size(); ++query_term) {
    std::ranges::transform(counts_[query_term], weights_[query_term].begin(), [&](double count) {
      return term_weights[query_term] * std::log((commit_count + 1) / (count + 0.5));
    });
  }
  for (std::span<const TermHit> rest = hits_; !rest.empty();) {
    const auto commit = rest.front().commit;
    const std::span commit_hits(rest.begin(), std::ranges::find_if(rest, [&](const TermHit& hit) {
                                  return hit.commit != commit;
                                }));
    const auto match = compute_scores(project, query_terms, commit_hits);
    by_change_[index.get_change(commit)].update_maximum(match);
    max_scores_.update_maximum(match);
    rest = rest.subspan(commit_hits.size());
  }
}

void QueryMatches::find_hits(const commit_index::CommitIndex& index,
                             std::span<const QueryTerm> query_terms) {
  constexpr unsigned filter_bits = 16;
  const auto get_slot = [](commit_index::Term term) { return term >> (32 - filter_bits); };
  std::bitset<std::size_t{1} << filter_bits> filter;
  for (const auto& query_term : query_terms) filter.set(get_slot(query_term.term));

  std::vector<commit_index::CommitPosition> last_seen(query_terms.size(), UINT32_MAX);
  for (commit_index::CommitPosition commit = 0; commit < index.get_commits().size(); ++commit) {
    for (const auto term : index.get_commits()[commit].terms) {
      if (!filter[get_slot(term)]) continue;
      for (const auto& found : std::ranges::equal_range(
               query_terms, commit_index::clear_field(term), {}, &QueryTerm::term)) {
        const std::uint32_t query_term = &found - query_terms.data();
        hits_.push_back(
            {commit, query_term, commit_index::CommitField(commit_index::get_field(term))});
        ++counts_[query_term][commit_index::get_field(term)];
        counts_[query_term].back() += std::exchange(last_seen[query_term], commit) != commit;
      }
    }
  }
}

MatchScores QueryMatches::compute_scores(const commit_index::IndexedProject& project,
                                         std::span<const QueryTerm> query_terms,
                                         std::span<const TermHit> hits) const {
  const auto& commit = project.index.get_commits()[hits.front().commit];
  MatchScores match;
  commit_index::Term last_counted = 0;
  for (const auto& hit : hits) {
    const auto field = static_cast<std::size_t>(hit.field);
    const auto& [term, role, text] = query_terms[hit.query_term];
    const float weight = get_weight(hit);
    const float normalized =
        weight * compute_length_norm(commit.field_sizes[field], project.mean_field_sizes[field]);
    if (role <= TermRole::file && std::exchange(last_counted, term) != term) {
      match.any_field += weights_[hit.query_term].back();
      if (role != TermRole::word) {
        match.max_name_weight = std::max(match.max_name_weight, weights_[hit.query_term].back());
      }
    }
    const auto keep_if_in_message = [&](float value) { return is_message(hit.field) ? value : 0; };
    switch (role) {
      case TermRole::word:
        match.words[field] += normalized;
        break;
      case TermRole::name:
        match.names[field] += normalized;
        break;
      case TermRole::file:
        match.files += hit.field == commit_index::CommitField::path ? weight : 0;
        break;
      case TermRole::pair:
        match.pairs += normalized;
        break;
      case TermRole::mitigation:
        match.mitigations_in_message += keep_if_in_message(normalized);
        match.mitigations_in_code += hit.field >= commit_index::CommitField::added ? normalized : 0;
        break;
      case TermRole::id:
        (is_message(hit.field) ? match.ids_in_message : match.ids_in_diff) = 1;
        break;
      case TermRole::ticket:
        match.tickets = std::max(match.tickets, keep_if_in_message(weight));
        break;
      case TermRole::version:
        match.versions_in_message += keep_if_in_message(weight);
        break;
    }
  }
  return match;
}

std::span<const TermHit> QueryMatches::get_commit_hits(commit_index::CommitPosition commit) const {
  const auto commit_hits = std::ranges::equal_range(hits_, commit, {}, &TermHit::commit);
  return {commit_hits.begin(), commit_hits.end()};
}

}  // namespace vulnlore::locate
