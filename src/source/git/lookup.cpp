#include "source/git/lookup.hpp"

#include "source/git/library.hpp"
#include "source/git/malformed_commits.hpp"

namespace vulnlore::git {
namespace {

/// Returns null if `path` is not in `commit`.
Handle<git_tree_entry, git_tree_entry_free> find_tree_entry(const Repository& repository,
                                                            const ObjectId& commit,
                                                            const std::string& path) {
  const auto tree_id = to_git_oid(repository.read_commit(commit).tree);
  const auto tree = make_handle<git_tree_free>("a tree object is missing from this clone",
                                               git_tree_lookup, repository.get_handle(), &tree_id);
  git_tree_entry* found = nullptr;
  const int code = git_tree_entry_bypath(&found, tree.get(), path.c_str());
  Handle<git_tree_entry, git_tree_entry_free> entry(found);
  if (code != GIT_ENOTFOUND) check_status(code, path);
  return entry;
}

}  // namespace

std::optional<ObjectId> find_merge_base(const Repository& repository, const ObjectId& left,
                                        const ObjectId& right) {
  const auto first = to_git_oid(left);
  const auto second = to_git_oid(right);
  git_oid base;
  const int code = git_merge_base(&base, repository.get_handle(), &first, &second);
  if (code == GIT_ENOTFOUND) return std::nullopt;
  return code < 0 ? search_merge_base(repository, left, right) : from_git_oid(base);
}

std::optional<TreeFile> find_file(const Repository& repository, const ObjectId& commit,
                                  const std::string& path) {
  const auto entry = find_tree_entry(repository, commit, path);
  const auto* found = entry.get();
  if (found == nullptr || git_tree_entry_type(found) != GIT_OBJECT_BLOB) return std::nullopt;
  const bool is_link = git_tree_entry_filemode(found) == GIT_FILEMODE_LINK;
  return TreeFile{path, from_git_oid(*git_tree_entry_id(found)),
                  is_link ? TreeFile::Kind::link : TreeFile::Kind::regular};
}

bool is_submodule(const Repository& repository, const ObjectId& commit, const std::string& path) {
  const auto entry = find_tree_entry(repository, commit, path);
  return entry && git_tree_entry_type(entry.get()) == GIT_OBJECT_COMMIT;
}

std::string get_origin_url(const Repository& repository) {
  git_remote* found = nullptr;
  if (git_remote_lookup(&found, repository.get_handle(), "origin") != 0) return "";
  const Handle<git_remote, git_remote_free> remote(found);
  const char* url = git_remote_url(found);
  return url != nullptr ? url : "";
}

}  // namespace vulnlore::git
