#pragma once

#include <string>
#include <vector>

namespace vulnlore::testing {

/// A line of tests/fixtures/phrasings.txt.
struct Phrasing {
  std::string text;
  /// `text` with its span markers.
  std::string marked;
  std::string expected;
};

std::vector<Phrasing> load_phrasings();

}  // namespace vulnlore::testing
