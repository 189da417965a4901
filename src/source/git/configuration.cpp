#include "source/git/configuration.hpp"

#include <cstdlib>

#include "source/git/library.hpp"

namespace vulnlore::git {

std::filesystem::path get_global_ignore_path(const Repository& repository) {
  const auto configuration = make_handle<git_config_free>(
      "cannot read the configuration", git_repository_config, repository.get_handle());
  git_buf buffer{};
  const Handle<git_buf, git_buf_dispose> buffer_guard(&buffer);
  if (git_config_get_path(&buffer, configuration.get(), "core.excludesFile") == 0)
    return buffer.ptr;

  const char* xdg_config_home = std::getenv("XDG_CONFIG_HOME");
  if (xdg_config_home != nullptr && *xdg_config_home != '\0') {
    return std::filesystem::path(xdg_config_home) / "git/ignore";
  }
  const char* home = std::getenv("HOME");
  return home != nullptr ? std::filesystem::path(home) / ".config/git/ignore" : "";
}

}  // namespace vulnlore::git
