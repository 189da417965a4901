#include "source/codebase/codebase.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/encoding.hpp"
#include "base/files.hpp"
#include "base/logging.hpp"
#include "source/codebase/directory_walk.hpp"
#include "source/codebase/file_classifier.hpp"
#include "source/codebase/path_patterns.hpp"
#include "source/git/configuration.hpp"
#include "source/syntax/content_kind.hpp"
#include "source/syntax/language_detection.hpp"
#include "source/syntax/limits.hpp"
#include "source/syntax/path_kind.hpp"

namespace vulnlore::codebase {
namespace {

namespace fs = std::filesystem;

/// The path of `target` relative to `root`; empty if they are equal.
std::string get_subpath(const fs::path& root, const fs::path& target) {
  return target == root ? "" : target.lexically_relative(root).generic_string();
}

fs::path get_directory(const fs::path& target) {
  return fs::is_directory(target) ? target : target.parent_path();
}

/// Returns sorted paths. libgit2 cannot read a split or sparse index; then the tree of `head` is
/// used.
std::vector<std::string> list_tracked_paths(const git::Repository& repository,
                                            const std::optional<git::ObjectId>& head) {
  try {
    return repository.list_tracked_paths();
  } catch (const Error&) {
    if (!head) return {};
  }
  std::vector<std::string> paths;
  for (auto& file : git::TreeReader(repository).list_files(repository.read_commit(*head).tree))
    paths.push_back(std::move(file.path));
  std::ranges::sort(paths);
  return paths;
}

void keep_subpath(std::vector<git::TreeFile>& files, const std::string& subpath) {
  if (subpath.empty()) return;
  std::erase_if(files, [&](const git::TreeFile& file) {
    return !(file.path + '/').starts_with(subpath + '/');
  });
}

}  // namespace

Codebase Codebase::open(const fs::path& path, const std::string& revision,
                        const FileSelection& selection) {
  std::error_code error_code;
  const auto target = fs::canonical(path, error_code);
  if (error_code) throw Error(path, error_code.message());

  Codebase codebase;
  try {
    codebase.repository_ = git::Repository::discover(get_directory(target));
  } catch (const Error& error) {
    if (!revision.empty() || fs::exists(target / "objects")) throw;
    log_warning(fmt::format("reading a plain directory, since its repository is unusable: {}",
                            error.what()));
  }
  const auto& repository = codebase.repository_;
  if (!repository && !revision.empty()) throw Error(path, "--rev needs a git repository");

  const auto work_tree = repository ? repository->get_work_tree() : std::nullopt;
  if (repository && (!work_tree || !revision.empty())) {
    codebase.commit_ = repository->resolve_revision(revision.empty() ? "HEAD" : revision);
    codebase.select_from_commit(work_tree ? get_subpath(*work_tree, target) : "", selection);
  } else {
    codebase.select_from_disk(target, selection);
  }
  return codebase;
}

Codebase Codebase::open_commit(const git::Repository& repository, const git::ObjectId& commit,
                               const FileSelection& selection) {
  Codebase codebase;
  codebase.repository_ = repository;
  codebase.commit_ = commit;
  codebase.select_from_commit("", selection);
  return codebase;
}

std::vector<git::TreeFile> Codebase::list_committed_files(const std::string& subpath) const {
  auto files = git::TreeReader(*repository_).list_files(repository_->read_commit(*commit_).tree);
  keep_subpath(files, subpath);
  return files;
}

void Codebase::select_from_commit(const std::string& subpath, const FileSelection& selection) {
  const EvidenceSource evidence(*repository_, *commit_);
  auto candidates = evidence.get_files();
  keep_subpath(candidates, subpath);
  select_files(std::move(candidates), selection);
  apply_default_excludes(evidence, subpath, selection);
}

void Codebase::select_from_disk(const fs::path& target, const FileSelection& selection) {
  std::vector<std::string> tracked;
  if (repository_) {
    root_ = *repository_->get_work_tree();
    commit_ = repository_->find_head();
    tracked = list_tracked_paths(*repository_, commit_);
    // An untracked directory inside a work tree, such as an unpacked archive, does not share the
    // repository's history.
    if (target != root_ && !contains_path_or_descendant(tracked, get_subpath(root_, target)))
      repository_.reset();
  }
  if (!repository_) {
    root_ = get_directory(target);
    commit_.reset();
  }

  DirectoryWalk walk{.root = root_,
                     .subpath = get_subpath(root_, target),
                     .enter_submodules = !selection.is_excluded(syntax::PathKind::vendored)};
  if (repository_) {
    walk.tracked = tracked;
    walk.global_ignore_path = git::get_global_ignore_path(*repository_);
    walk.info_exclude_path = repository_->get_git_directory() / "info" / "exclude";
  }
  auto files = list_directory(walk, coverage_);
  if (selection.fills_sparse_checkout && commit_ && repository_->is_sparse()) {
    for (auto& file : list_committed_files(walk.subpath)) {
      std::error_code status_error;
      if (std::ranges::binary_search(tracked, file.path) &&
          !fs::exists(fs::symlink_status(root_ / file.path, status_error)))
        files.push_back(std::move(file));
    }
  }
  select_files(std::move(files), selection);
  apply_default_excludes(EvidenceSource(root_, repository_, commit_), walk.subpath, selection);
}

/// Null also for an unreadable file whose name does not determine its language.
const syntax::Language* Codebase::detect_language(const git::TreeFile& file) const try {
  return syntax::detect_language(
      file.path, [&] { return read_bytes({.path = file.path, .blob = file.blob}); }, units_);
} catch (const syntax::FileSkipped&) {
  return nullptr;
}

void Codebase::select_files(std::vector<git::TreeFile> candidates, const FileSelection& selection) {
  const PathPatterns include(selection.include);
  const PathPatterns exclude(selection.exclude);
  uses_default_excludes_ = selection.is_excluded(syntax::PathKind::generated);
  units_ = selection.units;
  std::ranges::sort(candidates, {}, &git::TreeFile::path);
  const syntax::Language* language = nullptr;

  const auto get_exclusion_reason = [&](const git::TreeFile& file) -> std::string_view {
    if (include.size() > 0 && !include.matches_path_or_ancestor(file.path))
      return "not matched by --include";
    if (exclude.matches_path_or_ancestor(file.path)) return "matched by --exclude";
    if (file.kind == git::TreeFile::Kind::submodule) return "a submodule";
    if (file.kind == git::TreeFile::Kind::link) return "a link or a special file";
    language = detect_language(file);
    return language == nullptr ? "not source in a supported language" : "";
  };
  for (auto& file : candidates) {
    if (const auto reason = get_exclusion_reason(file); !reason.empty()) {
      coverage_.excluded[std::string(reason)].push_back(std::move(file.path));
    } else {
      files_.push_back({file.path, language, file.blob});
    }
  }
}

void Codebase::apply_default_excludes(const EvidenceSource& evidence, const std::string& subpath,
                                      const FileSelection& selection) {
  if (!selection.use_default_excludes) return;
  if (repository_ && !selection.base_revision.empty()) {
    base_evidence_ = std::make_shared<EvidenceSource>(
        *repository_, repository_->resolve_revision(selection.base_revision));
  }
  std::vector<std::string_view> paths;
  paths.reserve(files_.size());
  for (const auto& file : files_) paths.emplace_back(file.path);
  // An explicit `subpath` such as `third_party/zlib` must be scanned, so only the names below it
  // are matched.
  const auto kinds =
      classify_files(base_evidence_ ? *base_evidence_ : evidence, paths, subpath.size());
  auto files = std::exchange(files_, {});
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (selection.is_excluded(kinds[i])) {
      const std::string reason(syntax::describe_path_kind(kinds[i]));
      coverage_.excluded[reason].push_back(std::move(files[i].path));
    } else {
      files_.push_back(std::move(files[i]));
    }
  }
}

bool Codebase::may_be_generated(const SourceFile& file, const git::ObjectId& blob) const {
  if (!base_evidence_) return true;
  const auto* base_file = base_evidence_->find_file(file.path);
  if (base_file == nullptr) return false;
  return base_file->blob == blob || syntax::is_generated(to_utf8(base_evidence_->read_prefix(
                                        file.path, syntax::max_source_bytes)));
}

std::string Codebase::read_bytes(const SourceFile& file) const {
  std::optional<std::string> bytes;
  try {
    std::error_code size_error;
    if (file.blob) {
      bytes = repository_->read_blob(file.blob, syntax::max_source_bytes);
    } else if (fs::file_size(root_ / file.path, size_error) <= syntax::max_source_bytes ||
               size_error) {
      bytes = read_file(root_ / file.path, syntax::max_source_bytes);
    }
  } catch (const Error&) {
    throw syntax::FileSkipped(file.blob ? "missing from this clone" : "unreadable");
  }
  if (!bytes) throw syntax::FileSkipped::make_size_error();
  return std::move(*bytes);
}

}  // namespace vulnlore::codebase
