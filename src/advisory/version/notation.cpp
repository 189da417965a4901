#include "advisory/version/notation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "advisory/version/schemes.hpp"
#include "base/percent_encoding.hpp"
#include "base/text.hpp"

namespace vulnlore::version {
namespace {

std::string encode_version(std::string_view version) {
  return vulnlore::encode_percent(version, ".-_~+:");
}

enum class Operator {
  equal,
  from,
  after,
  before,
  through,
  and_earlier,
  not_equal,
  separator,
  ignored
};

/// Consumes a comparison operator, as a symbol or in words, from the start of `text`.
std::optional<Operator> consume_operator(std::string_view& text) {
  using enum Operator;
  static const std::vector<std::pair<std::string_view, Operator>> operators = {
      {">=", from},
      {"<=", through},
      {"=<", through},
      {"≤", through},
      {"≥", from},
      {"!=", not_equal},
      {">", after},
      {"<", before},
      {"=", equal},
      {",", separator},
      {"|", separator},
      {";", separator},
      {"and prior", and_earlier},
      {"and earlier", and_earlier},
      {"and below", and_earlier},
      {"and before", and_earlier},
      {"or earlier", and_earlier},
      {"and ", separator},
      {"prior to ", before},
      {"before ", before},
      {"through ", through},
      {"up to ", through},
      {"to ", through},
      {"- ", through},
      {"from ", from},
      {"after ", after},
      {"all versions", ignored},
      {"versions", ignored},
      {"version ", ignored}};
  const auto lower = to_lower(text.substr(0, 16));
  for (const auto& [spelling, range_operator] : operators) {
    if (!lower.starts_with(spelling)) continue;
    text.remove_prefix(spelling.size());
    return range_operator;
  }
  return std::nullopt;
}

/// Consumes `text` up to the next operator. A version may contain spaces: "4.6 Patch 519".
std::string_view consume_version(std::string_view& text) {
  const auto input = text;
  for (auto lookahead = text; !text.empty(); lookahead = text) {
    const bool inside_word =
        text.size() < input.size() && input[input.size() - text.size() - 1] != ' ';
    const bool continues_word = inside_word && (is_letter(text.front()) || text.front() == '-');
    if (!continues_word && consume_operator(lookahead)) break;
    text.remove_prefix(1);
  }
  return trim_whitespace(input.substr(0, input.size() - text.size()));
}

/// Parses `version` as an interval ("8.6.0-8.6.2") or an exact version ("1.2-3", "2024-10-05").
Range parse_version_or_interval(const std::string& version) {
  const auto [low, high] = split_once(version, '-');
  const auto is_dotted = [](std::string_view part) {
    return part.contains('.') && is_digit(strip_version_prefix(part).front());
  };
  if (!is_dotted(low) || !is_dotted(high) || compare(low, high) >= 0) return {.exact = version};
  return {.introduced = std::string(low), .last_affected = std::string(high)};
}

void add_bound(std::vector<Range>& ranges, Operator range_operator, const std::string& version,
               bool follows_separator) {
  if (range_operator == Operator::equal) ranges.push_back({.exact = version});
  if (range_operator == Operator::from || range_operator == Operator::after) {
    ranges.push_back(
        {.introduced = version, .is_start_exclusive = range_operator == Operator::after});
  }
  if (range_operator != Operator::before && range_operator != Operator::through) return;
  if (!follows_separator && !ranges.empty() && !ranges.back().exact.empty()) {
    ranges.back() = {.introduced = ranges.back().exact};
  }
  if (ranges.empty() || get_upper_bound(ranges.back()).side != Bound::Side::highest)
    ranges.emplace_back();
  (range_operator == Operator::before ? ranges.back().fixed : ranges.back().last_affected) =
      version;
}

bool is_free_text(std::string_view version) {
  constexpr std::size_t max_part_count = 24;
  constexpr std::ptrdiff_t max_space_count = 3;
  return std::ranges::none_of(version, is_digit) ||
         std::ranges::count(version, ' ') > max_space_count ||
         (split_alphanumeric_runs(version).size() > max_part_count && !is_commit_id(version));
}

struct Constraints {
  std::vector<Range> ranges;
  /// The versions of "!=" constraints.
  std::vector<Range> excluded;
};

std::optional<Constraints> parse_constraints(std::string_view text, bool is_vers,
                                             bool allows_intervals) {
  Constraints constraints;
  auto& ranges = constraints.ranges;
  auto pending_operator = Operator::equal;
  bool follows_separator = false;
  for (; !text.empty(); text = trim_whitespace(text)) {
    const auto range_operator = consume_operator(text);
    if (!range_operator) {
      const auto encoded = consume_version(text);
      if (is_free_text(encoded)) return std::nullopt;
      const auto version = is_vers ? decode_percent(encoded) : std::string(encoded);
      add_bound(ranges, pending_operator, version, std::exchange(follows_separator, false));
      if (pending_operator == Operator::not_equal)
        constraints.excluded.push_back({.exact = version});
      if (allows_intervals && pending_operator == Operator::equal)
        ranges.back() = parse_version_or_interval(version);
      pending_operator = Operator::equal;
    } else if (range_operator == Operator::separator) {
      follows_separator = true;
    } else if (range_operator == Operator::and_earlier) {
      if (ranges.empty() || ranges.back().exact.empty()) return std::nullopt;
      ranges.back() = {.last_affected = ranges.back().exact};
    } else if (range_operator != Operator::ignored) {
      pending_operator = *range_operator;
    }
  }
  return constraints;
}

}  // namespace

std::string format_vers(std::vector<Range> ranges) {
  std::vector<std::string> constraints;
  const auto add_constraint = [&](const char* range_operator, const std::string& version) {
    if (!version.empty())
      constraints.push_back(range_operator + encode_version(strip_version_prefix(version)));
  };
  const auto disjoint_ranges = merge_ranges(std::move(ranges));
  const Range* previous = nullptr;
  for (const auto& range : disjoint_ranges) {
    const auto branch = parse_branch(range.last_affected);
    add_constraint("", range.exact);
    if (range.is_start_exclusive && previous != nullptr &&
        compare(previous->fixed, range.introduced) == 0) {
      // A version may occur only once in vers, so "<1.2|>1.2" is written "!=1.2".
      constraints.pop_back();
      add_constraint("!=", range.introduced);
    } else {
      add_constraint(range.is_start_exclusive ? ">" : ">=", range.introduced);
    }
    previous = range.fixed.empty() ? nullptr : &range;
    add_constraint("<", branch ? get_next_branch(*branch) : range.fixed);
    if (!branch) add_constraint("<=", range.last_affected);
  }
  if (disjoint_ranges.empty()) return "";
  if (constraints.empty()) return "vers:generic/*";
  return fmt::format("vers:generic/{}", fmt::join(constraints, "|"));
}

std::optional<std::vector<Range>> parse_ranges(std::string_view text, Scheme scheme) {
  // Bounds the cost of comparing each range with each excluded version.
  constexpr std::size_t max_excluded_count = 64;
  const bool is_vers = text.starts_with("vers:");
  if (is_vers) {
    const auto [name, rest] = split_once(split_once(text, ':').second, '/');
    if (name == "none") return std::vector<Range>();
    if (scheme == Scheme::generic) scheme = get_scheme(name);
    text = rest;
  }
  text = trim_whitespace(text);
  if (const auto lowercase = to_lower(text);
      lowercase == "*" || lowercase == "all" || lowercase == "all versions") {
    return std::vector<Range>(1);
  }
  auto constraints = parse_constraints(text, is_vers, !is_vers && !has_package_revisions(scheme));
  if (!constraints || constraints->excluded.size() > max_excluded_count) return std::nullopt;
  if (constraints->ranges.empty()) {
    if (constraints->excluded.empty()) return std::nullopt;
    constraints->ranges.emplace_back();
  }
  const auto excluded = merge_ranges(constraints->excluded, scheme);
  std::vector<Range> ranges;
  for (const auto& range : join_half_open_ranges(constraints->ranges, scheme)) {
    ranges.append_range(subtract_ranges(range, excluded, scheme));
  }
  return ranges;
}

std::vector<Range> join_half_open_ranges(const std::vector<Range>& ranges, Scheme scheme) {
  const auto can_join = [&](const Range& lower, const Range& upper) {
    return get_upper_bound(lower).side == Bound::Side::highest &&
           get_lower_bound(upper).side == Bound::Side::lowest &&
           get_upper_bound(upper).side != Bound::Side::highest &&
           compare(get_lower_bound(lower), get_upper_bound(upper), scheme) < 0;
  };
  std::vector<Range> joined;
  for (const auto& range : ranges) {
    if (!joined.empty() && can_join(joined.back(), range)) {
      joined.back().fixed = range.fixed;
      joined.back().last_affected = range.last_affected;
    } else if (!joined.empty() && can_join(range, joined.back())) {
      joined.back().introduced = range.introduced;
      joined.back().is_start_exclusive = range.is_start_exclusive;
    } else {
      joined.push_back(range);
    }
  }
  return joined;
}

}  // namespace vulnlore::version
