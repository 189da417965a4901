#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "advisory/extract/extraction.hpp"

namespace vulnlore::check {

/// The result of comparing a record with another source, in ascending order of severity.
enum class Verdict {
  inconclusive,
  agreement,
  /// The record omits versions that the other source reports as affected.
  underclaim,
  /// The record includes versions that the other source does not report as affected.
  overclaim,
  /// Both an underclaim and an overclaim.
  conflict,
};

std::string_view get_name(Verdict verdict);
constexpr bool is_disagreement(Verdict verdict) { return verdict > Verdict::agreement; }

/// The outcome for one product of one advisory.
struct Finding {
  Verdict verdict = Verdict::inconclusive;
  std::string reason;
  std::string product;
  /// The ranges from the description or from the other source.
  std::vector<version::Range> stated;
  std::vector<version::Range> recorded;
  /// The sorted byte spans of the description that `stated` was extracted from.
  std::vector<extract::Span> evidence;
};

/// Compares the `recorded` products with the `stated` extraction. Returns at least one finding.
std::vector<Finding> compare_products(const extract::Extraction& stated,
                                      const std::vector<record::Affected>& recorded,
                                      std::string_view description = {});

}  // namespace vulnlore::check
