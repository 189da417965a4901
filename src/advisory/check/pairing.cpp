#include "advisory/check/pairing.hpp"

#include "advisory/check/comparability.hpp"

namespace vulnlore::check {
namespace {

using extract::Claim;
using version::Bound;
using version::get_lower_bound;
using version::get_upper_bound;
using version::Range;
using version::Scheme;

/// Whether `left` and `right` are equal or adjacent bounds, like "<= 3.1.32" and "< 3.1.33".
bool is_same_end(const Bound& left, const Bound& right, Scheme scheme) {
  if (left.side == right.side) return is_same_version(left.version, right.version, scheme);
  const auto precedes = [](const Bound& last, const Bound& fix) {
    return fix.side == Bound::Side::below && is_next_version(last.version, fix.version);
  };
  return !left.version.empty() && !right.version.empty() &&
         (precedes(left, right) || precedes(right, left));
}

/// Matches "2.4" with "2.4.x", and a stated branch with a recorded range of its releases.
bool names_same_branch(const Range& stated, const Range& range, Scheme scheme) {
  const auto is_version_or_branch = [](const Range& r) {
    return !r.exact.empty() || version::parse_branch(r.last_affected);
  };
  const auto start = get_lower_bound(stated).version;
  if (!is_version_or_branch(stated) ||
      !is_same_version(start, get_lower_bound(range).version, scheme)) {
    return false;
  }
  const auto end = get_upper_bound(stated);
  const auto range_end = get_upper_bound(range).version;
  return is_version_or_branch(range) ||
         (end.side == Bound::Side::above_branch && !range_end.empty() &&
          version::is_on_branch(range_end, end.version));
}

/// Pairs each range in `spans` with the exact versions in `singles` that the range contains,
/// if there are at least two and one equals the range's inclusive upper bound.
void pair_enumerations(std::span<const Range> spans, std::vector<bool>& is_span_paired,
                       std::span<const Range> singles, std::vector<bool>& is_single_paired,
                       Scheme scheme) {
  for (std::size_t s = 0; s < spans.size(); ++s) {
    if (is_span_paired[s] || !spans[s].exact.empty()) continue;
    std::vector<std::size_t> contained;
    const auto end = get_upper_bound(spans[s]);
    bool reaches_end = end.side != Bound::Side::above;
    for (std::size_t i = 0; i < singles.size(); ++i) {
      if (singles[i].exact.empty() || !covers_range(spans.subspan(s, 1), singles[i], scheme)) {
        continue;
      }
      contained.push_back(i);
      reaches_end |= is_same_end(get_upper_bound(singles[i]), end, scheme);
    }
    if (contained.size() < 2 || !reaches_end) continue;
    is_span_paired[s] = true;
    for (const auto i : contained) is_single_paired[i] = true;
  }
}

}  // namespace

bool is_same_version(std::string_view left, std::string_view right, Scheme scheme) {
  if (left.empty() || right.empty()) return left == right;
  return version::compare(left, right) == 0 ||
         (scheme != Scheme::generic && version::compare(left, right, scheme) == 0);
}

bool is_compatible(const Range& range, const Claim& claim, Scheme scheme) {
  const auto stated = claim.get_range();
  const auto end = get_upper_bound(range);
  const bool has_same_start =
      is_same_version(get_lower_bound(range).version, get_lower_bound(stated).version, scheme);
  const bool is_start_omitted =
      (!claim.introduced || claim.introduced.inferred) && !version::is_empty(range, scheme);
  if (const auto& alternative = claim.alternative_end) {
    const auto other = alternative.kind == extract::Tag::fixed
                           ? Range{.fixed = alternative.text}
                           : Range{.last_affected = alternative.text};
    if (is_same_end(end, get_upper_bound(other), scheme) && (has_same_start || is_start_omitted)) {
      return true;
    }
  }
  if (!is_same_end(end, get_upper_bound(stated), scheme)) {
    return names_same_branch(stated, range, scheme);
  }
  if (has_same_start) return true;
  // "1.4 is affected" does not imply that earlier versions are unaffected.
  if (claim.exact) return range.exact.empty() && range.introduced.empty();
  // A branch that was inferred from another fix may have just one affected release.
  return is_start_omitted && (range.exact.empty() || !stated.introduced.empty());
}

Pairing pair_ranges(std::span<const Claim> claims, std::span<const Range> ranges, Scheme scheme) {
  Pairing pairing{std::vector<bool>(claims.size()), std::vector<bool>(ranges.size())};
  std::vector<Range> stated;
  for (std::size_t c = 0; c < claims.size(); ++c) {
    stated.push_back(claims[c].get_range());
    for (std::size_t r = 0; r < ranges.size(); ++r) {
      if (!is_compatible(ranges[r], claims[c], scheme)) continue;
      pairing.is_claim_paired[c] = true;
      pairing.is_range_paired[r] = true;
    }
  }
  pair_enumerations(stated, pairing.is_claim_paired, ranges, pairing.is_range_paired, scheme);
  pair_enumerations(ranges, pairing.is_range_paired, stated, pairing.is_claim_paired, scheme);
  return pairing;
}

}  // namespace vulnlore::check
