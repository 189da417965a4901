#include "analysis/dataflow/ranking.hpp"

#include <array>
#include <cmath>
#include <queue>
#include <unordered_map>

#include "analysis/resolution/hash_index.hpp"

namespace vulnlore::dataflow {
namespace {

using resolution::combine_keys;

/// A location shared by paths. A score is multiplied by `(1 + n) ^ -exponent`, where `n`
/// counts the higher-ranked paths with the same key.
struct Overlap {
  std::uint64_t key = 0;
  double exponent = 0;
};

using Overlaps = std::array<Overlap, 4>;

Overlaps compute_overlaps(const Program& program, const TaintPath& path) {
  constexpr std::uint32_t lines_per_region = 10;
  const auto weakness = std::to_underlying(path.weakness);
  const auto make_region_key = [&](ValueRef value, std::uint32_t line_count, std::uint64_t scope) {
    return combine_keys(combine_keys(value.file, program.get_value(value).line / line_count),
                        scope);
  };
  const ProcedureRef procedure{path.focus.file, program.get_value(path.focus).procedure};
  return {{{make_region_key(path.focus, lines_per_region, weakness), 0.7},
           {make_region_key(path.values.front(), 1, UINT32_MAX), 0.3},
           {combine_keys(combine_keys(pack_reference(procedure), weakness), 1), 0.2},
           {combine_keys(path.focus.file, UINT32_MAX), 0.15}}};
}

}  // namespace

void rank_paths(const Program& program, std::vector<TaintPath>& paths) {
  std::vector<Overlaps> overlaps;
  // The negated index keeps the order of ties.
  std::priority_queue<std::pair<double, std::ptrdiff_t>> queue;
  for (const auto& path : paths) {
    queue.emplace(path.probability, -std::ssize(overlaps));
    overlaps.push_back(compute_overlaps(program, path));
  }
  std::unordered_map<std::uint64_t, std::size_t> counts;
  std::vector<TaintPath> ranked;
  // Scores only decrease, so a path that still leads after an update is the best one. The
  // tolerance bounds the number of updates.
  constexpr double tolerance = 0.98;
  while (!queue.empty()) {
    const auto [bound, negated_index] = queue.top();
    queue.pop();
    auto& path = paths[-negated_index];
    double score = path.probability;
    for (const auto& [key, exponent] : overlaps[-negated_index]) {
      score *= std::pow(1 + counts[key], -exponent);
    }
    if (score < bound * tolerance) {
      queue.emplace(score, negated_index);
      continue;
    }
    for (const auto& overlap : overlaps[-negated_index]) ++counts[overlap.key];
    path.probability = bound;
    ranked.push_back(std::move(path));
  }
  paths = std::move(ranked);
}

}  // namespace vulnlore::dataflow
