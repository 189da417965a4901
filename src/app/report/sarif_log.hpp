#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "base/table/cell.hpp"

namespace vulnlore::report {

struct SarifRule {
  std::string id;
  std::string name;
  std::string summary;
  std::string description;
  std::string help;
  std::vector<std::string> tags = {"security-review"};
  std::string level = "note";
  std::string precision = "low";
};

/// One location of a code flow.
struct SarifStep {
  std::string path;
  std::uint32_t line = 0;
  std::string message;
};

struct SarifResult {
  const SarifRule& rule;
  std::string message;
  std::string path;
  std::uint32_t first_line = 0;
  std::uint32_t last_line = 0;
  /// Input of the partial fingerprint; contains no line number.
  std::string fingerprint_key;
  std::vector<SarifStep> steps;
};

/// Builds a SARIF 2.1.0 log within the limits of GitHub code scanning.
class SarifLog {
 public:
  static constexpr std::size_t max_result_count = 25'000;

  /// Returns false if `result` would exceed the limit on the result count or the size.
  bool add_result(const SarifResult& result);

  /// Adds a notice and logs a warning if fewer than `total_result_count` results were added.
  std::string render(const std::vector<SarifRule>& rules, std::vector<std::string> notices,
                     std::size_t total_result_count);

 private:
  table::List results_;
  std::size_t text_bytes_ = 0;
  std::map<std::uint64_t, std::size_t> occurrence_counts_;
};

}  // namespace vulnlore::report
