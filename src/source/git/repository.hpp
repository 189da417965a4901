#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/date.hpp"
#include "source/git/object_id.hpp"

struct git_repository;
struct git_odb;

namespace vulnlore::git {

struct Commit {
  ObjectId id;
  ObjectId tree;
  /// Empty at the boundary of a shallow clone.
  std::vector<ObjectId> parents;
  /// Committer time.
  Timestamp time = 0;
  /// Author time, which a cherry-pick preserves.
  Timestamp author_time = 0;
  std::string author_email;
  std::string message;

  [[nodiscard]] std::string get_subject() const;
};

/// Returns true if `directory` itself is the root of a work tree or a bare repository.
bool is_repository(const std::filesystem::path& directory);

/// Thread-safe, read-only access to a repository. Copies share their state.
class Repository {
 public:
  /// Opens the repository, bare or not, at `directory` without searching its parents.
  static Repository open(const std::filesystem::path& directory);
  /// Opens the repository that contains `directory`, or returns nullopt.
  static std::optional<Repository> discover(const std::filesystem::path& directory);

  [[nodiscard]] const std::filesystem::path& get_git_directory() const;
  /// Returns nullopt for a bare repository.
  [[nodiscard]] std::optional<std::filesystem::path> get_work_tree() const;
  [[nodiscard]] bool is_shallow() const;
  /// Returns true for a shallow clone or a repository with grafts.
  [[nodiscard]] bool has_mutable_parents() const;
  /// Returns true for a sparse checkout.
  [[nodiscard]] bool is_sparse() const;

  [[nodiscard]] bool has_object(const ObjectId& object) const;
  /// Returns the commit that `revision`, such as "v1.2" or "HEAD~3", names.
  [[nodiscard]] ObjectId resolve_revision(const std::string& revision) const;
  /// Returns nullopt if HEAD is unborn.
  [[nodiscard]] std::optional<ObjectId> find_head() const;
  [[nodiscard]] Commit read_commit(const ObjectId& id) const;
  /// Returns nullopt if the blob exceeds `max_bytes`. Throws Error if it is missing from the clone.
  [[nodiscard]] std::optional<std::string> read_blob(const ObjectId& id,
                                                     std::size_t max_bytes) const;
  /// The paths in the index, sorted.
  [[nodiscard]] std::vector<std::string> list_tracked_paths() const;

  /// Returns the calling thread's handle: libgit2 locks a shared handle for the duration of each
  /// read.
  [[nodiscard]] git_repository* get_handle() const;
  [[nodiscard]] git_odb* get_object_database() const;

 private:
  struct State;
  explicit Repository(std::filesystem::path directory);

  std::shared_ptr<State> state_;
};

}  // namespace vulnlore::git
