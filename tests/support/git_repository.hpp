#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "support/scratch_directory.hpp"

namespace vulnlore::testing {

/// A repository created with the git executable, with deterministic commit dates.
class GitRepository {
 public:
  GitRepository(const ScratchDirectory& scratch, std::string name);

  [[nodiscard]] std::filesystem::path get_path() const { return scratch_ / name_; }

  /// Runs git with `arguments` in the repository and returns its trimmed output. Throws on failure.
  std::string run_git(const std::string& arguments) const;

  /// Writes `files`, commits all changes one day after the previous commit, and returns the hash.
  std::string commit_files(const std::string& message,
                           const std::map<std::string, std::string>& files);
  /// Merges `branch` one day after the previous commit and returns the merge commit's hash.
  std::string merge_branch(const std::string& branch);

  /// Sets the date of the next commit to January of `year`.
  void set_year(int year);

 private:
  const ScratchDirectory& scratch_;
  std::string name_;
  std::int64_t time_ = 0;
};

}  // namespace vulnlore::testing
