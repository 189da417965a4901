#include "source/codebase/evidence_source.hpp"

#include <algorithm>
#include <fstream>
#include <utility>

#include "base/error.hpp"
#include "source/git/lookup.hpp"
#include "source/syntax/limits.hpp"

namespace vulnlore::codebase {

namespace fs = std::filesystem;

std::string_view get_parent_directory(std::string_view path) {
  if (path.ends_with('/')) path.remove_suffix(1);
  return path.substr(0, path.rfind('/') + 1);
}

EvidenceSource::EvidenceSource(fs::path root, std::optional<git::Repository> repository,
                               std::optional<git::ObjectId> head)
    : root_(std::move(root)), repository_(std::move(repository)) {
  if (head) ancestors_.push_back(*head);
}

EvidenceSource::EvidenceSource(const git::Repository& repository, const git::ObjectId& commit)
    : repository_(repository),
      files_(git::TreeReader(repository).list_files(repository.read_commit(commit).tree)),
      ancestors_{commit} {
  std::ranges::sort(files_, {}, &git::TreeFile::path);
}

const git::TreeFile* EvidenceSource::find_file(const std::string& path) const {
  const auto file = std::ranges::lower_bound(files_, path, {}, &git::TreeFile::path);
  if (file == files_.end()) return nullptr;
  return (path.ends_with('/') ? file->path.starts_with(path) : file->path == path) ? &*file
                                                                                   : nullptr;
}

bool EvidenceSource::contains(const std::string& path) const {
  std::error_code status_error;
  return root_.empty() ? find_file(path) != nullptr
                       : fs::exists(fs::symlink_status(root_ / path, status_error));
}

std::string EvidenceSource::read_prefix(const std::string& path, std::size_t max_bytes) const {
  if (!root_.empty()) {
    std::error_code status_error;
    if (!fs::is_regular_file(fs::symlink_status(root_ / path, status_error))) return {};
    std::string bytes(max_bytes, '\0');
    bytes.resize(std::ifstream(root_ / path, std::ios::binary)
                     .read(bytes.data(), std::ssize(bytes))
                     .gcount());
    return bytes;
  }
  const auto* file = find_file(path);
  if (file == nullptr || file->kind != git::TreeFile::Kind::regular) return {};
  try {
    return repository_->read_blob(file->blob, syntax::max_source_bytes)
        .value_or("")
        .substr(0, max_bytes);
  } catch (const Error&) {
    return {};  // A partial clone may be missing the blob.
  }
}

std::optional<git::ObjectId> EvidenceSource::find_ancestor(std::size_t distance) const {
  constexpr std::size_t max_distance = 16'384;
  const std::scoped_lock lock(ancestors_mutex_);
  if (ancestors_.empty() || distance > max_distance) return std::nullopt;
  while (ancestors_.size() <= distance) {
    const auto parents = repository_->read_commit(ancestors_.back()).parents;
    if (parents.empty()) return std::nullopt;
    ancestors_.push_back(parents.front());
  }
  return ancestors_[distance];
}

std::string EvidenceSource::find_last_change(const std::string& path) const try {
  const auto find_blob = [&](std::size_t distance) {
    const auto commit = find_ancestor(distance);
    const auto file = commit ? git::find_file(*repository_, *commit, path) : std::nullopt;
    return file ? file->blob : git::ObjectId();
  };
  const auto blob = find_blob(0);
  if (!blob) return {};
  // Exponential search reads a logarithmic number of trees.
  std::size_t unchanged = 0;
  std::size_t changed = 1;
  while (find_blob(changed) == blob) unchanged = std::exchange(changed, 2 * changed);
  while (changed - unchanged > 1) {
    const auto middle = (unchanged + changed) / 2;
    (find_blob(middle) == blob ? unchanged : changed) = middle;
  }
  return repository_->read_commit(*find_ancestor(unchanged)).get_subject();
} catch (const Error&) {
  return {};  // A partial clone may be missing the trees.
}

}  // namespace vulnlore::codebase
