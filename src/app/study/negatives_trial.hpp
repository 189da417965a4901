#pragma once

// Training and testing for one cell of a negatives study.

#include <filesystem>
#include <map>
#include <optional>
#include <vector>

#include "app/study/negatives_settings.hpp"
#include "app/study/study_kind.hpp"
#include "corpus/dataset/feature_store.hpp"

namespace vulnlore::study {

/// The functions of the selected languages, shared by all cells.
struct FunctionPopulation {
  FunctionPopulation(storage::Database& corpus, const std::vector<std::string>& languages,
                     bool needs_features);

  std::vector<dataset::Example> examples;
  std::optional<dataset::FeatureStore> features;
  std::map<std::optional<dataset::Representation>, dataset::RowIndices> distinct;
};

/// Returns one record per test set, with label `tested_on`: "same" for the training ratio, "other"
/// for the negative kind absent from training, and "projects" for all held-out functions.
std::vector<StudyRecord> run_negatives_trial(const NegativesSettings& settings,
                                             const FunctionPopulation& population,
                                             const std::filesystem::path& corpus,
                                             std::uint64_t seed);

}  // namespace vulnlore::study
