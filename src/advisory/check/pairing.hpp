#pragma once

// A description is less precise than a record, so a recorded range and a claim are paired if they
// can mean the same versions.

#include <span>
#include <vector>

#include "advisory/extract/extraction.hpp"

namespace vulnlore::check {

/// Compares `left` and `right` under `scheme` and the generic scheme, where "2.0" equals "2.0.0".
bool is_same_version(std::string_view left, std::string_view right, version::Scheme scheme);

/// Whether `range` has the upper bound of `claim`, and its lower bound if `claim` states one.
bool is_compatible(const version::Range& range, const extract::Claim& claim,
                   version::Scheme scheme);

struct Pairing {
  std::vector<bool> is_claim_paired;
  std::vector<bool> is_range_paired;
};

/// Pairs `claims` with compatible `ranges`, and lists of exact versions with enclosing ranges.
Pairing pair_ranges(std::span<const extract::Claim> claims, std::span<const version::Range> ranges,
                    version::Scheme scheme);

}  // namespace vulnlore::check
