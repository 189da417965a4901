#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "ml/learners/dataset.hpp"

namespace vulnlore::learners {

enum class Oversampling : std::uint8_t {
  none,
  /// Duplicates randomly drawn rows.
  random,
  /// Interpolates between a row and one of its five nearest neighbors in the same class.
  smote,
};

inline const std::map<std::string, Oversampling> oversampling_names = {
    {"none", Oversampling::none}, {"random", Oversampling::random}, {"smote", Oversampling::smote}};

/// Appends minority-class rows to `data` until both classes have the same size.
Dataset oversample_minority_class(Dataset data, Oversampling method, std::uint64_t seed);

}  // namespace vulnlore::learners
