#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "source/forge/origin.hpp"
#include "source/git/repository.hpp"

namespace vulnlore::forge {

/// A directory of bare or non-bare clones, each at `owner/name`.
struct CloneDirectory {
  std::filesystem::path directory;
  bool offline = false;
  /// Hosts allowed for cloning, in addition to the well-known forges.
  std::vector<std::string> allowed_hosts;

  /// Returns the path of the clone `name`, ignoring letter case and a ".git" suffix.
  [[nodiscard]] std::optional<std::filesystem::path> find_clone(const std::string& name) const;
  /// Returns the path of the clone of `origin`, cloning it if it is missing and its host is
  /// allowed.
  [[nodiscard]] std::filesystem::path find_or_clone(const RepositoryOrigin& origin) const;
  /// Resolves `hash`, fetching the commit from `origin` if it is missing and the host is allowed.
  [[nodiscard]] git::ObjectId resolve_or_fetch_commit(const git::Repository& repository,
                                                      const RepositoryOrigin& origin,
                                                      const std::string& hash) const;

 private:
  [[nodiscard]] bool is_network_allowed(const RepositoryOrigin& origin) const;
};

}  // namespace vulnlore::forge
