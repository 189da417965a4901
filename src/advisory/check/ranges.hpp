#pragma once

#include <string>
#include <vector>

#include "advisory/check/finding.hpp"

namespace vulnlore::check {

/// Data from the advisory's other products, used to detect extraction artifacts.
struct ComparisonContext {
  /// The claims of stated products that may be the same product under another name.
  std::vector<extract::Claim> related_claims;
  /// The ranges of recorded products that may be the same product under another name.
  std::vector<version::Range> related_ranges;
  /// The words of the description that contain a digit.
  std::vector<std::string> mentioned_versions;
  /// The bounds of every claim in the description.
  std::vector<std::string> extracted_versions;
};

/// Whether `claim` is reliable enough to report a disagreement.
bool is_reliable(const extract::Claim& claim);

/// Compares the ranges of one product. Leaves Finding::product and Finding::evidence empty.
Finding compare_ranges(const std::vector<extract::Claim>& claims, const record::Affected& recorded,
                       const ComparisonContext& context = {});

}  // namespace vulnlore::check
