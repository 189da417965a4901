#pragma once

// Builds version ranges from the introduced, fixed and last_affected events of OSV and CSAF.

#include <string>
#include <vector>

#include "advisory/version/range.hpp"

namespace vulnlore::record {

struct Event {
  enum class Kind { introduced, fixed, last_affected };

  Kind kind;
  /// An empty string sorts before every version.
  std::string version;

  [[nodiscard]] bool opens_range() const { return kind == Kind::introduced; }
};

/// `events` may be in any order.
std::vector<version::Range> build_ranges(std::vector<Event> events, version::Scheme scheme);

}  // namespace vulnlore::record
