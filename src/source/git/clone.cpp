#include "source/git/clone.hpp"

#include <fmt/format.h>

#include <array>
#include <utility>

#include "base/atomic_output.hpp"
#include "base/execution_context.hpp"
#include "base/files.hpp"
#include "base/logging.hpp"
#include "source/git/library.hpp"
#include "source/git/repository.hpp"

namespace vulnlore::git {
namespace {

namespace fs = std::filesystem;

constexpr auto ownership_marker_file = "cloned-by-vulnlore";
constexpr int connect_timeout_ms = 60'000;

struct Transfer {
  std::string url;
  Progress progress{fmt::format("Objects from {}", url)};
  unsigned received_object_count = 0;
};

git_fetch_options make_fetch_options(Transfer& transfer) {
  initialize_libgit2();
  git_libgit2_opts(GIT_OPT_SET_SERVER_CONNECT_TIMEOUT, connect_timeout_ms);
  git_libgit2_opts(GIT_OPT_SET_SERVER_TIMEOUT, 10 * connect_timeout_ms);
  git_fetch_options options = GIT_FETCH_OPTIONS_INIT;
  options.follow_redirects = GIT_REMOTE_REDIRECT_NONE;
  options.proxy_opts.type = GIT_PROXY_AUTO;
  options.callbacks.payload = &transfer;
  // A user's `insteadOf` setting may name a mirror, but SSH URLs would need the user's keys.
  options.callbacks.remote_ready = [](git_remote* remote, int /*direction*/, void* payload) {
    const std::string_view rewritten_url = git_remote_url(remote);
    if (rewritten_url.contains("://") && !rewritten_url.starts_with("ssh://")) return 0;
    return git_remote_set_instance_url(remote, static_cast<Transfer*>(payload)->url.c_str());
  };
  options.callbacks.transfer_progress = [](const git_indexer_progress* state, void* payload) {
    auto& [url, progress, received_object_count] = *static_cast<Transfer*>(payload);
    try {
      progress.advance(state->received_objects -
                       std::exchange(received_object_count, state->received_objects));
    } catch (const Cancelled&) {
      return -1;  // Exceptions must not propagate through libgit2.
    }
    return 0;
  };
  return options;
}

}  // namespace

void clone_repository(const std::string& url, const fs::path& directory) {
  Transfer transfer{url};
  git_clone_options options = GIT_CLONE_OPTIONS_INIT;
  options.bare = 1;
  options.fetch_opts = make_fetch_options(transfer);

  fs::create_directories(directory.parent_path());
  const fs::path temporary_directory = make_temporary_path(directory);
  make_handle<git_repository_free>("cannot clone " + url, git_clone, url.c_str(),
                                   temporary_directory.c_str(), &options);
  write_file(temporary_directory / ownership_marker_file, "");
  std::error_code rename_error;
  fs::rename(temporary_directory, directory, rename_error);
  fs::remove_all(temporary_directory);
}

void fetch_commit(const std::string& url, const fs::path& directory, const std::string& commit) {
  if (!fs::exists(directory / ownership_marker_file)) return;
  const auto repository = Repository::open(directory);
  const auto error_context = "cannot fetch from " + url;
  const auto remote = make_handle<git_remote_free>(error_context, git_remote_create_anonymous,
                                                   repository.get_handle(), url.c_str());
  // The protocol accepts only a full hash, so an abbreviated `commit` needs a fetch of all
  // branches.
  std::string refspec = commit.size() == GIT_OID_SHA1_HEXSIZE
                            ? fmt::format("+{0}:refs/fixes/{0}", commit)
                            : "+refs/heads/*:refs/remotes/origin/*";
  std::array refspecs = {refspec.data()};
  const git_strarray refspec_array{refspecs.data(), refspecs.size()};
  Transfer transfer{url};
  const auto options = make_fetch_options(transfer);
  check_status(git_remote_fetch(remote.get(), &refspec_array, &options, nullptr), error_context);
}

}  // namespace vulnlore::git
