#include <algorithm>
#include <utility>

#include "advisory/extract/statements.hpp"
#include "advisory/version/schemes.hpp"
#include "base/text.hpp"

namespace vulnlore::extract {
namespace {

using version::compare;
using Statements = std::vector<Statement>;

const ExtractedValue& get_upper_value(const Claim& claim) {
  if (claim.exact) return claim.exact;
  return claim.fixed ? claim.fixed : claim.last_affected;
}

bool is_same_version(const ExtractedValue& left, const ExtractedValue& right) {
  return bool(left) == bool(right) && (!left || compare(left.text, right.text) == 0);
}

bool is_below(const ExtractedValue& left, const ExtractedValue& right) {
  return compare(left.text, right.text) < 0;
}

/// Returns the start of the release branch of `version`, given `earlier` on a previous branch: 1.13
/// for 1.13.7 after 1.12.11. Empty if they differ only in the last component.
ExtractedValue infer_branch_start(const ExtractedValue& earlier, const ExtractedValue& version) {
  const auto earlier_parts = split_text(earlier.text, '.');
  const auto parts = split_text(version.text, '.');
  const auto differing = std::ranges::mismatch(parts, earlier_parts).in1;
  const bool is_last =
      parts.end() - differing <= 1 && (parts.size() != 2 || earlier_parts.size() <= 2);
  if (is_last || differing == parts.end() || differing->empty() ||
      !std::ranges::all_of(*differing, is_digit))
    return {};
  return {.text = std::string(version.text.data(), differing->data() + differing->size()),
          .kind = Tag::introduced,
          .bytes = version.bytes,
          .inferred = true,
          .probability = version.probability};
}

/// Returns the first version after the release branch of `earlier`, if `version` is on a later
/// branch: 8.1 for 8.3.0 after 8.0.36, and 116 for 128 after 115.13. A branch between the two has
/// no fix, so it is affected.
ExtractedValue infer_next_branch(const ExtractedValue& earlier, const ExtractedValue& version) {
  const auto earlier_parts = split_text(earlier.text, '.');
  const auto parts = split_text(version.text, '.');
  const auto [earlier_part, part] = std::ranges::mismatch(earlier_parts, parts);
  if (earlier_parts.end() - earlier_part < 2 || part == parts.end() ||
      !version::is_number(*earlier_part) || !version::is_number(*part)) {
    return infer_branch_start(earlier, version);
  }
  return {.text = version::get_next_branch({earlier.text.data(), earlier_part->end()}),
          .kind = Tag::introduced,
          .bytes = version.bytes,
          .inferred = true,
          .probability = version.probability};
}

/// Among duplicate claims, keeps the one with a lower bound, or else the higher probability.
void remove_duplicate_claims(Statements& ranges) {
  Statements kept;
  for (auto& next : ranges) {
    const auto duplicate = std::ranges::find_if(kept, [&](const Statement& known) {
      const auto& a = known.claim;
      const auto& b = next.claim;
      return is_same_version(a.exact, b.exact) && is_same_version(a.fixed, b.fixed) &&
             is_same_version(a.last_affected, b.last_affected) &&
             (is_same_version(a.introduced, b.introduced) || !a.introduced || !b.introduced);
    });
    if (duplicate == kept.end()) {
      kept.push_back(std::move(next));
    } else if (!duplicate->claim.introduced &&
               (next.claim.introduced || get_upper_value(next.claim).probability >
                                             get_upper_value(duplicate->claim).probability)) {
      duplicate->claim = next.claim;
    }
  }
  ranges = std::move(kept);
}

/// Attaches each unpaired lower bound to the nearest upper bound above it.
void attach_lower_bounds(Statements& ranges) {
  for (auto& unbounded : ranges) {
    const auto start = unbounded.claim.introduced;
    if (!start || get_upper_value(unbounded.claim)) continue;
    // "From 2.0 on, input is escaped" describes the fix.
    if (std::ranges::any_of(
            ranges, [&](auto& other) { return is_same_version(other.claim.fixed, start); })) {
      unbounded.claim = {};
      continue;
    }
    Claim* nearest = nullptr;
    for (auto& other : ranges) {
      const auto& end = get_upper_value(other.claim);
      if (!end || other.claim.exact || is_below(end, start)) continue;
      if (nearest == nullptr || is_below(end, get_upper_value(*nearest))) nearest = &other.claim;
    }
    if (nearest != nullptr && !nearest->introduced) nearest->introduced = start;

    // An unpaired lower bound above the last affected version describes later, fixed releases.
    const bool describes_later_releases =
        !unbounded.adjacent_to_verb && std::ranges::any_of(ranges, [&](auto& other) {
          return other.sentence != unbounded.sentence && get_upper_value(other.claim) &&
                 !other.claim.exact;
        });
    if (nearest != nullptr || describes_later_releases ||
        unbounded.polarity == Polarity::unaffected)
      unbounded.claim = {};
  }
  std::erase_if(ranges, [](auto& s) { return !s.claim.introduced && !get_upper_value(s.claim); });
}

/// Removes exact versions that a range implies: "tested on 1.3" or "1.4 adds a check" with "< 1.4".
void remove_implied_versions(Statements& ranges) {
  const auto original = ranges;
  std::erase_if(ranges, [&](const Statement& exact_statement) {
    return exact_statement.claim.exact &&
           std::ranges::any_of(original, [&](const Statement& other) {
             if (other.claim.exact) return false;
             const bool within =
                 (other.sentence != exact_statement.sentence || other.claim.introduced) &&
                 get_upper_value(other.claim) &&
                 version::contains(other.claim.get_range(), exact_statement.claim.exact.text);
             return within || is_same_version(other.claim.fixed, exact_statement.claim.exact) ||
                    is_same_version(other.claim.introduced, exact_statement.claim.exact);
           });
  });
}

/// Ends `ranges[index]` at `fix`, and appends the remainder on later branches as a new range.
void split_range_at_fix(Statements& ranges, std::size_t index, const ExtractedValue& fix,
                        bool is_exception) {
  auto rest = ranges[index];
  auto& claim = ranges[index].claim;
  const auto start = claim.exact ? claim.exact : claim.introduced;
  claim = {.introduced = start, .fixed = fix};
  claim.introduced.kind = Tag::introduced;
  const auto& end = get_upper_value(rest.claim);
  auto next_start = rest.claim.exact || !end ? ExtractedValue{} : infer_branch_start(fix, end);
  if (!next_start && is_exception && !rest.claim.exact) {
    // "2.0 through 2.6, except 2.3" continues directly after the exception.
    rest.claim.introduced = fix;
    rest.claim.introduced.kind = Tag::introduced;
    rest.claim.introduced.is_exclusive = true;
    ranges.push_back(rest);
  }
  if (!next_start) return;
  if (is_exception)
    next_start.text = version::get_next_branch(fix.text.substr(0, fix.text.rfind('.')));
  if (is_same_version(next_start, rest.claim.fixed)) return;
  rest.claim.introduced = start || is_exception ? next_start : ExtractedValue{};
  ranges.push_back(rest);
}

/// Handles a description with both affected versions and the following `fix`. The tagger's
/// probabilities decide which of the two becomes the upper bound.
void close_range_with_fix(Statements& ranges, Statement& nearest, const ExtractedValue& fix) {
  const auto end = get_upper_value(nearest.claim);
  const auto is_listed = [&](const Statement& other) {
    return other.claim.exact && !other.claim.alternative_end && is_below(other.claim.exact, fix);
  };
  // "Up to and including 2.0; patched in 2.0" is a partial fix, unless `fix` is more probable.
  const bool prefers_fix = nearest.is_start_if_fixed || fix.probability > end.probability ||
                           (is_same_version(end, fix) && !end.confirmed);
  if (!prefers_fix && is_same_version(end, fix)) return;
  if (!nearest.claim.exact) {
    nearest.claim.alternative_end = fix;
    if (prefers_fix)
      nearest.claim = {.introduced = nearest.claim.introduced,
                       .fixed = fix,
                       .alternative_end = is_same_version(end, fix) ? ExtractedValue{} : end};
  } else if (prefers_fix) {
    ExtractedValue start;
    for (const auto& other : ranges) {
      if (is_listed(other) && other.may_be_start && (!start || is_below(other.claim.exact, start)))
        start = other.claim.exact;
    }
    start.kind = Tag::introduced;
    nearest.claim = {.introduced = start,
                     .fixed = fix,
                     .alternative_end = is_same_version(end, fix) ? ExtractedValue{} : end};
    std::erase_if(ranges, is_listed);
  } else {
    for (auto& other : ranges) {
      if (is_listed(other)) other.claim.alternative_end = fix;
    }
  }
}

/// Makes a bound equal to `exception` exclusive. Returns false if `ranges` have no such bound.
bool exclude_bound(Statements& ranges, const ExtractedValue& exception) {
  for (auto& range : ranges) {
    auto& claim = range.claim;
    if (is_same_version(claim.last_affected, exception)) {
      claim.fixed = exception;
      claim.last_affected = {};
      return true;
    }
    if (is_same_version(claim.introduced, exception)) {
      claim.introduced.is_exclusive = true;
      return true;
    }
  }
  return false;
}

void apply_fix(Statements& ranges, const Statement& statement, const Statements& fixes) {
  const auto& fix = statement.claim.fixed;
  Statement* nearest = nullptr;
  for (auto& range : ranges) {
    if (is_same_version(range.claim.fixed, fix)) {
      range.claim.fixed.probability = std::max(range.claim.fixed.probability, fix.probability);
      return;
    }
    const auto& end = get_upper_value(range.claim);
    if (end && !is_below(fix, end) &&
        (nearest == nullptr || is_below(get_upper_value(nearest->claim), end))) {
      nearest = &range;
    }
  }
  const auto enclosing = std::ranges::find_if(ranges, [&](const Statement& range) {
    const auto& claim = range.claim;
    return version::contains(claim.get_range(), fix.text) &&
           !is_same_version(get_upper_value(claim), fix) && !is_same_version(claim.introduced, fix);
  });
  const bool is_exception = statement.polarity == Polarity::exception;
  const bool follows_nearest = nearest != nullptr && !nearest->claim.fixed &&
                               !nearest->claim.exact &&
                               !infer_branch_start(get_upper_value(nearest->claim), fix);
  if (enclosing != ranges.end() && (is_exception || !follows_nearest))
    return split_range_at_fix(ranges, enclosing - ranges.begin(), fix, is_exception);
  if (is_exception) return;
  if (nearest != nullptr && !nearest->claim.fixed && !nearest->claim.alternative_end)
    return close_range_with_fix(ranges, *nearest, fix);
  if (nearest != nullptr) {
    // A later release is an additional fix only if it is listed with the previous fix.
    const auto& known =
        nearest->claim.fixed ? nearest->claim.fixed : nearest->claim.alternative_end;
    const bool listed = std::ranges::any_of(fixes, [&](const Statement& other) {
      return is_same_version(other.claim.fixed, known) && other.sentence == statement.sentence;
    });
    if (fix.probability < 0.5F && (!listed || !nearest->claim.fixed)) return;
    if (!listed && !infer_branch_start(known, fix)) return;
  }
  const bool has_only_exact_versions =
      std::ranges::all_of(ranges, [](auto& s) { return bool(s.claim.exact); });
  if (ranges.empty() || !has_only_exact_versions || fix.probability > 0.5F)
    ranges.push_back(statement);
}

/// Limits each range to its branch, so that "before 2.4.1" excludes a 2.3.9 stated as fixed.
void limit_to_branches(Statements& ranges, bool has_start) {
  for (auto& range : ranges) {
    auto& claim = range.claim;
    if (claim.introduced || claim.exact) continue;
    const Claim* below = nullptr;
    for (const auto& other : ranges) {
      const auto& end = get_upper_value(other.claim);
      if (!end || other.claim.exact || !is_below(end, get_upper_value(claim))) continue;
      if (below == nullptr || is_below(get_upper_value(*below), end)) below = &other.claim;
    }
    if (below == nullptr) continue;
    const auto start = infer_next_branch(get_upper_value(*below), get_upper_value(claim));
    ((has_start || range.shares_suffix) && !is_same_version(start, claim.fixed) ? claim.introduced
                                                                                : claim.branch) =
        start;
  }
}

/// Removes branches whose first release has the fix, since they were never affected. That release
/// becomes the `alternative_end` of the previous branch.
void remove_unaffected_branches(Statements& ranges) {
  const auto is_unaffected_branch = [](const Statement& s) {
    return s.claim.branch && is_same_version(s.claim.branch, s.claim.fixed);
  };
  for (const auto& unaffected_branch : ranges) {
    if (!is_unaffected_branch(unaffected_branch)) continue;
    Claim* below = nullptr;
    for (auto& other : ranges) {
      const auto& end = get_upper_value(other.claim);
      if (end && is_below(end, unaffected_branch.claim.fixed) &&
          (below == nullptr || is_below(get_upper_value(*below), end)))
        below = &other.claim;
    }
    if (below != nullptr && !below->alternative_end)
      below->alternative_end = unaffected_branch.claim.fixed;
  }
  std::erase_if(ranges, is_unaffected_branch);
}

}  // namespace

std::vector<Claim> combine_statements(Statements statements) {
  const auto is_commit = [](const Statement& s) {
    return version::is_commit_id(
        (get_upper_value(s.claim) ? get_upper_value(s.claim) : s.claim.introduced).text);
  };
  const auto is_release = [&](const Statement& s) {
    return get_upper_value(s.claim) && !is_commit(s);
  };
  if (std::ranges::any_of(statements, is_release)) std::erase_if(statements, is_commit);

  const auto is_explicit_fix = [](const Statement& s) { return s.claim.fixed.confirmed; };
  const bool has_explicit_fix = std::ranges::any_of(statements, is_explicit_fix);
  Statements ranges;
  Statements fixes;
  for (auto& statement : statements) {
    auto& claim = statement.claim;
    if (version::is_commit_id(claim.introduced.text) && get_upper_value(claim) &&
        !is_commit(statement)) {
      claim = {.fixed = claim.fixed, .last_affected = claim.last_affected};
    }
    if (has_explicit_fix && statement.polarity == Polarity::fix && !claim.fixed.confirmed) continue;
    (statement.polarity == Polarity::affected || statement.claim.introduced ? ranges : fixes)
        .push_back(statement);
  }
  remove_duplicate_claims(ranges);
  remove_implied_versions(ranges);
  const auto is_open = [](const Statement& s) { return !get_upper_value(s.claim); };
  const bool has_start = std::ranges::any_of(ranges, is_open);
  attach_lower_bounds(ranges);
  std::ranges::stable_sort(fixes, [](auto& a, auto& b) {
    return is_same_version(a.claim.fixed, b.claim.fixed)
               ? a.claim.fixed.probability > b.claim.fixed.probability
               : is_below(a.claim.fixed, b.claim.fixed);
  });
  for (const auto& fix : fixes) {
    if (fix.polarity != Polarity::exception || !exclude_bound(ranges, fix.claim.fixed))
      apply_fix(ranges, fix, fixes);
  }
  limit_to_branches(ranges, has_start);
  remove_unaffected_branches(ranges);

  std::vector<Claim> claims;
  for (auto& range : ranges) {
    auto& claim = claims.emplace_back(std::move(range.claim));
    if (const auto branch = version::parse_branch(claim.introduced.text);
        branch && !claim.introduced.is_exclusive) {
      claim.introduced.bytes.end -= claim.introduced.text.size() - branch->size();
      claim.introduced.text = *branch;
    }
    if (claim.last_affected && claim.introduced.text == claim.last_affected.text) {
      claim = {.exact = claim.last_affected, .alternative_end = claim.alternative_end};
      claim.exact.kind = Tag::exact;
    }
  }
  const auto has_lower_end = [](const Claim& a, const Claim& b) {
    return get_upper_value(a) &&
           (!get_upper_value(b) || is_below(get_upper_value(a), get_upper_value(b)));
  };
  if (!fixes.empty()) std::ranges::stable_sort(claims, has_lower_end);
  return claims;
}

}  // namespace vulnlore::extract
