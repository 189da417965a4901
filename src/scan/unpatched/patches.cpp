#include "scan/unpatched/patches.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <span>

#include "base/hash.hpp"
#include "base/similarity.hpp"
#include "source/syntax/fingerprint.hpp"
#include "source/syntax/fragment.hpp"
#include "source/syntax/language.hpp"

namespace vulnlore::unpatched {
namespace {

/// In tokens: long enough to locate an inserted line, and short enough to tolerate adjacent edits.
constexpr std::size_t shingle_length = 6;

std::size_t count_shingle(const Shingles& shingles, std::uint32_t shingle) {
  return std::ranges::equal_range(shingles, shingle).size();
}

Shingles subtract_shingles(const Shingles& shingles, const Shingles& other) {
  Shingles difference;
  std::ranges::set_difference(shingles, other, std::back_inserter(difference));
  return difference;
}

/// Returns the fraction of `extra` that `function` contains in addition to its occurrences in
/// `base`.
double compute_excess_fraction(const Shingles& function, const Shingles& base,
                               const Shingles& extra) {
  std::size_t matched_count = 0;
  for (auto position = extra.begin(); position != extra.end();) {
    const auto expected_count = count_shingle(extra, *position);
    const auto actual_count = count_shingle(function, *position);
    matched_count += std::min(
        expected_count, actual_count - std::min(actual_count, count_shingle(base, *position)));
    position += expected_count;
  }
  return static_cast<double>(matched_count) / extra.size();
}

std::optional<Shingles> compute_sample_shingles(const diff::FunctionSample& sample) {
  const auto* language = syntax::find_language_by_id(sample.language);
  const auto source =
      language != nullptr ? syntax::parse_fragment(sample.text, *language) : std::nullopt;
  if (!source) return std::nullopt;
  return compute_shingles(*source, source->functions.front());
}

}  // namespace

Shingles compute_shingles(const syntax::ParsedFile& source, const syntax::Function& function) {
  const auto tokens = syntax::normalize_tokens(source, function);
  Shingles shingles;
  // Shingles overhang both ends, so that the first and last tokens are in as many shingles as the
  // others.
  for (std::size_t end = 1; end < tokens.size() + shingle_length; ++end) {
    const auto first = end - std::min(end, shingle_length);
    const auto shingle = std::span(tokens).subspan(first, std::min(end, tokens.size()) - first);
    std::array<std::uint64_t, shingle_length> hashes{};
    for (std::size_t i = 0; i < shingle.size(); ++i) {
      // The upper 32 bits encode Python's indentation and are preserved.
      const auto number = static_cast<std::uint32_t>(shingle[i].hash);
      const auto is_same = [&](const syntax::NormalizedToken& token) {
        return token.is_local && static_cast<std::uint32_t>(token.hash) == number;
      };
      hashes[i] = shingle[i].is_local
                      ? shingle[i].hash - number + 1 +
                            (std::ranges::find_if(shingle, is_same) - shingle.begin())
                      : shingle[i].hash;
    }
    shingles.push_back(hash_bytes({reinterpret_cast<const char*>(hashes.data()), sizeof hashes}));
  }
  std::ranges::sort(shingles);
  return shingles;
}

Patch make_patch(const diff::FunctionPair& pair) {
  auto before = compute_sample_shingles(pair.before);
  auto after = compute_sample_shingles(pair.after);
  if (!before || !after) return {};
  Patch patch{.removed = subtract_shingles(*before, *after),
              .added = subtract_shingles(*after, *before)};
  patch.before = std::move(*before);
  patch.after = std::move(*after);
  return patch;
}

PatchSimilarity compute_patch_similarity(const Shingles& function, const Patch& patch) {
  constexpr double min_removed_fraction = 0.5;
  constexpr double max_added_fraction = 0.3;
  const double to_before = compute_dice(function, patch.before);
  const double to_after = compute_dice(function, patch.after);
  const double added_fraction =
      patch.added.empty() ? 0 : compute_excess_fraction(function, patch.before, patch.added);
  // Adding a repeated idiom may remove no shingle.
  const double removed_fraction =
      patch.removed.empty() ? (function == patch.before ? 1 : 0)
                            : compute_excess_fraction(function, patch.after, patch.removed);
  // An insertion removes only the few shingles that span it, as does any adjacent edit.
  constexpr double min_insertion_similarity = 0.8;
  const bool matches_before =
      removed_fraction >= min_removed_fraction ||
      (patch.removed.size() < shingle_length && patch.added.size() > shingle_length &&
       to_before >= min_insertion_similarity);
  return {.overall = std::max(to_before, to_after),
          .is_missing_fix =
              matches_before && added_fraction <= max_added_fraction && to_before > to_after};
}

}  // namespace vulnlore::unpatched
