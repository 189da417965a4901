#include "source/git/renames.hpp"

#include <algorithm>
#include <iterator>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/similarity.hpp"
#include "base/text.hpp"

namespace vulnlore::git {
namespace {

constexpr std::size_t max_compared_pairs = 10'000;
constexpr std::size_t max_file_bytes = std::size_t{1} << 20;
constexpr double min_similarity = 0.5;

using Renames = std::map<std::size_t, std::size_t>;

struct Unpaired {
  std::vector<std::size_t> added;
  std::vector<std::size_t> removed;
};

void pair_by_key(Unpaired& unpaired, Renames& renames, auto get_key) {
  std::multimap<decltype(get_key(0)), std::size_t> removed;
  for (const auto index : unpaired.removed) removed.emplace(get_key(index), index);
  std::erase_if(unpaired.added, [&](std::size_t index) {
    const auto match = removed.lower_bound(get_key(index));
    if (match == removed.end() || match->first != get_key(index)) return false;
    renames[index] = removed.extract(match).mapped();
    return true;
  });
  unpaired.removed.clear();
  for (const auto& [key, index] : removed) unpaired.removed.push_back(index);
}

/// Returns the sorted hashes of the lines of `blob`, except short lines (braces) and comments
/// (license headers).
std::vector<std::uint64_t> hash_significant_lines(const Repository& repository,
                                                  const ObjectId& blob) {
  constexpr std::size_t min_line_length = 6;
  std::vector<std::uint64_t> hashes;
  try {
    const auto text = repository.read_blob(blob, max_file_bytes).value_or("");
    for (const auto untrimmed : split_text(text, '\n')) {
      const auto line = trim_whitespace(untrimmed);
      if (line.size() >= min_line_length && line.find_first_of("*/#") != 0) {
        hashes.push_back(hash_bytes(line));
      }
    }
  } catch (const Error&) {
    return {};  // The blob is missing from a partial clone, so the file matches no other.
  }
  std::ranges::sort(hashes);
  return hashes;
}

void pair_by_content(const Repository& repository, std::span<const FileChange> changes,
                     const Unpaired& unpaired, Renames& renames) {
  const auto pair_count = unpaired.added.size() * unpaired.removed.size();
  if (pair_count == 0 || pair_count > max_compared_pairs) return;
  std::map<std::size_t, std::vector<std::uint64_t>> removed;
  for (const auto index : unpaired.removed) {
    removed[index] = hash_significant_lines(repository, changes[index].before);
  }
  for (const auto index : unpaired.added) {
    const auto lines = hash_significant_lines(repository, changes[index].after);
    double best_similarity = min_similarity;
    for (const auto& [candidate, old_lines] : removed) {
      const double similarity = compute_dice(lines, old_lines, /*smoothing=*/1);
      if (similarity <= best_similarity) continue;
      best_similarity = similarity;
      renames[index] = candidate;
    }
    if (renames.contains(index)) removed.erase(renames[index]);
  }
}

/// Returns the last `component_count` components of `path`.
std::string_view get_path_suffix(std::string_view path, int component_count) {
  auto slash = path.size();
  while (component_count-- > 0 && slash != std::string_view::npos && slash > 0)
    slash = path.rfind('/', slash - 1);
  return path.substr(slash + 1);
}

}  // namespace

Renames find_renames(const Repository& repository, std::span<const FileChange> changes) {
  Unpaired unpaired;
  for (std::size_t i = 0; i < changes.size(); ++i) {
    if (!changes[i].before) unpaired.added.push_back(i);
    if (!changes[i].after) unpaired.removed.push_back(i);
  }
  Renames renames;
  if (unpaired.added.empty() || unpaired.removed.empty()) return renames;
  pair_by_key(unpaired, renames,
              [&](std::size_t i) { return std::max(changes[i].before, changes[i].after); });
  pair_by_key(unpaired, renames,
              [&](std::size_t i) { return get_path_suffix(changes[i].path, 2); });
  pair_by_key(unpaired, renames,
              [&](std::size_t i) { return get_path_suffix(changes[i].path, 1); });
  pair_by_content(repository, changes, unpaired, renames);
  return renames;
}

}  // namespace vulnlore::git
