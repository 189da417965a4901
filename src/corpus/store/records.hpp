#pragma once

// The records that mining produces and a corpus stores.

#include <cstdint>
#include <string>
#include <vector>

#include "base/date.hpp"
#include "source/diff/function_sample.hpp"
#include "source/git/object_id.hpp"

namespace vulnlore::store {

/// The metadata that a fix list gives for a commit. Every field may be empty.
struct FixMetadata {
  std::string advisory;
  std::string cwe;
  /// The data set or method that identified the commit as a fix.
  std::string source;
  std::string split;

  auto operator<=>(const FixMetadata&) const = default;
};

struct Fix {
  git::ObjectId commit;
  Timestamp time = 0;
  std::vector<diff::FunctionPair> pairs;
};

struct FixedLater {
  std::string path;
  std::string name;
  std::uint32_t start_line = 0;
  std::uint32_t end_line = 0;
  git::ObjectId fix;
};

struct Snapshot {
  Timestamp as_of = 0;
  git::ObjectId commit;
  /// One entry per function and fix.
  std::vector<FixedLater> fixed_later;
};

}  // namespace vulnlore::store
