#include "app/study/negatives_outcomes.hpp"

#include <algorithm>

#include "ml/stats/comparison.hpp"
#include "ml/stats/descriptive.hpp"

namespace vulnlore::study {

std::vector<double> NegativesOutcome::get_values(const std::string& measure) const {
  std::vector<double> all;
  all.reserve(repeats.size());
  for (const auto& record : repeats) {
    all.push_back(record.values.contains(measure) ? record.values.at(measure) : 0);
  }
  return all;
}

double NegativesOutcome::compute_mean(const std::string& measure) const {
  return *stats::compute_mean(get_values(measure));
}

bool NegativesOutcome::has_fixed_learner() const {
  return labels.at("learner") != "auto" && labels.at("learner") != "linevul";
}

std::vector<NegativesOutcome> collect_outcomes(std::span<const StudyCell> cells) {
  std::vector<NegativesOutcome> outcomes;
  std::map<StudySettings, std::size_t> indexes;
  for (const auto& cell : cells) {
    const auto ratio = cell.settings.contains("ratio")
                           ? dataset::parse_ratio(cell.settings.at("ratio"))
                           : NegativesSettings().ratio;
    auto labels = cell.settings;
    labels.erase("seed");
    labels["ratio"] = dataset::format_ratio(ratio);
    labels.insert({{"split", "project"},
                   {"representation", "ngrams"},
                   {"learner", "auto"},
                   {"oversampling", "none"},
                   {"test", "sample"}});
    for (const auto& record : cell.records) {
      if (!record.labels.contains("tested_on")) continue;
      labels["tested_on"] = record.labels.at("tested_on");
      const auto index = indexes.try_emplace(labels, outcomes.size()).first->second;
      if (index == outcomes.size()) outcomes.push_back({labels, ratio});
      outcomes[index].repeats.push_back(record);
    }
  }
  std::ranges::stable_sort(outcomes, {}, [](const NegativesOutcome& outcome) {
    return std::tuple(outcome["split"], outcome["representation"], outcome.ratio.hard == 0,
                      outcome.ratio.easy);
  });
  return outcomes;
}

const NegativesOutcome* find_counterpart(std::span<const NegativesOutcome> outcomes,
                                         const NegativesOutcome& reference,
                                         const std::string& label, const std::string& value) {
  auto labels = reference.labels;
  labels[label] = value;
  const auto found = std::ranges::find(outcomes, labels, &NegativesOutcome::labels);
  return found == outcomes.end() ? nullptr : &*found;
}

std::optional<EffectSize> compute_effect(std::span<const NegativesOutcome> outcomes,
                                         const NegativesOutcome& outcome,
                                         const std::string& measure) {
  const auto* baseline = find_counterpart(outcomes, outcome, "ratio", "1:1:0");
  if (baseline == nullptr || baseline == &outcome) return std::nullopt;
  const auto treatment = outcome.get_values(measure);
  const auto control = baseline->get_values(measure);
  if (std::min(treatment.size(), control.size()) < 2) return std::nullopt;
  return EffectSize{*stats::compute_cliffs_delta(treatment, control),
                    *stats::compute_mann_whitney_p(treatment, control)};
}

}  // namespace vulnlore::study
