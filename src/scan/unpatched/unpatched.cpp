#include "scan/unpatched/unpatched.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "base/file_name.hpp"
#include "base/hash.hpp"
#include "base/logging.hpp"
#include "base/parallel.hpp"
#include "base/storage/binary.hpp"
#include "base/text.hpp"
#include "scan/unpatched/patches.hpp"
#include "source/codebase/source_reader.hpp"
#include "source/git/line_diff.hpp"
#include "source/syntax/language.hpp"

namespace vulnlore::unpatched {
namespace {

/// Minimum Dice similarity to the fixed function. Matching function and file names lower the
/// threshold.
constexpr double min_same_file_similarity = 0.4;
constexpr double min_same_name_similarity = 0.7;
constexpr double min_similarity = 0.85;
/// Shorter functions (getters, wrappers, most constructors) are similar by coincidence.
constexpr std::size_t min_same_name_shingles = 50;
constexpr std::size_t min_shingles = 120;
/// For a function that differs from the pre-fix version only in its name and local variables.
constexpr std::size_t min_exact_copy_shingles = 40;
/// A shingle in more patches is a common idiom and is dropped from the index.
constexpr std::size_t max_patches_per_shingle = 40;
/// Increment whenever the result of make_patch() changes.
constexpr int cache_version = 3;

struct PatchSource {
  const std::string* repository;
  const store::StoredFix* fix;
  const diff::FunctionPair* pair;
  std::set<std::string> advisories;
};

/// Cached, because parsing a corpus's fixes takes longer than parsing most codebases.
std::vector<Patch> load_patches(std::span<const PatchSource> sources, storage::Cache& cache) {
  std::uint64_t hash = 0;
  for (const auto& entry : sources) {
    const auto& [before, after] = *entry.pair;
    hash = hash_bytes(before.text, hash_bytes(after.text, hash_bytes(before.language, hash)));
  }
  const auto key = fmt::format("patches/{}/{:x}", cache_version, hash);
  if (const auto bytes = cache.find(key)) return storage::from_bytes<std::vector<Patch>>(*bytes);
  std::vector<Patch> patches(sources.size());
  Progress progress("Reading fixes", sources.size());
  run_in_parallel(sources.size(), [&](std::size_t i) {
    patches[i] = make_patch(*sources[i].pair);
    progress.advance();
  });
  cache.store(key, storage::to_bytes(patches));
  return patches;
}

std::string_view get_file_stem(std::string_view path) {
  const auto name = get_file_name(path);
  return name.substr(0, name.rfind('.'));
}

enum class NameMatch : std::uint8_t { none, same_name, same_name_and_file };

struct PatchMatch {
  std::size_t patch_index;
  diff::FunctionSample function;
  NameMatch name_match;
  PatchSimilarity similarity;
};

class PatchIndex {
 public:
  PatchIndex(storage::Database& corpus, const std::set<std::string_view>& families,
             storage::Cache& cache)
      : repositories_(store::read_repositories(corpus)) {
    for (const auto& repository : repositories_) {
      fixes_.push_back(store::read_fixes(corpus, repository.id, store::TextMode::included));
    }
    std::map<std::tuple<std::string_view, std::uint64_t, std::uint64_t>, std::size_t> backports;
    for (std::size_t i = 0; i < fixes_.size(); ++i) {
      for (const auto& fix : fixes_[i]) {
        for (const auto& pair : fix.pairs) {
          const auto* language = syntax::find_language_by_id(pair.before.language);
          if (!pair.before.is_function() || language == nullptr ||
              !families.contains(language->family))
            continue;
          const auto [entry, is_new] = backports.try_emplace(
              {pair.before.name, pair.before.fingerprint, pair.after.fingerprint}, sources.size());
          if (is_new) sources.push_back({&repositories_[i].name, &fix, &pair});
          sources[entry->second].advisories.insert(fix.advisories.begin(), fix.advisories.end());
        }
      }
    }
    patches_ = load_patches(sources, cache);
    build_index();
  }

  /// Appends to `matches` each patch whose pre-fix or post-fix version is similar enough to
  /// `function`.
  void find_matches(const std::string& path, const syntax::ParsedFile& source,
                    const syntax::Function& function, std::vector<PatchMatch>& matches) const {
    const auto shingles = compute_shingles(source, function);
    for (const auto candidate : find_candidates(function.name, shingles)) {
      const auto& original = sources[candidate].pair->before;
      if (syntax::find_language_by_id(original.language)->family != source.language->family)
        continue;
      const auto name_match = original.name != function.name ? NameMatch::none
                              : get_file_stem(original.path) != get_file_stem(path)
                                  ? NameMatch::same_name
                                  : NameMatch::same_name_and_file;
      const auto& patch = patches_[candidate];
      auto similarity = compute_patch_similarity(shingles, patch);
      const auto meets_threshold = [&](double similarity_threshold, std::size_t shingle_threshold) {
        return similarity.overall >= similarity_threshold && shingles.size() >= shingle_threshold;
      };
      if (meets_threshold(min_similarity, min_shingles) ||
          (shingles.size() >= min_exact_copy_shingles && shingles == patch.before) ||
          (name_match >= NameMatch::same_name &&
           meets_threshold(min_same_name_similarity, min_same_name_shingles)) ||
          (name_match == NameMatch::same_name_and_file &&
           meets_threshold(min_same_file_similarity, 0))) {
        auto sample = diff::make_function_sample(path, source, function);
        // Shingles cannot detect that one local variable replaced another, but the fingerprint can.
        if (patch.before == patch.after) {
          similarity.is_missing_fix =
              sample.fingerprint == original.fingerprint &&
              sample.fingerprint != sources[candidate].pair->after.fingerprint;
        }
        matches.push_back({candidate, std::move(sample), name_match, similarity});
      }
    }
  }

  /// Returns false if a side of `sources[index]` could not be parsed.
  [[nodiscard]] bool is_usable(std::size_t index) const { return !patches_[index].before.empty(); }

  std::vector<PatchSource> sources;

 private:
  /// Sampling one shingle in eight suffices to find a function that shares most shingles.
  static bool is_indexed(std::uint32_t shingle) { return shingle % 8 == 0; }

  static std::uint64_t hash_shingles(const Shingles& shingles) {
    return hash_bytes(
        {reinterpret_cast<const char*>(shingles.data()), std::span(shingles).size_bytes()});
  }

  void build_index() {
    for (std::size_t i = 0; i < sources.size(); ++i) {
      if (!is_usable(i)) continue;
      by_body_[hash_shingles(patches_[i].before)].push_back(i);
      by_name_[sources[i].pair->before.name].push_back(i);
      for (const auto shingle : patches_[i].before) {
        if (!is_indexed(shingle)) continue;
        auto& patches = by_shingle_[shingle];
        if (patches.empty() || patches.back() != i) patches.push_back(i);
      }
    }
    std::erase_if(by_shingle_,
                  [](const auto& entry) { return entry.second.size() > max_patches_per_shingle; });
  }

  [[nodiscard]] std::set<std::size_t> find_candidates(std::string_view name,
                                                      const Shingles& shingles) const {
    std::set<std::size_t> candidates;
    if (const auto named = by_name_.find(name); named != by_name_.end()) {
      candidates.insert(named->second.begin(), named->second.end());
    }
    if (const auto copies = by_body_.find(hash_shingles(shingles)); copies != by_body_.end()) {
      candidates.insert_range(copies->second);
    }
    if (shingles.size() < min_shingles) return candidates;
    std::unordered_map<std::size_t, std::size_t> shared_counts;
    std::size_t lookup_count = 0;
    for (std::size_t i = 0; i < shingles.size(); ++i) {
      if (!is_indexed(shingles[i]) || (i > 0 && shingles[i] == shingles[i - 1])) continue;
      ++lookup_count;
      if (const auto found = by_shingle_.find(shingles[i]); found != by_shingle_.end()) {
        for (const auto patch : found->second) ++shared_counts[patch];
      }
    }
    for (const auto& [patch, count] : shared_counts) {
      if (4 * count >= lookup_count) candidates.insert(patch);
    }
    return candidates;
  }

  std::vector<store::StoredRepository> repositories_;
  std::vector<std::vector<store::StoredFix>> fixes_;
  /// Parallel to `sources`.
  std::vector<Patch> patches_;
  std::unordered_map<std::string_view, std::vector<std::size_t>> by_name_;
  std::unordered_map<std::uint64_t, std::vector<std::size_t>> by_body_;
  std::unordered_map<std::uint32_t, std::vector<std::size_t>> by_shingle_;
};

/// Suppresses near-duplicates within the fixed project, which the fix's authors left unchanged.
/// `patch_matches` are all matches of the same patch as `match`.
bool has_better_match(const PatchMatch& match, std::span<const PatchMatch> patch_matches) {
  // A patched copy must not hide an unpatched copy with a different file name.
  constexpr double copy_similarity = 0.95;
  if (match.name_match == NameMatch::same_name && match.similarity.overall >= copy_similarity)
    return false;
  return std::ranges::any_of(patch_matches, [&](const PatchMatch& other) {
    if (match.name_match == NameMatch::same_name_and_file) {
      return other.function.path == match.function.path && other.name_match == match.name_match &&
             other.similarity.overall > match.similarity.overall;
    }
    return other.name_match > match.name_match &&
           other.similarity.overall >= match.similarity.overall;
  });
}

void add_lines(std::span<const std::string_view> changed, std::vector<std::string>& lines) {
  for (const auto line : changed) {
    if (!trim_whitespace(line).empty()) lines.emplace_back(trim_whitespace(line));
  }
}

UnpatchedFunction make_unpatched_function(const PatchMatch& match,
                                          const PatchSource& patch_source) {
  const auto& [before, after] = *patch_source.pair;
  UnpatchedFunction found{
      .function = match.function,
      .repository = *patch_source.repository,
      .origin = before.path + ':' + before.name,
      .fix = patch_source.fix->commit,
      .subject = patch_source.fix->subject,
      .advisories = {patch_source.advisories.begin(), patch_source.advisories.end()},
      .similarity = match.similarity.overall};
  std::erase(found.advisories, "");
  const auto old_lines = split_text(before.text, '\n');
  const auto new_lines = split_text(after.text, '\n');
  for (const auto& hunk : git::diff_lines(before.text, after.text, git::Whitespace::ignored)) {
    add_lines(std::span(new_lines).subspan(hunk.new_start, hunk.new_count), found.missing_lines);
    add_lines(std::span(old_lines).subspan(hunk.old_start, hunk.old_count), found.stale_lines);
  }
  return found;
}

}  // namespace

UnpatchedSearch find_unpatched(const codebase::Codebase& codebase, storage::Database& corpus,
                               storage::Cache& cache) {
  const auto& files = codebase.get_files();
  std::set<std::string_view> families;
  for (const auto& file : files) families.insert(file.language->family);
  const PatchIndex index(corpus, families, cache);

  std::vector<codebase::ReadResult> read_results(files.size());
  std::vector<std::vector<PatchMatch>> by_file(files.size());
  Progress progress("Reading files", files.size());
  run_in_parallel(files.size(), [&](std::size_t i) {
    progress.advance();
    const auto parsed_file = codebase::read_source(
        codebase, files[i], [&] { return codebase.read_bytes(files[i]); }, read_results[i]);
    if (!parsed_file) return;
    for (const auto& function : parsed_file->functions) {
      index.find_matches(files[i].path, *parsed_file, function, by_file[i]);
    }
  });

  std::vector<std::vector<PatchMatch>> by_patch(index.sources.size());
  for (auto& matches : by_file) {
    for (auto& match : matches) by_patch[match.patch_index].push_back(std::move(match));
  }
  UnpatchedSearch search{.coverage = codebase::compute_coverage(codebase, read_results)};
  std::set<const store::StoredFix*> fixes;
  std::set<const store::StoredFix*> missing_fixes;
  std::set<std::tuple<std::string_view, std::uint32_t, const store::StoredFix*>> reported;
  for (std::size_t i = 0; i < by_patch.size(); ++i) {
    const auto& patch_source = index.sources[i];
    if (index.is_usable(i)) fixes.insert(patch_source.fix);
    for (const auto& match : by_patch[i]) {
      if (match.similarity.is_missing_fix && !has_better_match(match, by_patch[i]) &&
          reported.emplace(match.function.path, match.function.start_line, patch_source.fix)
              .second) {
        search.found.push_back(make_unpatched_function(match, patch_source));
        missing_fixes.insert(patch_source.fix);
      }
    }
  }
  search.fix_count = fixes.size();
  search.missing_fix_count = missing_fixes.size();
  std::ranges::stable_sort(search.found, {}, [](const UnpatchedFunction& entry) {
    return std::tie(entry.function.path, entry.function.start_line);
  });
  return search;
}

}  // namespace vulnlore::unpatched
