#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include "source/diff/function_sample.hpp"

namespace vulnlore::evaluation {

/// An external model's prediction for one function.
struct Prediction {
  double score = 0;
  /// 0 if the input file has no line count column.
  float line_count = 0;
  /// Zero-based project index. Rows without a project name have the same index.
  std::uint32_t project = 0;
  bool is_positive = false;
  std::optional<diff::SampleRole> role;
};

/// Reads a CSV or JSON Lines `file`. Throws at the first invalid row, or if only one class occurs.
std::vector<Prediction> read_predictions(const std::filesystem::path& file);

}  // namespace vulnlore::evaluation
