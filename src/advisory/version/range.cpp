#include "advisory/version/range.hpp"

#include <fmt/format.h>

#include "advisory/version/schemes.hpp"
#include "base/text.hpp"

namespace vulnlore::version {
namespace {

using Side = Bound::Side;

Range make_range(const Bound& start, const Bound& end, Scheme scheme) {
  Range range{.introduced = start.version, .is_start_exclusive = start.side == Side::above};
  if (start.side == Side::above_branch) range.introduced = get_next_branch(start.version);
  if (end.side == Side::below) range.fixed = end.version;
  if (end.side == Side::above) range.last_affected = end.version;
  if (end.side == Side::above_branch) range.last_affected = end.version + ".*";
  const bool is_single_version = end.side == Side::above && start.side == Side::below &&
                                 compare(start.version, end.version, scheme) == 0;
  return is_single_version ? Range{.exact = end.version} : range;
}

}  // namespace

Bound get_lower_bound(const Range& range) {
  const auto& version = range.exact.empty() ? range.introduced : range.exact;
  if (version.empty() || (range.exact.empty() && version == "0")) return {Side::lowest, ""};
  const auto branch = parse_branch(version);
  if (!range.is_start_exclusive) return {Side::below, branch.value_or(version)};
  return branch ? Bound{Side::below, get_next_branch(*branch)} : Bound{Side::above, version};
}

Bound get_upper_bound(const Range& range) {
  if (!range.fixed.empty()) return {Side::below, parse_branch(range.fixed).value_or(range.fixed)};
  const auto& version = range.exact.empty() ? range.last_affected : range.exact;
  if (version.empty()) return {Side::highest, ""};
  if (const auto branch = parse_branch(version)) return {Side::above_branch, *branch};
  return {Side::above, version};
}

Order compare(const Bound& left, const Bound& right, Scheme scheme) {
  if (left.version.empty() || right.version.empty()) return left.side <=> right.side;
  const bool left_contains_right =
      left.side == Side::above_branch && is_on_branch(right.version, left.version);
  const bool right_contains_left =
      right.side == Side::above_branch && is_on_branch(left.version, right.version);
  if (left_contains_right || right_contains_left)
    return left_contains_right <=> right_contains_left;
  const auto order = compare(left.version, right.version, scheme);
  return order != 0 ? order : Order(left.side <=> right.side);
}

bool contains(const Range& range, std::string_view version, Scheme scheme) {
  return covers_range({&range, 1}, {.exact = std::string(version)}, scheme);
}

std::vector<Range> merge_ranges(std::vector<Range> ranges, Scheme scheme) {
  std::erase_if(ranges, [&](auto& r) { return is_empty(r, scheme); });
  // std::sort requires a transitive order, which Maven's is not on malformed versions.
  std::ranges::stable_sort(ranges, [&](auto& a, auto& b) {
    return compare(get_lower_bound(a), get_lower_bound(b), scheme) < 0;
  });
  std::vector<Range> disjoint_ranges;
  for (const auto& range : ranges) {
    if (disjoint_ranges.empty() ||
        compare(get_upper_bound(disjoint_ranges.back()), get_lower_bound(range), scheme) < 0) {
      disjoint_ranges.push_back(make_range(get_lower_bound(range), get_upper_bound(range), scheme));
    } else if (compare(get_upper_bound(disjoint_ranges.back()), get_upper_bound(range), scheme) <
               0) {
      disjoint_ranges.back() =
          make_range(get_lower_bound(disjoint_ranges.back()), get_upper_bound(range), scheme);
    }
  }
  return disjoint_ranges;
}

bool is_empty(const Range& range, Scheme scheme) {
  return compare(get_lower_bound(range), get_upper_bound(range), scheme) >= 0;
}

std::vector<Range> subtract_ranges(const Range& range, std::span<const Range> holes,
                                   Scheme scheme) {
  std::vector<Range> parts;
  auto remainder = range;
  const auto end = get_upper_bound(range);
  for (const auto& hole : holes) {
    const auto start = get_lower_bound(remainder);
    const auto hole_start = get_lower_bound(hole);
    const auto hole_end = get_upper_bound(hole);
    if (compare(hole_end, start, scheme) <= 0) continue;
    if (compare(hole_start, end, scheme) >= 0) break;
    if (compare(start, hole_start, scheme) < 0)
      parts.push_back(make_range(start, hole_start, scheme));
    if (compare(hole_end, end, scheme) >= 0) return parts;
    remainder = make_range(hole_end, end, scheme);
  }
  parts.push_back(std::move(remainder));
  return parts;
}

bool covers_range(std::span<const Range> outer, const Range& inner, Scheme scheme) {
  return std::ranges::any_of(outer, [&](const Range& range) {
    return compare(get_lower_bound(range), get_lower_bound(inner), scheme) <= 0 &&
           compare(get_upper_bound(range), get_upper_bound(inner), scheme) >= 0;
  });
}

std::optional<std::string> parse_branch(std::string_view version) {
  auto branch = version;
  while (branch.size() > 2 && branch[branch.size() - 2] == '.' &&
         (to_lower(branch.back()) == 'x' || branch.back() == '*')) {
    branch.remove_suffix(2);
  }
  if (branch.size() == version.size()) return std::nullopt;
  return std::string(branch);
}

std::string get_next_branch(std::string_view branch) {
  std::string next(branch);
  auto digit = next.find_last_of("0123456789");
  if (digit == std::string::npos) return next;
  next.resize(digit + 1);
  for (; next[digit] == '9'; --digit) {
    next[digit] = '0';
    if (digit == 0 || !is_digit(next[digit - 1])) return next.insert(digit, "1");
  }
  ++next[digit];
  return next;
}

bool is_on_branch(std::string_view version, std::string_view branch) {
  auto parts = split_alphanumeric_runs(to_lower(strip_version_prefix(version)));
  const auto branch_parts = split_alphanumeric_runs(to_lower(strip_version_prefix(branch)));
  parts.resize(branch_parts.size(), "0");
  return compare_lists(parts, branch_parts, compare_words_then_numbers) == 0;
}

bool is_commit_id(std::string_view version) {
  return version.size() >= 7 && !is_number(version) && std::ranges::any_of(version, is_digit) &&
         version.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

std::string format_range(const Range& range) {
  if (!range.exact.empty()) return "= " + range.exact;
  std::string text;
  const auto append_bound = [&](std::string_view comparator, const std::string& version) {
    if (!version.empty())
      text += fmt::format("{}{} {}", text.empty() ? "" : ", ", comparator, version);
  };
  if (range.introduced != "0")
    append_bound(range.is_start_exclusive ? ">" : ">=", range.introduced);
  append_bound("<=", range.last_affected);
  append_bound("<", range.fixed);
  return text.empty() ? "all versions" : text;
}

}  // namespace vulnlore::version
