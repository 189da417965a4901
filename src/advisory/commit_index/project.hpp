#pragma once

#include <filesystem>
#include <set>
#include <string>

#include "advisory/commit_index/index.hpp"
#include "advisory/commit_index/releases.hpp"

namespace vulnlore::commit_index {

/// A repository with its commit index and releases, reusable across advisories.
class IndexedProject {
 public:
  /// Throws Error unless `directory` is in a repository with at least one commit.
  IndexedProject(const std::filesystem::path& directory, storage::Cache& cache);
  IndexedProject(const IndexedProject&) = delete;
  IndexedProject& operator=(const IndexedProject&) = delete;

  /// Returns true if `text` contains a project name derived from the directory, the origin URL or
  /// the tags.
  [[nodiscard]] bool is_named_in(std::string_view text) const;
  [[nodiscard]] bool has_name(std::string_view word) const;
  /// Returns true if `product` contains a project name, or its first word occurs in the README's
  /// title.
  [[nodiscard]] bool matches_product(std::string_view product) const;

  /// Returns nullopt if `hash` is not in the clone.
  [[nodiscard]] std::optional<git::ObjectId> find_commit(const std::string& hash) const;

  const git::Repository repository;
  const std::vector<git::Ref> refs;
  const CommitIndex index;
  const ReleaseIndex releases;
  /// The mean of `CommitSummary::field_sizes` over the commits in which the field is not empty.
  std::array<float, field_count> mean_field_sizes{};

 private:
  void add_name(std::string_view name);

  std::set<std::string> names_;
  std::string title_letters_;
};

}  // namespace vulnlore::commit_index
