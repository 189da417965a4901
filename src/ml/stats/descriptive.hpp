#pragma once

// An undefined statistic is nullopt, never zero.

#include <cstddef>
#include <optional>
#include <span>

namespace vulnlore::stats {

struct Counts {
  std::size_t correct = 0;
  std::size_t predicted = 0;
  std::size_t actual = 0;

  [[nodiscard]] std::optional<double> compute_precision() const;
  [[nodiscard]] std::optional<double> compute_recall() const;
  [[nodiscard]] std::optional<double> compute_f1() const;
};

std::optional<double> compute_mean(std::span<const double> values);
/// The sample standard deviation, which requires at least two `values`.
std::optional<double> compute_standard_deviation(std::span<const double> values);

}  // namespace vulnlore::stats
