#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "source/codebase/coverage.hpp"
#include "source/git/trees.hpp"
#include "source/syntax/parsed_file.hpp"
#include "source/syntax/path_kind.hpp"

namespace vulnlore::codebase {

class EvidenceSource;

/// The options that select the files to read.
struct FileSelection {
  /// Patterns in `.gitignore` syntax. An empty `include` matches all files.
  std::vector<std::string> include;
  std::vector<std::string> exclude;
  /// Exclude test, vendored and generated code.
  bool use_default_excludes = true;
  /// Restrict the default excludes to test code.
  bool excludes_only_tests = false;
  /// Read the files missing from a sparse checkout from its commit, so that they do not appear
  /// deleted.
  bool fills_sparse_checkout = false;
  /// `Units::all` also selects templates.
  syntax::Units units = syntax::Units::functions;
  /// If set, the evidence for default excludes comes from this revision, so that a branch cannot
  /// exclude its own files.
  std::string base_revision;

  [[nodiscard]] bool is_excluded(syntax::PathKind kind) const {
    return use_default_excludes && (excludes_only_tests ? kind == syntax::PathKind::test
                                                        : kind != syntax::PathKind::product);
  }
};

struct SourceFile {
  std::string path;
  const syntax::Language* language = nullptr;
  /// The null id for a file that is read from disk.
  git::ObjectId blob;
};

/// The source files of a work tree, a commit or a plain directory.
class Codebase {
 public:
  /// `path` is a work tree or a path inside one, a bare repository, a plain directory or a file.
  /// With a `revision`, or for a bare repository, files are read from a commit instead of the disk.
  static Codebase open(const std::filesystem::path& path, const std::string& revision,
                       const FileSelection& selection);
  static Codebase open_commit(const git::Repository& repository, const git::ObjectId& commit,
                              const FileSelection& selection);

  /// Sorted by path.
  [[nodiscard]] const std::vector<SourceFile>& get_files() const { return files_; }
  /// Returns the contents of `file`. Throws FileSkipped if it is unreadable or too large.
  [[nodiscard]] std::string read_bytes(const SourceFile& file) const;

  [[nodiscard]] const std::optional<git::Repository>& get_repository() const { return repository_; }
  /// The commit that is read, or the work tree's HEAD.
  [[nodiscard]] const std::optional<git::ObjectId>& get_commit() const { return commit_; }
  /// The directory that paths are relative to; empty if files are read from a commit.
  [[nodiscard]] const std::filesystem::path& get_root() const { return root_; }
  [[nodiscard]] bool uses_default_excludes() const { return uses_default_excludes_; }
  [[nodiscard]] syntax::Units get_units() const { return units_; }
  /// False if `file`, whose content is `blob`, was not generated code in the base revision.
  /// `blob` may be the null id.
  [[nodiscard]] bool may_be_generated(const SourceFile& file, const git::ObjectId& blob) const;
  /// The files that were excluded or skipped during listing.
  [[nodiscard]] const Coverage& get_coverage() const { return coverage_; }

 private:
  Codebase() = default;
  [[nodiscard]] std::vector<git::TreeFile> list_committed_files(const std::string& subpath) const;
  [[nodiscard]] const syntax::Language* detect_language(const git::TreeFile& file) const;
  void apply_default_excludes(const EvidenceSource& evidence, const std::string& subpath,
                              const FileSelection& selection);
  void select_from_commit(const std::string& subpath, const FileSelection& selection);
  void select_from_disk(const std::filesystem::path& target, const FileSelection& selection);
  void select_files(std::vector<git::TreeFile> candidates, const FileSelection& selection);

  std::optional<git::Repository> repository_;
  std::optional<git::ObjectId> commit_;
  std::filesystem::path root_;
  std::vector<SourceFile> files_;
  Coverage coverage_;
  std::shared_ptr<const EvidenceSource> base_evidence_;
  bool uses_default_excludes_ = false;
  syntax::Units units_ = syntax::Units::functions;
};

}  // namespace vulnlore::codebase
