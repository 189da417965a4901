#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "source/codebase/codebase.hpp"
#include "source/diff/function_sample.hpp"

namespace vulnlore::mining {

/// Finds the units of later commits in one snapshot, parsing only candidate files.
class SnapshotFinder {
 public:
  SnapshotFinder(const git::Repository& repository, const git::ObjectId& commit);

  /// Returns the snapshot's version of `query`, or null. A top-level or template unit is matched by
  /// `query.text` if its fingerprint differs.
  const diff::FunctionSample* find_unit(const diff::FunctionSample& query);

 private:
  /// The units of one file that have the same scope and name. The maps contain indices into
  /// `samples`, of the first unit with each key.
  struct NameGroup {
    std::vector<diff::FunctionSample> samples;
    std::unordered_map<std::uint64_t, std::size_t> by_fingerprint;
    std::unordered_map<std::uint64_t, std::size_t> by_signature;
    /// Top-level and template units by line hash; SIZE_MAX if several units contain the line.
    std::unordered_map<std::uint64_t, std::size_t> by_line;

    void add_sample(diff::FunctionSample sample);
    [[nodiscard]] const diff::FunctionSample* find_by_lines(std::string_view text) const;
  };
  /// Maps (scope, name) to the file's units with that scope and name.
  using NameGroups = std::map<std::pair<std::string, std::string>, NameGroup>;

  [[nodiscard]] const codebase::SourceFile* find_file(std::string_view path) const;
  const NameGroups& load_units(const codebase::SourceFile& file);

  codebase::Codebase codebase_;
  std::multimap<std::string_view, const codebase::SourceFile*> by_name_;
  std::map<const codebase::SourceFile*, NameGroups> units_;
};

}  // namespace vulnlore::mining
