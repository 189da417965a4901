#pragma once

// The settings of one cell in a negatives study; see docs/negatives-study.md.

#include <optional>
#include <string>
#include <vector>

#include "app/study/design.hpp"
#include "corpus/dataset/representation.hpp"
#include "corpus/dataset/sampling.hpp"
#include "ml/learners/search.hpp"
#include "scan/classifier/linevul.hpp"

namespace vulnlore::study {

struct NegativesSettings {
  enum class Task { score, count };
  /// `sample` tests at the training ratio; `projects` also tests on every held-out function.
  enum class Test { sample, projects };

  Task task = Task::score;
  Test test = Test::sample;
  std::vector<std::string> languages;
  /// The feature representation; nullopt selects raw text, the input of LineVul.
  std::optional<dataset::Representation> representation = dataset::Representation::ngrams;
  dataset::SplitMethod split = dataset::SplitMethod::project;
  dataset::SamplingRatio ratio = {1, 15};
  /// The learner and its settings. If the learner is null, `search` selects the learner.
  learners::LearnerConfig hyperparameters;
  learners::SearchOptions search;
  classifier::LineVulHyperparameters linevul;
  /// The maximum number of functions in the training set and in each test sample.
  std::size_t max_function_count = SIZE_MAX;
};

NegativesSettings parse_negatives_settings(const StudySettings& settings);

}  // namespace vulnlore::study
