#include "scan/ranker/training_set.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/hash.hpp"
#include "ml/stats/random.hpp"

namespace vulnlore::ranker {
namespace {

constexpr std::size_t negatives_per_snapshot = 200;
constexpr float negative_weight = 8;

float sum_label_weights(const SnapshotExample& example) {
  float sum = 0;
  for (const auto& [function, label_weight] : example.fixed) sum += label_weight;
  return sum;
}

std::vector<std::uint32_t> sample_negatives(const SnapshotExample& example, std::uint64_t seed) {
  auto negatives = example.outermost;
  std::erase_if(negatives,
                [&](std::uint32_t function) { return example.fixed.contains(function); });
  stats::Random(seed, hash_bytes(example.commit.to_hex())).shuffle_items(negatives);
  negatives.resize(std::min(negatives.size(), negatives_per_snapshot));
  return negatives;
}

}  // namespace

RankerTrainingSet sample_training_set(std::span<const SnapshotExample* const> examples,
                                      std::uint64_t seed) {
  std::map<std::string_view, std::vector<const SnapshotExample*>> by_project;
  for (const auto* example : examples) by_project[example->project].push_back(example);

  RankerTrainingSet training_set;
  double log_rate_sum = 0;
  for (const auto& [project, snapshots] : by_project) {
    float total_weight = 0;
    for (const auto* example : snapshots) total_weight += sum_label_weights(*example);
    // A project's weight is the fourth root of its total fix weight, so that large projects do not
    // dominate.
    const float scale = std::pow(total_weight, -0.75F);
    for (const auto* example : snapshots) {
      for (const auto& [function, label_weight] : example->fixed) {
        training_set.rows.push_back({example, function, training_set.project_count});
        training_set.targets.add_target(true, scale * label_weight);
      }
      const auto negatives = sample_negatives(*example, seed);
      for (const auto function : negatives) {
        training_set.rows.push_back({example, function, training_set.project_count});
        training_set.targets.add_target(
            false, negative_weight * scale * sum_label_weights(*example) / negatives.size());
      }
      log_rate_sum +=
          std::log(static_cast<double>(example->fixed.size()) / example->outermost.size());
    }
    ++training_set.project_count;
  }
  training_set.log_odds_shift =
      static_cast<float>(log_rate_sum / examples.size() + std::log(negative_weight));
  return training_set;
}

}  // namespace vulnlore::ranker
