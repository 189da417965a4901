#include "source/git/repository.hpp"

#include <fmt/format.h>
#include <tbb/enumerable_thread_specific.h>

#include <algorithm>
#include <utility>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "source/git/library.hpp"
#include "source/git/malformed_commits.hpp"

namespace vulnlore::git {

namespace fs = std::filesystem;

namespace {

using RepositoryHandle = Handle<git_repository, git_repository_free>;

RepositoryHandle open_handle(const fs::path& directory) {
  try {
    return make_handle<git_repository_free>(directory.string(), git_repository_open_ext,
                                            directory.c_str(), GIT_REPOSITORY_OPEN_NO_SEARCH,
                                            nullptr);
  } catch (const Error& error) {
    // libgit2 1.9 supports SHA-256 only in an experimental build with another ABI.
    if (!std::string_view(error.what()).contains("object format 'sha256'")) throw;
    throw Error(directory,
                "SHA-256 repositories can't be read; `git fast-export --all` and "
                "`git fast-import` copy one into a SHA-1 repository");
  }
}

/// A linked work tree's `.git` is a file. Like git, ignores a `.git` directory that contains no
/// repository.
bool is_work_tree(const fs::path& directory) {
  std::error_code ignored_error;
  const auto entry = fs::status(directory / ".git", ignored_error);
  if (!fs::is_directory(entry)) return fs::exists(entry);
  return fs::symlink_status(directory / ".git/HEAD", ignored_error).type() !=
         fs::file_type::not_found;
}

}  // namespace

struct Repository::State {
  struct ThreadHandles {
    RepositoryHandle repository;
    Handle<git_odb, git_odb_free> objects;
  };

  ThreadHandles& get_thread_handles() {
    auto& local = by_thread.local();
    if (!local.objects) {
      // Opened through a linked work tree, libgit2 would not see the shallow boundary.
      local.repository = open_handle(git_directory);
      local.objects =
          make_handle<git_odb_free>(directory.string(), git_repository_odb, local.repository.get());
    }
    return local;
  }

  /// Returns the handle for HEAD and the index, which are specific to each work tree.
  git_repository* get_checkout() {
    auto& local = checkouts.local();
    if (!local) local = open_handle(directory);
    return local.get();
  }

  fs::path directory;
  fs::path git_directory;
  tbb::enumerable_thread_specific<RepositoryHandle> checkouts;
  tbb::enumerable_thread_specific<ThreadHandles> by_thread;
};

std::string Commit::get_subject() const {
  const auto text = trim_whitespace(message);
  return std::string(trim_whitespace(text.substr(0, text.find('\n'))));
}

bool is_repository(const fs::path& directory) {
  std::error_code ignored_error;
  return is_work_tree(directory) || (fs::is_regular_file(directory / "HEAD", ignored_error) &&
                                     fs::is_directory(directory / "objects", ignored_error));
}

Repository::Repository(fs::path directory) : state_(std::make_shared<State>()) {
  initialize_libgit2();
  state_->directory = std::move(directory);
  state_->git_directory = fs::canonical(git_repository_commondir(state_->get_checkout()));
  if (fs::exists(state_->git_directory / "reftable")) {
    throw Error(state_->directory,
                "reftables can't be read; `git refs migrate --ref-format=files` converts them");
  }
}

Repository Repository::open(const fs::path& directory) { return Repository(directory); }

std::optional<Repository> Repository::discover(const fs::path& directory) {
  // Initializing libgit2 loads the system's certificates, so it is deferred until a repository is
  // found.
  for (auto ancestor = fs::canonical(directory);; ancestor = ancestor.parent_path()) {
    if (is_repository(ancestor)) return Repository(ancestor);
    if (ancestor == ancestor.root_path()) return std::nullopt;
  }
}

const fs::path& Repository::get_git_directory() const { return state_->git_directory; }

std::optional<fs::path> Repository::get_work_tree() const {
  // Ignores `core.worktree`: the repository's configuration must not redirect a scan to another
  // directory.
  if (!is_work_tree(state_->directory)) return std::nullopt;
  return fs::canonical(state_->directory);
}

bool Repository::is_shallow() const { return git_repository_is_shallow(get_handle()) == 1; }

bool Repository::has_mutable_parents() const {
  return is_shallow() || fs::exists(get_git_directory() / "info/grafts");
}

bool Repository::is_sparse() const {
  const auto settings = make_handle<git_config_free>("cannot read the configuration",
                                                     git_repository_config, state_->get_checkout());
  int is_set = 0;
  return git_config_get_bool(&is_set, settings.get(), "core.sparseCheckout") == 0 && is_set != 0;
}

bool Repository::has_object(const ObjectId& object) const {
  const auto oid = to_git_oid(object);
  return git_odb_exists_ext(get_object_database(), &oid, GIT_ODB_LOOKUP_NO_REFRESH) == 1;
}

ObjectId Repository::resolve_revision(const std::string& revision) const {
  git_object* found = nullptr;
  const int code = git_revparse_single(&found, state_->get_checkout(), revision.c_str());
  const Handle<git_object, git_object_free> object(found);
  if (code == GIT_ENOTFOUND) throw Error(fmt::format("no commit '{}' in this clone", revision));
  check_status(code, revision);
  const auto peeled =
      make_handle<git_object_free>(revision, git_object_peel, object.get(), GIT_OBJECT_COMMIT);
  return from_git_oid(*git_object_id(peeled.get()));
}

std::optional<ObjectId> Repository::find_head() const {
  if (git_repository_head_unborn(state_->get_checkout()) == 1) return std::nullopt;
  return resolve_revision("HEAD");
}

Commit Repository::read_commit(const ObjectId& id) const {
  const auto oid = to_git_oid(id);
  git_commit* parsed = nullptr;
  if (git_commit_lookup(&parsed, get_handle(), &oid) < 0) return parse_raw_commit(*this, id);
  const Handle<git_commit, git_commit_free> found(parsed);
  Commit commit{.id = id,
                .tree = from_git_oid(*git_commit_tree_id(found.get())),
                .time = git_commit_time(found.get()),
                .author_time = git_commit_author(found.get())->when.time,
                .author_email = git_commit_author(found.get())->email,
                .message = to_utf8(git_commit_message(found.get()))};
  for (unsigned i = 0; i < git_commit_parentcount(found.get()); ++i) {
    commit.parents.push_back(from_git_oid(*git_commit_parent_id(found.get(), i)));
  }
  return commit;
}

std::optional<std::string> Repository::read_blob(const ObjectId& id, std::size_t max_bytes) const {
  constexpr auto error_context = "a file's content is missing from this clone";
  const auto oid = to_git_oid(id);
  std::size_t size = 0;
  git_object_t type = GIT_OBJECT_INVALID;
  check_status(git_odb_read_header(&size, &type, get_object_database(), &oid), error_context);
  if (size > max_bytes) return std::nullopt;
  const auto object =
      make_handle<git_odb_object_free>(error_context, git_odb_read, get_object_database(), &oid);
  return std::string(static_cast<const char*>(git_odb_object_data(object.get())),
                     git_odb_object_size(object.get()));
}

std::vector<std::string> Repository::list_tracked_paths() const {
  const auto index = make_handle<git_index_free>("cannot read the index", git_repository_index,
                                                 state_->get_checkout());
  std::vector<std::string> paths;
  paths.reserve(git_index_entrycount(index.get()));
  for (std::size_t i = 0; i < git_index_entrycount(index.get()); ++i) {
    paths.emplace_back(git_index_get_byindex(index.get(), i)->path);
  }
  std::ranges::sort(paths);
  return paths;
}

git_repository* Repository::get_handle() const {
  return state_->get_thread_handles().repository.get();
}

git_odb* Repository::get_object_database() const {
  return state_->get_thread_handles().objects.get();
}

}  // namespace vulnlore::git
