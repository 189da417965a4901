#pragma once

// The repeats of each measurement in a negatives study, grouped for its tables and findings.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/study/negatives_settings.hpp"
#include "app/study/study_kind.hpp"

namespace vulnlore::study {

struct NegativesOutcome {
  /// The cell's settings without "seed", with defaults for the main settings, plus `tested_on`.
  StudySettings labels;
  dataset::SamplingRatio ratio;
  std::vector<StudyRecord> repeats;

  [[nodiscard]] const std::string& operator[](const std::string& label) const {
    return labels.at(label);
  }
  /// Returns one value per repeat. An undefined `measure` (the model flagged all or no functions)
  /// counts as 0.
  [[nodiscard]] std::vector<double> get_values(const std::string& measure) const;
  [[nodiscard]] double compute_mean(const std::string& measure) const;
  /// Returns true if the learner is neither "auto" nor "linevul".
  [[nodiscard]] bool has_fixed_learner() const;
};

std::vector<NegativesOutcome> collect_outcomes(std::span<const StudyCell> cells);

/// Returns the outcome that equals `reference` with `label` set to `value`, or nullptr.
const NegativesOutcome* find_counterpart(std::span<const NegativesOutcome> outcomes,
                                         const NegativesOutcome& reference,
                                         const std::string& label, const std::string& value);

struct EffectSize {
  double delta = 0;
  double p = 1;
};

/// Compares `outcome` with the same learner at ratio 1:1:0.
std::optional<EffectSize> compute_effect(std::span<const NegativesOutcome> outcomes,
                                         const NegativesOutcome& outcome,
                                         const std::string& measure);

}  // namespace vulnlore::study
