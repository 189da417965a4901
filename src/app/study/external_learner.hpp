#pragma once

// Caller-supplied learners, such as scikit-learn estimators. A design refers to them by name, like
// built-in learners.

#include <cstdint>
#include <map>
#include <string>

#include "ml/learners/learners.hpp"

namespace vulnlore::study {

struct ExternalLearner {
  decltype(learners::Learner::fit) fit;
  /// A hash of the learner's code and settings, so that a modified learner does not reuse cached
  /// results.
  std::uint64_t hash = 0;
};

using ExternalLearners = std::map<std::string, ExternalLearner>;

}  // namespace vulnlore::study
