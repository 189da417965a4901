#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "ml/learners/learners.hpp"
#include "ml/learners/oversampling.hpp"

namespace vulnlore::learners {

/// Determines a model together with the training data and the seed.
struct LearnerConfig {
  const Learner* learner = nullptr;
  /// Missing settings have their default values.
  Settings settings;
  Oversampling oversampling = Oversampling::none;
};

/// Parses `text` such as "random_forest trees=500 min_leaf=2". Throws on an invalid name or value.
LearnerConfig parse_learner_config(std::string_view text);
/// The inverse of `parse_learner_config`.
std::string format_learner_config(const LearnerConfig& config);

/// Scaling and oversampling use only the rows of `data`. Throws unless `data` has both classes.
Model fit_model(const LearnerConfig& config, const Dataset& data, std::uint64_t seed);

}  // namespace vulnlore::learners
