#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/hunk.hpp"
#include "source/git/trees.hpp"

namespace vulnlore::diff {

/// The decoded lines of one blob. Copies share the text.
struct BlobLines {
  git::ObjectId blob;
  std::shared_ptr<const std::string> text;
  std::vector<std::string_view> lines;
};

/// Has no lines if `blob` is the zero id, binary or too large to diff. Throws Error if it is
/// missing.
BlobLines read_blob_lines(const git::Repository& repository, const git::ObjectId& blob);

/// A diff that ignores whitespace.
struct FileDiff {
  std::string old_path;
  std::string path;
  BlobLines before;
  BlobLines after;
  std::vector<Hunk> hunks;
};

FileDiff diff_blobs(const git::Repository& repository, const git::ObjectId& before,
                    const git::ObjectId& after);

/// Returns true for the path of a source file or template that is not a test, judging by its
/// extension.
bool is_non_test_source(std::string_view path);

/// Returns the files that `commit` changes against its first parent.
std::vector<git::FileChange> list_changes(const git::Repository& repository, git::TreeReader& trees,
                                          const git::Commit& commit);

/// Diffs `changes`, and pairs renamed files. Throws Error if a blob is missing from the clone.
std::vector<FileDiff> diff_files(const git::Repository& repository,
                                 std::span<const git::FileChange> changes);

}  // namespace vulnlore::diff
