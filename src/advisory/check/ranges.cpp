// Unpaired ranges and claims are compared as sets of versions. A difference is reported as a
// disagreement unless version notation or an extraction error can explain the difference.

#include "advisory/check/ranges.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <set>

#include "advisory/check/comparability.hpp"
#include "advisory/check/pairing.hpp"

namespace vulnlore::check {
namespace {

using extract::Claim;
using version::format_range;
using version::get_lower_bound;
using version::get_upper_bound;
using version::Range;
using Ranges = std::vector<Range>;

std::vector<std::string> list_bounds(const Ranges& ranges) {
  std::vector<std::string> bounds;
  for (const auto& range : ranges) {
    for (const auto& bound : {get_lower_bound(range), get_upper_bound(range)}) {
      if (!bound.version.empty()) bounds.push_back(bound.version);
    }
  }
  return bounds;
}

/// Whether a bound of `unpaired` has a format that no bound of `other_side` has.
bool has_foreign_format(const Ranges& unpaired, const Ranges& other_side) {
  std::set<std::string> formats;
  for (const auto& bound : list_bounds(other_side)) formats.insert(get_version_format(bound));
  return !formats.empty() && std::ranges::any_of(list_bounds(unpaired), [&](const auto& bound) {
    return !formats.contains(get_version_format(bound));
  });
}

class RangeComparison {
 public:
  RangeComparison(const std::vector<Claim>& claims, const record::Affected& record,
                  const ComparisonContext& context)
      : record_(record), context_(context), scheme_(record.scheme) {
    const auto pairing = pair_ranges(claims, record.ranges, scheme_);
    const auto related_claims = pair_ranges(claims, context.related_ranges, scheme_);
    const auto related_ranges = pair_ranges(context.related_claims, record.ranges, scheme_);
    has_pair_ = std::ranges::contains(pairing.is_claim_paired, true);
    for (std::size_t c = 0; c < claims.size(); ++c) {
      const auto& range = stated_.emplace_back(claims[c].get_range());
      if (pairing.is_claim_paired[c] || related_claims.is_claim_paired[c]) continue;
      const bool is_usable = is_reliable(claims[c]) && !version::is_empty(range);
      has_unreliable_claim_ |= !is_usable;
      if (is_usable) unpaired_stated_.push_back(range);
    }
    for (std::size_t r = 0; r < record.ranges.size(); ++r) {
      if (pairing.is_range_paired[r] || related_ranges.is_range_paired[r]) continue;
      unpaired_recorded_.push_back(record.ranges[r]);
    }
  }

  [[nodiscard]] Finding compute_finding() const {
    const auto* missing = find_uncovered(unpaired_stated_, record_.ranges);
    const auto* extra = find_uncovered(unpaired_recorded_, stated_);
    if (missing == nullptr && extra == nullptr) return compare_fixes();
    if (const auto reason = explain_difference(extra)) return {Verdict::inconclusive, *reason};
    if (extra == nullptr) {
      return {Verdict::underclaim, "the record lacks some of " + format_range(*missing)};
    }
    if (missing != nullptr) return make_conflict(*extra, *missing);
    return make_overclaim(*extra);
  }

 private:
  static Finding make_conflict(const Range& recorded, const Range& stated) {
    return {Verdict::conflict, fmt::format("the record has {} against {}", format_range(recorded),
                                           format_range(stated))};
  }

  static Finding make_overclaim(const Range& recorded) {
    return {Verdict::overclaim,
            fmt::format("the record's {} goes further", format_range(recorded))};
  }

  /// Returns the last of `candidates` that is not inside the union of `ranges`, or nullptr.
  [[nodiscard]] const Range* find_uncovered(const Ranges& candidates, const Ranges& ranges) const {
    const Range* uncovered = nullptr;
    const auto merged = version::merge_ranges(ranges, scheme_);
    for (const auto& range : candidates) {
      if (!covers_range(merged, range, scheme_)) uncovered = &range;
    }
    return uncovered;
  }

  /// Reports a recorded range without a lower bound that contains a stated fixed version.
  [[nodiscard]] Finding compare_fixes() const {
    for (const auto& stated : unpaired_stated_) {
      const auto enclosing = std::ranges::find_if(record_.ranges, [&](const Range& range) {
        return !stated.fixed.empty() && version::contains(range, stated.fixed, scheme_);
      });
      if (enclosing == record_.ranges.end()) continue;
      if (const auto reason = explain_difference(nullptr)) return {Verdict::inconclusive, *reason};
      const auto truncated = std::ranges::find_if(unpaired_recorded_, [&](const Range& range) {
        return !range.fixed.empty() && version::is_on_branch(stated.fixed, range.fixed);
      });
      return truncated == unpaired_recorded_.end() ? make_overclaim(*enclosing)
                                                   : make_conflict(*truncated, stated);
    }
    if (has_pair_ || (unpaired_stated_.empty() && !has_unreliable_claim_)) {
      return {Verdict::agreement};
    }
    return {Verdict::inconclusive, "the extracted ranges have low confidence"};
  }

  /// Whether one side has a `last_affected` bound and the other a higher `fixed` bound. Without
  /// a release list, the two ranges may or may not be equal.
  [[nodiscard]] bool has_release_gap() const {
    const auto precedes_fix = [&](const Range& last, const Range& fix) {
      return !last.last_affected.empty() && !fix.fixed.empty() &&
             version::compare(last.last_affected, fix.fixed, scheme_) < 0 &&
             version::contains(fix, last.last_affected, scheme_);
    };
    return std::ranges::any_of(unpaired_stated_, [&](const Range& stated) {
      return std::ranges::any_of(unpaired_recorded_, [&](const Range& recorded) {
        return precedes_fix(stated, recorded) || precedes_fix(recorded, stated);
      });
    });
  }

  /// Whether the description has the end of `extra` but the extraction probably missed it.
  [[nodiscard]] bool is_missed_by_extraction(const Range& extra) const {
    const auto end = get_upper_bound(extra).version;
    const auto contains_end = [&](const std::vector<std::string>& versions) {
      return std::ranges::any_of(
          versions, [&](const auto& text) { return is_same_version(text, end, scheme_); });
    };
    if (!contains_end(context_.mentioned_versions) || contains_end(list_bounds(stated_))) {
      return false;
    }
    return unpaired_stated_.empty() || !contains_end(context_.extracted_versions);
  }

  /// Returns the reason why the difference is inconclusive, or nullopt for a disagreement.
  [[nodiscard]] std::optional<std::string> explain_difference(const Range* extra) const {
    const auto ends_at_commit = [](const Range& range) {
      return version::is_commit_id(get_upper_bound(range).version);
    };
    if (std::ranges::any_of(stated_, ends_at_commit) !=
        std::ranges::any_of(record_.ranges, ends_at_commit)) {
      return "a commit cannot be compared with a release";
    }
    if (has_foreign_format(unpaired_stated_, record_.ranges) ||
        has_foreign_format(unpaired_recorded_, stated_)) {
      return "the two sides write their versions in different formats";
    }
    if (record_.inferred) return "the record lists only some ends of ranges";
    if (extra == nullptr && record_.incomplete) {
      return "not all of the record's versions could be read";
    }
    if (has_release_gap()) return "one side has the last affected version and the other the fix";
    if (extra == nullptr) return std::nullopt;
    if (is_missed_by_extraction(*extra)) {
      return fmt::format("the description mentions {}, but it was not extracted for this product",
                         get_upper_bound(*extra).version);
    }
    if (has_unreliable_claim_) return "the extracted ranges have low confidence";
    return std::nullopt;
  }

  const record::Affected& record_;
  const ComparisonContext& context_;
  version::Scheme scheme_;
  Ranges stated_;
  Ranges unpaired_stated_;
  Ranges unpaired_recorded_;
  bool has_pair_ = false;
  bool has_unreliable_claim_ = false;
};

Finding compute_finding(std::vector<Claim> claims, record::Affected recorded,
                        const ComparisonContext& context) {
  restrict_to_go_module(recorded, claims);
  if (claims.empty()) return {Verdict::inconclusive, "no versions are given to compare with"};
  if (recorded.ranges.empty()) return {Verdict::inconclusive, "the record has no versions"};
  auto finding = RangeComparison(claims, recorded, context).compute_finding();
  auto stripped = strip_packaging(recorded, claims);
  if (finding.verdict == Verdict::agreement || stripped == recorded.ranges) return finding;
  // Distributions backport fixes, and a stripped name may denote another product, so the
  // stripped versions can establish an agreement but not a disagreement.
  recorded.ranges = std::move(stripped);
  finding = RangeComparison(claims, recorded, context).compute_finding();
  if (finding.verdict == Verdict::agreement) return finding;
  return {Verdict::inconclusive, "the record's versions include a name or a package revision"};
}

}  // namespace

bool is_reliable(const Claim& claim) {
  constexpr float min_confidence = 0.3F;
  // A bare number without a cue is often a model, a port or a count.
  if (claim.exact && !claim.exact.confirmed && !claim.exact.text.contains('.')) return false;
  // Inferred bounds and `alternative_end` have low confidence only because curators record
  // such bounds inconsistently, and `pair_ranges` accepts each variant.
  const auto is_reliable_bound = [](const extract::ExtractedValue* bound) {
    return !*bound || bound->inferred || bound->confidence >= min_confidence;
  };
  const bool has_explicit_bounds =
      claim.introduced.confirmed && (claim.fixed.confirmed || claim.last_affected.confirmed);
  return has_explicit_bounds || claim.alternative_end ||
         std::ranges::all_of(claim.get_bounds(), is_reliable_bound);
}

Finding compare_ranges(const std::vector<Claim>& claims, const record::Affected& recorded,
                       const ComparisonContext& context) {
  auto finding = compute_finding(claims, recorded, context);
  for (const auto& claim : claims) finding.stated.push_back(claim.get_range());
  finding.recorded = recorded.ranges;
  return finding;
}

}  // namespace vulnlore::check
