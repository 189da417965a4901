#include <algorithm>
#include <utility>

#include "advisory/record/events.hpp"
#include "advisory/record/record.hpp"

namespace vulnlore::record {
namespace {

std::vector<Event> parse_events(const Json& range) {
  using enum Event::Kind;
  std::vector<Event> events;
  for (const auto& event : get_array(range, "events")) {
    for (const auto& [name, kind] : {std::pair{"introduced", introduced},
                                     {"fixed", fixed},
                                     {"last_affected", last_affected}}) {
      auto version = get_text(event, name);
      if (version.empty() || version == "*") continue;
      // RustSec writes an unbounded start as the lowest SemVer version.
      if (kind == introduced && (version == "0" || version == "0.0.0-0")) version.clear();
      events.push_back({kind, version});
    }
  }
  return events;
}

/// Returns the highest `limit` event of `range`, since limits form a union; "" if unlimited.
std::string find_highest_limit(const Json& range, version::Scheme scheme) {
  std::string highest;
  for (const auto& event : get_array(range, "events")) {
    const auto limit = get_text(event, "limit");
    if (limit.contains('*')) return "";
    if (highest.empty() || (!limit.empty() && version::compare(highest, limit, scheme) < 0))
      highest = limit;
  }
  return highest;
}

/// Pairs `events` in their listed order. Empty unless starts and ends alternate.
std::vector<version::Range> pair_listed_events(const std::vector<Event>& events) {
  std::vector<version::Range> ranges;
  for (std::size_t i = 0; i < events.size(); ++i) {
    if (events[i].opens_range() != (i % 2 == 0)) return {};
    if (i % 2 == 0) {
      ranges.push_back({.introduced = events[i].version});
    } else {
      auto& last = ranges.back();
      (events[i].kind == Event::Kind::fixed ? last.fixed : last.last_affected) = events[i].version;
    }
  }
  return ranges;
}

/// Builds ranges from the sorted events of `range`, as OSV specifies. If sorting loses an upper
/// bound, `scheme` does not match the record's versions, so the listed order is used.
std::vector<version::Range> parse_event_ranges(const Json& range, version::Scheme scheme) {
  const auto events = parse_events(range);
  const auto count_upper_bounds = [](const std::vector<version::Range>& ranges) {
    return std::ranges::count_if(ranges, [](const auto& item) {
      return !item.fixed.empty() || !item.last_affected.empty();
    });
  };
  auto sorted = build_ranges(events, scheme);
  auto listed = pair_listed_events(events);
  return count_upper_bounds(listed) > count_upper_bounds(sorted) ? std::move(listed)
                                                                 : std::move(sorted);
}

void add_events(Affected& product, const Json& range) {
  const version::Range scope{.fixed = find_highest_limit(range, product.scheme)};
  for (auto& part : parse_event_ranges(range, product.scheme)) {
    if (version::compare(version::get_lower_bound(part), version::get_upper_bound(scope),
                         product.scheme) >= 0)
      break;
    if (!version::covers_range({&scope, 1}, part, product.scheme))
      part = {part.introduced, scope.fixed};
    product.ranges.push_back(std::move(part));
  }
}

/// Adds the `versions` that no range of `product` contains. Both lists may have thousands of items.
void add_versions(Affected& product, const Json::array_t& versions) {
  const auto is_less = [&](const auto& a, const auto& b) {
    return version::compare(a, b, product.scheme) < 0;
  };
  auto sorted = product.ranges;
  std::ranges::stable_sort(sorted, is_less, version::get_lower_bound);
  // With nested ranges removed, the range with the last start also has the highest end.
  std::vector<version::Range> outermost;
  for (auto& range : sorted) {
    if (outermost.empty() ||
        is_less(version::get_upper_bound(outermost.back()), version::get_upper_bound(range))) {
      outermost.push_back(std::move(range));
    }
  }
  for (const auto& listed : versions) {
    version::Range exact_range{.exact = convert_to_text(listed)};
    const auto next = std::ranges::upper_bound(outermost, version::get_lower_bound(exact_range),
                                               is_less, version::get_lower_bound);
    const bool is_covered = next != outermost.begin() &&
                            version::covers_range({next - 1, next}, exact_range, product.scheme);
    if (!exact_range.exact.empty() && !is_covered) product.ranges.push_back(std::move(exact_range));
  }
}

Affected parse_affected_entry(const Json& entry, Advisory& advisory) {
  const auto& package = get_member(entry, "package");
  const auto& database_specific = get_member(entry, "database_specific");
  Affected product{.vendor = get_text(database_specific, "vendor"),
                   .product = package.is_null() ? get_text(database_specific, "product")
                                                : get_text(package, "name"),
                   .scheme = version::get_scheme(get_text(package, "ecosystem")),
                   .ecosystem = get_keyword(package, "ecosystem")};
  for (const auto& range : get_array(entry, "ranges")) {
    const auto type = get_keyword(range, "type");
    if (type == "semver") product.scheme = version::Scheme::semver;
    if (type != "git") {
      add_events(product, range);
      continue;
    }
    for (const auto& event : get_array(range, "events")) {
      add_fix(advisory, get_text(range, "repo"), get_text(event, "fixed"));
    }
  }
  add_versions(product, get_array(entry, "versions"));
  product.incomplete = product.ranges.empty() && !get_array(entry, "ranges").empty();
  // The Go database moves versions that its module proxy does not know out of `ranges`.
  product.inferred = get_member(entry, "ecosystem_specific").contains("custom_ranges");
  return product;
}

}  // namespace

Advisory parse_osv(const Json& record) {
  Advisory advisory{
      .id = get_text(record, "id"),
      .state = get_text(record, "withdrawn").empty() ? State::published : State::withdrawn,
      .title = get_text(record, "summary"),
      .description = get_text(record, "details"),
      .published = get_text(record, "published"),
      .modified = get_text(record, "modified"),
      .format = Format::osv};
  if (advisory.description.empty()) advisory.description = advisory.title;
  for (const auto& alias : get_array(record, "aliases"))
    add_alias(advisory, convert_to_text(alias));
  for (const auto& cwe : get_array(get_member(record, "database_specific"), "cwe_ids")) {
    add_cwe(advisory, convert_to_text(cwe));
  }
  for (const auto& link : get_array(record, "references")) {
    if (get_keyword(link, "type") != "introduced") add_reference(advisory, get_text(link, "url"));
  }
  for (const auto& entry : get_array(record, "affected")) {
    advisory.affected.push_back(parse_affected_entry(entry, advisory));
  }
  merge_products(advisory.affected);
  return advisory;
}

}  // namespace vulnlore::record
