#include "source/diff/function_matching.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <tuple>

#include "base/similarity.hpp"
#include "source/syntax/fingerprint.hpp"

namespace vulnlore::diff {
namespace {

/// A group that needs more comparisons stays unmatched: its functions count as removed and added.
constexpr std::size_t max_comparison_count = 250'000;
/// Functions with fewer shingles are too similar to each other for rename detection.
constexpr std::size_t min_shingles_for_rename = 16;

class FunctionMatcher {
 public:
  FunctionMatcher(std::span<const MatchCandidate> before, std::span<const MatchCandidate> after)
      : before_(before), after_(after), is_matched_(after.size()) {}

  /// Greedily matches unmatched functions with equal keys, by descending similarity.
  void match_by_key(auto get_key, double min_similarity, std::size_t min_shingle_count = 0) {
    struct Group {
      std::vector<std::size_t> before;
      std::vector<std::size_t> after;
    };
    std::map<decltype(get_key(FunctionSample{})), Group> groups;
    for (std::size_t i = 0; i < before_.size(); ++i) {
      if (!matches_.contains(i) && before_[i].shingles.size() >= min_shingle_count) {
        groups[get_key(before_[i].sample)].before.push_back(i);
      }
    }
    for (std::size_t i = 0; i < after_.size(); ++i) {
      if (!is_matched_[i]) groups[get_key(after_[i].sample)].after.push_back(i);
    }
    for (const auto& [key, group] : groups) match_group(group.before, group.after, min_similarity);
  }

  [[nodiscard]] std::vector<std::pair<std::size_t, std::size_t>> get_matches() const {
    return {matches_.begin(), matches_.end()};
  }

 private:
  void match_group(std::span<const std::size_t> earlier, std::span<const std::size_t> later,
                   double min_similarity) {
    if (earlier.size() * later.size() > max_comparison_count) return;
    std::vector<std::tuple<double, std::size_t, std::size_t>> scored_pairs;
    for (const auto i : earlier) {
      for (const auto j : later) {
        const double score = compute_dice(before_[i].shingles, after_[j].shingles);
        if (score >= min_similarity) scored_pairs.emplace_back(-score, i, j);
      }
    }
    std::ranges::sort(scored_pairs);
    for (const auto& [score, i, j] : scored_pairs) {
      if (!is_matched_[j] && matches_.try_emplace(i, j).second) is_matched_[j] = true;
    }
  }

  std::span<const MatchCandidate> before_;
  std::span<const MatchCandidate> after_;
  std::map<std::size_t, std::size_t> matches_;
  std::vector<bool> is_matched_;
};

}  // namespace

MatchCandidate make_match_candidate(const std::string& path, const syntax::ParsedFile& source,
                                    const syntax::Function& function) {
  MatchCandidate candidate{.sample = make_function_sample(path, source, function)};
  std::uint64_t previous = 0;
  for (const auto& token : syntax::normalize_tokens(source, function)) {
    // All locals hash to 0, because adding a local renumbers the later ones.
    const auto hash = token.is_local ? 0 : token.hash;
    candidate.shingles.push_back(std::exchange(previous, hash) * 31 + hash);
  }
  std::ranges::sort(candidate.shingles);
  return candidate;
}

std::vector<std::pair<std::size_t, std::size_t>> match_functions(
    std::span<const MatchCandidate> before, std::span<const MatchCandidate> after,
    RenameScope rename_scope) {
  FunctionMatcher matcher(before, after);
  // Keys in descending order of reliability.
  matcher.match_by_key(
      [](const FunctionSample& sample) {
        return std::tie(sample.path, sample.scope, sample.name, sample.signature);
      },
      0);
  matcher.match_by_key(
      [](const FunctionSample& sample) { return std::tie(sample.name, sample.fingerprint); }, 0);
  matcher.match_by_key(
      [](const FunctionSample& sample) { return std::tie(sample.path, sample.scope, sample.name); },
      0);
  matcher.match_by_key([](const FunctionSample& sample) { return std::tie(sample.fingerprint); },
                       0);
  matcher.match_by_key([](const FunctionSample& sample) { return std::tie(sample.name); }, 0.5);
  matcher.match_by_key([](const FunctionSample& sample) { return std::tie(sample.path); }, 0.7,
                       min_shingles_for_rename);
  if (rename_scope == RenameScope::any_file) {
    matcher.match_by_key([](const FunctionSample&) { return 0; }, 0.7, min_shingles_for_rename);
  }
  return matcher.get_matches();
}

}  // namespace vulnlore::diff
