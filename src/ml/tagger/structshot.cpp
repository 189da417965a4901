#include "ml/tagger/structshot.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>

#include "base/error.hpp"
#include "ml/stats/random.hpp"
#include "ml/transformer/kernels.hpp"

namespace vulnlore::tagger {
namespace {

/// The exponent that flattens the transition probabilities, so that they only break near-ties.
constexpr double temperature = 0.05;

/// Transitions are abstract: they distinguish only whether a word is inside a mention, not its
/// kind.
enum SourceState { from_start, from_outside, from_inside };
enum TargetState { to_outside, to_same, to_other };

using TransitionCounts = std::array<std::array<double, 3>, 3>;

SourceState get_source_state(std::string_view last) {
  if (last.empty()) return from_start;
  return last == outside_tag ? from_outside : from_inside;
}

TargetState get_target_state(std::string_view last, std::string_view kind) {
  if (kind == outside_tag) return to_outside;
  return kind == last ? to_same : to_other;
}

TransitionCounts count_transitions(std::span<const Sentence> sentences) {
  TransitionCounts counts{};
  for (const auto& sentence : sentences) {
    std::string_view last;
    for (const auto& tag : sentence.tags) {
      const auto kind = get_tag_kind(tag);
      if (kind.empty()) continue;
      ++counts[get_source_state(last)][get_target_state(last, kind)];
      last = kind;
    }
  }
  return counts;
}

/// Returns the log probability of each kind after `last`, which is empty at the sentence start.
std::vector<double> compute_log_transitions(std::string_view last,
                                            std::span<const std::string> kinds,
                                            const TransitionCounts& counts) {
  const auto from = get_source_state(last);
  const double other_kind_count = kinds.size() - (from == from_inside ? 2 : 1);
  std::vector<double> row;
  for (const auto& kind : kinds) {
    const auto to = get_target_state(last, kind);
    // Additive smoothing by 0.5 gives unobserved transitions a nonzero probability.
    row.push_back(
        std::pow((counts[from][to] + 0.5) / (to == to_other ? other_kind_count : 1), temperature));
  }
  const double total = std::accumulate(row.begin(), row.end(), 0.0);
  for (double& value : row) value = std::log(value / total);
  return row;
}

float compute_norm(std::span<const float> state) {
  return std::max(std::sqrt(transformer::compute_dot_product(state, state.data())), 1e-12F);
}

}  // namespace

StructShot::StructShot(const Tagger& tagger, std::span<const Sentence> support,
                       NeighborRule neighbor, std::span<const Sentence> transitions_from)
    : hidden_size_(tagger.get_model().config.hidden_size), neighbor_(neighbor), examples_(1) {
  const auto states = tagger.embed_sentences(collect_words(support));
  for (std::size_t index = 0; index < support.size(); ++index) {
    std::map<std::string_view, std::vector<float>> by_kind;
    for (std::size_t word = 0; word < support[index].tags.size(); ++word) {
      const auto state = std::span(states[index]).subspan(word * hidden_size_, hidden_size_);
      auto& vectors = by_kind[get_tag_kind(support[index].tags[word])];
      for (const float length = compute_norm(state); const float value : state)
        vectors.push_back(value / length);
    }
    by_kind.erase("");
    for (auto& [kind, vectors] : by_kind) {
      const std::size_t kind_index = std::ranges::find(kinds_, kind) - kinds_.begin();
      if (kind_index == kinds_.size()) kinds_.emplace_back(kind);
      examples_.resize(kinds_.size());
      examples_[kind_index].push_back(std::move(vectors));
    }
  }
  if (kinds_.size() == 1 || examples_.front().empty()) {
    throw Error("a support set needs both tagged words and words tagged O");
  }
  const auto counts = count_transitions(transitions_from.empty() ? support : transitions_from);
  for (const auto& kind : kinds_)
    transitions_.push_back(compute_log_transitions(kind, kinds_, counts));
  transitions_.push_back(compute_log_transitions("", kinds_, counts));
}

void StructShot::compute_emissions(std::span<const float> state,
                                   std::span<float> probabilities) const {
  const float length = compute_norm(state);
  float total = 0;
  for (std::size_t kind = 0; kind < kinds_.size(); ++kind) {
    float first = -length;
    float second = -length;
    for (const auto& vectors : examples_[kind]) {
      float nearest = -length;
      for (std::size_t offset = 0; offset < vectors.size(); offset += hidden_size_) {
        nearest = std::max(nearest, transformer::compute_dot_product(state, &vectors[offset]));
      }
      second = std::max(second, std::min(first, nearest));
      first = std::max(first, nearest);
    }
    const bool uses_second_nearest =
        neighbor_ == NeighborRule::second && examples_[kind].size() >= 3;
    const float squared_distance = 2 - 2 * (uses_second_nearest ? second : first) / length;
    total += probabilities[kind] = std::exp(-squared_distance);
  }
  for (float& probability : probabilities) probability /= total;
}

Tagging StructShot::classify_states(std::span<const float> states) const {
  const auto words = states.size() / hidden_size_;
  const auto kinds = kinds_.size();
  Tagging tagging{std::vector<std::string>(words), std::vector<float>(words * kinds)};
  std::vector<std::size_t> backpointers(words * kinds);
  std::vector<double> best = transitions_.back();
  for (std::size_t word = 0; word < words; ++word) {
    const auto probabilities = std::span(tagging.probabilities).subspan(word * kinds, kinds);
    compute_emissions(states.subspan(word * hidden_size_, hidden_size_), probabilities);
    const auto before = best;
    for (std::size_t kind = 0; kind < kinds; ++kind) {
      auto& source = backpointers[word * kinds + kind];
      const auto get_path_score = [&](std::size_t from) {
        return before[from] + transitions_[from][kind];
      };
      for (std::size_t from = 1; from < kinds; ++from) {
        if (get_path_score(from) > get_path_score(source)) source = from;
      }
      best[kind] =
          (word == 0 ? before[kind] : get_path_score(source)) + std::log(probabilities[kind]);
    }
  }
  std::size_t kind = std::ranges::max_element(best) - best.begin();
  for (auto word = words; word-- > 0; kind = backpointers[word * kinds + kind]) {
    tagging.tags[word] = kinds_[kind];
  }
  return tagging;
}

std::vector<Sentence> sample_support(std::vector<Sentence> sentences, std::size_t shots,
                                     std::uint64_t seed) {
  stats::Random(seed).shuffle_items(sentences);
  std::map<std::string, std::size_t> available;
  for (const auto& sentence : sentences) {
    for (const auto& mention : find_mentions(sentence.tags)) ++available[mention.kind];
  }
  std::vector<std::pair<std::string, std::size_t>> rarest_first(available.begin(), available.end());
  std::ranges::stable_sort(rarest_first, {}, [](const auto& entry) { return entry.second; });

  std::vector<Sentence> support;
  std::map<std::string, std::size_t> selected_counts;
  for (const auto& [kind, count] : rarest_first) {
    for (auto& sentence : sentences) {
      if (selected_counts[kind] >= shots) break;
      const auto mentions = find_mentions(sentence.tags);
      if (std::ranges::find(mentions, kind, &Mention::kind) == mentions.end()) continue;
      for (const auto& mention : mentions) ++selected_counts[mention.kind];
      support.push_back(std::exchange(sentence, {}));
    }
  }
  return support;
}

}  // namespace vulnlore::tagger
