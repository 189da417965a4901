#include "source/diff/commit_diff.hpp"

#include <ranges>
#include <set>

#include "base/encoding.hpp"
#include "base/file_name.hpp"
#include "base/text.hpp"
#include "source/git/line_diff.hpp"
#include "source/git/log.hpp"
#include "source/git/renames.hpp"
#include "source/syntax/language_detection.hpp"
#include "source/syntax/path_kind.hpp"

namespace vulnlore::diff {

BlobLines read_blob_lines(const git::Repository& repository, const git::ObjectId& blob) {
  auto bytes = blob ? repository.read_blob(blob, git::max_diff_bytes).value_or("") : "";
  // Line numbers must be those of the bytes, which the commit log diffs, so UTF-16 is not decoded.
  auto text =
      std::make_shared<const std::string>(is_binary(bytes) ? "" : to_utf8(std::move(bytes)));
  return {blob, text, split_text(*text, '\n')};
}

FileDiff diff_blobs(const git::Repository& repository, const git::ObjectId& before,
                    const git::ObjectId& after) {
  FileDiff file{.before = read_blob_lines(repository, before),
                .after = read_blob_lines(repository, after)};
  file.hunks = git::diff_lines(*file.before.text, *file.after.text, git::Whitespace::ignored);
  return file;
}

bool is_non_test_source(std::string_view path) {
  return get_file_name(path).contains('.') && syntax::may_be_source(path) &&
         syntax::classify_path(path) != syntax::PathKind::test;
}

std::vector<git::FileChange> list_changes(const git::Repository& repository, git::TreeReader& trees,
                                          const git::Commit& commit) {
  const auto parent_tree =
      commit.parents.empty() ? git::ObjectId{} : repository.read_commit(commit.parents[0]).tree;
  return trees.diff_trees(parent_tree, commit.tree);
}

std::vector<FileDiff> diff_files(const git::Repository& repository,
                                 std::span<const git::FileChange> changes) {
  const auto renames = git::find_renames(repository, changes);
  const auto rename_sources = renames | std::views::values | std::ranges::to<std::set>();
  std::vector<FileDiff> files;
  for (std::size_t i = 0; i < changes.size(); ++i) {
    if (rename_sources.contains(i)) continue;
    const auto& source = changes[renames.contains(i) ? renames.at(i) : i];
    files.push_back(diff_blobs(repository, source.before, changes[i].after));
    files.back().old_path = source.path;
    files.back().path = changes[i].path;
  }
  return files;
}

}  // namespace vulnlore::diff
