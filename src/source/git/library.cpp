#include "source/git/library.hpp"

#include <fmt/format.h>

#include <array>
#include <mutex>

#include "base/error.hpp"

namespace vulnlore::git {

void initialize_libgit2() {
  static std::once_flag started;
  std::call_once(started, [] {
    check_status(git_libgit2_init(), "cannot initialize libgit2");
    // Verifying every object's hash would double the cost of reading history.
    git_libgit2_opts(GIT_OPT_ENABLE_STRICT_HASH_VERIFICATION, 0);
    // git rejects another user's repository because it would run its configured commands; libgit2
    // runs none.
    git_libgit2_opts(GIT_OPT_SET_OWNER_VALIDATION, 0);
    // These extensions do not affect how the objects present in the clone are read.
    std::array extensions = {"partialclone", "refstorage", "submodulepathconfig"};
    git_libgit2_opts(GIT_OPT_SET_EXTENSIONS, extensions.data(), extensions.size());
    // Callers cache the objects that they reuse, more precisely than libgit2's cache can.
    git_libgit2_opts(GIT_OPT_ENABLE_CACHING, 0);
  });
}

void check_status(int code, std::string_view error_context) {
  if (code < 0) throw Error(fmt::format("{}: {}", error_context, git_error_last()->message));
}

}  // namespace vulnlore::git
