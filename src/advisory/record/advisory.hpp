#pragma once

// The format-independent representation of one vulnerability report.

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "advisory/version/range.hpp"
#include "source/forge/commit_url.hpp"

namespace vulnlore::record {

enum class Format { text, row, cve5, nvd, osv, csaf };
enum class State { published, rejected, withdrawn };

struct Affected {
  std::string vendor;
  std::string product;
  /// Empty if the versions are unknown. Commit ranges go to `Advisory::fixes` instead.
  std::vector<version::Range> ranges;
  version::Scheme scheme = version::Scheme::generic;
  /// The record has version information that `ranges` cannot represent.
  bool incomplete = false;
  /// `ranges` only approximate the record, as when inferred from a list of fixed versions.
  bool inferred = false;
  /// The OSV ecosystem in lowercase, such as "pypi" or "debian:12". Empty if unknown.
  std::string ecosystem;
  /// The package name, if the record has one in addition to `product`.
  std::string package;
};

using Fix = forge::CommitReference;

struct Advisory {
  std::string id;
  std::vector<std::string> aliases;
  State state = State::published;
  std::string title;
  /// The English description, if the record has several languages.
  std::string description;
  /// Timestamps in the record's own format.
  std::string published;
  std::string modified;
  std::string assigner;
  /// CWE ids, such as "CWE-79".
  std::vector<std::string> cwes;
  std::vector<std::string> references;
  /// Collected from commit URLs and from the upper bounds of commit ranges.
  std::vector<Fix> fixes;
  /// The record's structured data only; nothing is extracted from `description`.
  std::vector<Affected> affected;

  Format format = Format::text;
  /// The input path. An archive member has a path such as "feed.zip/member.json".
  std::string file;
  std::size_t line = 1;
};

bool has_ranges(const std::vector<Affected>& products);

std::string_view get_name(Format format);
std::string_view get_name(State state);

/// Formats the file and line of `advisory` as in "feed.jsonl:12".
std::string format_location(const Advisory& advisory);

/// Returns the first CVE id among the id and aliases of `advisory`, or "".
std::string find_cve_id(const Advisory& advisory);

}  // namespace vulnlore::record
