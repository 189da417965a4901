#pragma once

// Comparison of the records that several sources publish for one advisory.

#include <map>
#include <string>
#include <vector>

#include "advisory/check/finding.hpp"

namespace vulnlore::check {

/// One source's record of an advisory, without its description.
struct SourceRecord {
  std::string id;
  std::string location;
  record::State state = record::State::published;
  /// The record's structured data or, if that has no ranges, the extraction from its description.
  std::vector<record::Affected> affected;
};

struct SourceFinding {
  Finding finding;
  /// The source of Finding::recorded.
  const SourceRecord* record = nullptr;
  const SourceRecord* other = nullptr;
};

class SourceComparer {
 public:
  void add_advisory(const record::Advisory& advisory, const extract::Extraction& extraction);

  /// Compares each source with the first one that has its id or its CVE alias.
  [[nodiscard]] std::vector<SourceFinding> compare_records() const;

 private:
  std::map<std::string, std::vector<SourceRecord>> by_id_;
};

}  // namespace vulnlore::check
