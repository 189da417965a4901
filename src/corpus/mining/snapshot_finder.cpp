#include "corpus/mining/snapshot_finder.hpp"

#include <algorithm>

#include "base/file_name.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "source/codebase/source_reader.hpp"

namespace vulnlore::mining {
namespace {

/// Hashes each trimmed line of `text`, except lines without letters, such as closing brackets.
std::vector<std::uint64_t> hash_lines(std::string_view text) {
  std::vector<std::uint64_t> hashes;
  for (const auto line : split_text(text, '\n')) {
    if (std::ranges::any_of(line, is_letter)) hashes.push_back(hash_bytes(trim_whitespace(line)));
  }
  return hashes;
}

}  // namespace

void SnapshotFinder::NameGroup::add_sample(diff::FunctionSample sample) {
  const auto index = samples.size();
  by_fingerprint.try_emplace(sample.fingerprint, index);
  by_signature.try_emplace(sample.signature, index);
  if (!sample.is_function()) {
    for (const auto line : hash_lines(sample.text)) {
      auto& owner = by_line.try_emplace(line, index).first->second;
      if (owner != index) owner = SIZE_MAX;
    }
  }
  samples.push_back(std::move(sample));
}

/// Returns the unit that shares the most lines with `text`, counting only lines unique to a unit.
const diff::FunctionSample* SnapshotFinder::NameGroup::find_by_lines(std::string_view text) const {
  std::map<std::size_t, std::size_t> line_counts;
  for (const auto line : hash_lines(text)) {
    const auto owner = by_line.find(line);
    if (owner != by_line.end() && owner->second != SIZE_MAX) ++line_counts[owner->second];
  }
  const auto best =
      std::ranges::max_element(line_counts, {}, [](const auto& entry) { return entry.second; });
  return best != line_counts.end() ? &samples[best->first] : nullptr;
}

SnapshotFinder::SnapshotFinder(const git::Repository& repository, const git::ObjectId& commit)
    : codebase_(codebase::Codebase::open_commit(
          repository, commit, {.use_default_excludes = false, .units = syntax::Units::all})) {
  for (const auto& file : codebase_.get_files()) by_name_.emplace(get_file_name(file.path), &file);
}

const diff::FunctionSample* SnapshotFinder::find_unit(const diff::FunctionSample& query) {
  const auto* file = find_file(query.path);
  if (file == nullptr) return nullptr;
  const auto& groups = load_units(*file);
  const auto entry = groups.find({query.scope, query.name});
  if (entry == groups.end()) return nullptr;
  const auto& group = entry->second;
  if (const auto found = group.by_fingerprint.find(query.fingerprint);
      found != group.by_fingerprint.end()) {
    return &group.samples[found->second];
  }
  // The boundaries of top-level and template units move as a file changes.
  if (!query.is_function()) {
    if (const auto* sample = group.find_by_lines(query.text)) return sample;
  }
  if (const auto found = group.by_signature.find(query.signature);
      found != group.by_signature.end()) {
    return &group.samples[found->second];
  }
  return group.samples.size() == 1 ? &group.samples.front() : nullptr;
}

/// Returns the file with the same name and the uniquely longest common path suffix, since
/// directories move more often than files are renamed.
const codebase::SourceFile* SnapshotFinder::find_file(std::string_view path) const {
  const codebase::SourceFile* best = nullptr;
  std::ptrdiff_t max_suffix_length = -1;
  for (auto [entry, end] = by_name_.equal_range(get_file_name(path)); entry != end; ++entry) {
    const auto& other = entry->second->path;
    if (other == path) return entry->second;
    const auto suffix_length =
        std::mismatch(path.rbegin(), path.rend(), other.rbegin(), other.rend()).first -
        path.rbegin();
    if (suffix_length >= max_suffix_length)
      best = suffix_length > max_suffix_length ? entry->second : nullptr;
    max_suffix_length = std::max(max_suffix_length, suffix_length);
  }
  return best;
}

const SnapshotFinder::NameGroups& SnapshotFinder::load_units(const codebase::SourceFile& file) {
  const auto [entry, is_new] = units_.try_emplace(&file);
  if (!is_new) return entry->second;
  codebase::ReadResult read_result;
  if (const auto source = codebase::read_source(
          codebase_, file, [&] { return codebase_.read_bytes(file); }, read_result)) {
    for (const auto& function : source->functions) {
      entry->second[{function.scope, function.name}].add_sample(
          diff::make_function_sample(file.path, *source, function));
    }
  }
  return entry->second;
}

}  // namespace vulnlore::mining
