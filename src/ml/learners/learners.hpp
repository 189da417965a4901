#pragma once

// Registry of learners and their hyperparameters. The defaults are scikit-learn's.

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ml/learners/dataset.hpp"
#include "ml/learners/model.hpp"

namespace vulnlore::learners {

using Settings = std::map<std::string, double, std::less<>>;

struct Setting {
  enum class Scale : std::uint8_t { integer, log_integer, linear, log };
  struct Range {
    double min = 0;
    double max = 0;
  };

  std::string_view name;
  double default_value = 0;
  Scale scale = Scale::linear;
  Range valid_range;
  /// If empty, the search keeps `default_value`.
  Range search_range;

  [[nodiscard]] bool is_integer() const { return scale <= Scale::log_integer; }
};

struct Learner {
  std::string_view name;
  /// True if the learner produces a LinearModel or a TreeEnsemble.
  bool is_serializable = false;
  std::vector<Setting> settings;
  /// `settings` contains every setting, and `data` contains both classes.
  std::function<Model(const Dataset& data, const Settings& settings, std::uint64_t seed)> fit;
};

std::span<const Learner> get_learners();

/// Throws an Error that lists the valid names if `name` is unknown.
const Learner& find_learner(std::string_view name);

}  // namespace vulnlore::learners
