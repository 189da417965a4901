#include "source/forge/clones.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/logging.hpp"
#include "base/words.hpp"
#include "source/git/clone.hpp"

namespace vulnlore::forge {
namespace {

namespace fs = std::filesystem;

std::optional<fs::path> find_child_directory(const fs::path& directory, std::string_view name) {
  std::error_code error_code;
  if (fs::is_directory(directory / name, error_code)) return directory / name;
  const auto lowercase_name = to_lower(name);
  for (const auto& entry : fs::directory_iterator(directory, error_code)) {
    const auto found = to_lower(entry.path().filename().string());
    if (found == lowercase_name || found == lowercase_name + ".git") return entry.path();
  }
  return std::nullopt;
}

}  // namespace

std::optional<fs::path> CloneDirectory::find_clone(const std::string& name) const {
  if (name.starts_with('/')) return std::nullopt;
  std::optional<fs::path> found = directory;
  for (const auto part : split_text(name, '/')) {
    if (found) found = find_child_directory(*found, part);
  }
  return found;
}

fs::path CloneDirectory::find_or_clone(const RepositoryOrigin& origin) const {
  if (origin.host.empty()) return origin.directory;
  if (auto found = find_clone(origin.name)) return *found;
  if (!origin.directory.empty()) return origin.directory;

  auto destination = directory / origin.name;
  if (offline)
    throw Error(fmt::format("no clone at {}, and --offline is set", destination.string()));
  if (!is_network_allowed(origin)) {
    throw Error(fmt::format(
        "{0} is not a well-known forge; to clone from it, pass --allow-host {0}", origin.host));
  }
  log_info(fmt::format("Cloning {} into {}", origin.get_url(), destination.string()));
  git::clone_repository(origin.get_url(), destination);
  return destination;
}

git::ObjectId CloneDirectory::resolve_or_fetch_commit(const git::Repository& repository,
                                                      const RepositoryOrigin& origin,
                                                      const std::string& hash) const {
  try {
    return repository.resolve_revision(hash);
  } catch (const Error&) {
    if (!is_network_allowed(origin)) throw;
  }
  git::fetch_commit(origin.get_url(), repository.get_git_directory(), hash);
  return repository.resolve_revision(hash);
}

bool CloneDirectory::is_network_allowed(const RepositoryOrigin& origin) const {
  static const WordSet forges(
      "github.com gitlab.com bitbucket.org codeberg.org git.sr.ht gitlab.gnome.org "
      "gitlab.freedesktop.org salsa.debian.org git.kernel.org");
  const auto is_origin_host = [&](const std::string& host) {
    return to_lower(host) == origin.host;
  };
  return !offline &&
         (forges.contains(origin.host) || std::ranges::any_of(allowed_hosts, is_origin_host));
}

}  // namespace vulnlore::forge
