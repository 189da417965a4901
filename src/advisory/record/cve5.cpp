#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

#include "advisory/record/record.hpp"
#include "advisory/version/notation.hpp"
#include "base/percent_encoding.hpp"
#include "base/text.hpp"

namespace vulnlore::record {
namespace {

using version::Range;
using Side = version::Bound::Side;

/// A status change that takes effect at `version`.
struct Change {
  std::string version;
  bool affected = false;
};

bool is_range(const Json& entry) {
  return entry.contains("lessThan") || entry.contains("lessThanOrEqual");
}

/// Records converted from CVE 4 write "> 1.0" as "next of 1.0".
constexpr std::string_view exclusive_prefix = "next of ";

std::string parse_lower_bound(const Json& entry) {
  const auto start = strip_placeholder(get_text(entry, "version"));
  if (start.starts_with(exclusive_prefix)) return start.substr(exclusive_prefix.size());
  return start == "0" ? "" : start;
}

/// Returns the upper bound in member `name`. "2.*" and "2*" are branches; other patterns give "".
std::string parse_upper_bound(const Json& entry, std::string_view name) {
  auto end = strip_placeholder(get_text(entry, name));
  if (!end.ends_with('*') || version::parse_branch(end)) return end;
  end.insert(end.size() - 1, ".");
  const auto start = parse_lower_bound(entry);
  const bool is_branch = end.find_first_not_of("v0123456789.*") == std::string::npos &&
                         (start.empty() || version::contains(Range{.last_affected = end}, start));
  return is_branch ? end : "";
}

Range parse_entry_range(const Json& entry) {
  if (!is_range(entry)) return {.exact = get_text(entry, "version")};
  Range range{parse_lower_bound(entry), parse_upper_bound(entry, "lessThan"),
              parse_upper_bound(entry, "lessThanOrEqual")};
  if (range.introduced == range.fixed) range.introduced.clear();
  range.is_start_exclusive =
      !range.introduced.empty() && get_text(entry, "version").starts_with(exclusive_prefix);
  if (version::parse_branch(range.fixed)) range.last_affected = std::exchange(range.fixed, "");
  return range;
}

/// Returns the affected subranges of `entry` after applying its `changes`.
std::vector<Range> compute_affected_ranges(const Json& entry, version::Scheme scheme) {
  const auto range = parse_entry_range(entry);
  std::vector<Change> changes;
  for (const auto& change : get_array(entry, "changes")) {
    const auto version = get_text(change, "at");
    if (version::contains(range, version, scheme))
      changes.push_back({version, get_keyword(change, "status") == "affected"});
  }
  std::ranges::stable_sort(changes, [&](auto& a, auto& b) {
    return version::compare(a.version, b.version, scheme) < 0;
  });
  const auto is_exclusive = [&](const Change& start) {
    return range.is_start_exclusive && start.version == range.introduced;
  };
  std::vector<Range> parts;
  Change current{range.introduced, get_keyword(entry, "status") == "affected"};
  for (const auto& change : changes) {
    if (change.affected == current.affected) continue;
    if (current.affected && change.version != current.version)
      parts.push_back({current.version, change.version, "", "", is_exclusive(current)});
    current = change;
  }
  if (!current.affected) return parts;
  const bool is_single_version = !current.version.empty() && current.version == range.last_affected;
  parts.push_back(is_single_version ? Range{.exact = current.version}
                                    : Range{current.version, range.fixed, range.last_affected, "",
                                            is_exclusive(current)});
  return parts;
}

void set_scheme(Affected& product, std::string_view name) {
  const auto scheme = version::get_scheme(name);
  // Many non-SemVer versions are typed "semver"; the generic scheme orders releases the same way.
  if (scheme != version::Scheme::semver) product.scheme = std::max(product.scheme, scheme);
}

void add_unaffected_range(Affected& product, const Range& range, std::vector<Range>& unaffected) {
  // Bounds the cost of comparing every later entry with `unaffected`.
  constexpr std::size_t max_unaffected_count = 64;
  if (unaffected.size() == max_unaffected_count) {
    product.incomplete = true;
    return;
  }
  unaffected.push_back(range);
  unaffected = version::merge_ranges(unaffected, product.scheme);
}

/// The first entry that contains a version sets its status; `unaffected` has the earlier entries.
void add_entry(Affected& product, const Json& entry, std::vector<Range>& unaffected) {
  set_scheme(product, get_keyword(entry, "versionType"));
  const auto text = get_text(entry, "version");
  const auto status = get_keyword(entry, "status");
  product.incomplete |= status != "affected" && status != "unaffected" && status != "unknown";
  if (!is_range(entry)) {
    if (status == "affected" && text != "0") add_ranges(product, text);
    if (status == "unaffected" && !text.empty() && is_digit(text.front()) && !text.contains(' ')) {
      add_unaffected_range(product, {.exact = text}, unaffected);
    }
    return;
  }
  // The upper bound is not a version: "publication", or the URL of a release page.
  if (const auto end = version::get_upper_bound(parse_entry_range(entry)).version;
      !end.empty() && std::ranges::none_of(end, is_digit)) {
    product.incomplete = true;
    return;
  }
  for (auto& part : compute_affected_ranges(entry, product.scheme)) {
    // Some assigners list several fixes in one field.
    const auto fixes = part.fixed;
    for (const auto fix : split_text(fixes, ',')) {
      part.fixed = trim_whitespace(fix);
      std::ranges::move(version::subtract_ranges(part, unaffected, product.scheme),
                        std::back_inserter(product.ranges));
    }
  }
  // Some assigners write the fixed release as "1.5, less than 1.5".
  if (status != "unaffected" || entry.contains("changes") || text == get_text(entry, "lessThan"))
    return;
  // A placeholder upper bound must not mark all later versions as unaffected.
  const bool is_open =
      get_text(entry, "lessThan") == "*" || get_text(entry, "lessThanOrEqual") == "*";
  if (version::get_upper_bound(parse_entry_range(entry)).side == Side::highest && !is_open) return;
  add_unaffected_range(product, parse_entry_range(entry), unaffected);
}

void add_commit_entry(Affected& product, const Json& entry, const Json& item, Advisory& advisory) {
  const auto repository = get_text(entry.contains("repo") ? entry : item, "repo");
  const bool starts_affected = get_keyword(entry, "status") == "affected";
  const auto& changes = get_array(entry, "changes");
  const auto is_affected = [](const Json& change) {
    return get_keyword(change, "status") == "affected";
  };
  if (!starts_affected && std::ranges::none_of(changes, is_affected)) return;
  product.incomplete = true;
  for (const auto& change : changes) {
    if (get_keyword(change, "status") == "unaffected")
      add_fix(advisory, repository, get_text(change, "at"));
  }
  if (starts_affected) add_fix(advisory, repository, get_text(entry, "lessThan"));
}

/// Applies defaultStatus "affected": adds the versions that no entry gives another status.
void apply_affected_default(Affected& product, const Json& item) {
  std::vector<Range> listed;
  for (const auto& entry : get_array(item, "versions")) {
    const bool differs = get_keyword(entry, "status") != "affected" || entry.contains("changes");
    if (differs && get_keyword(entry, "versionType") != "git")
      listed.push_back(parse_entry_range(entry));
  }
  listed = version::merge_ranges(listed, product.scheme);
  const auto make_end_predicate = [](Side side) {
    return [=](const Range& r) { return version::get_upper_bound(r).side == side; };
  };
  // If no entry covers the latest versions, the default is usually unintended.
  if (std::ranges::none_of(listed, make_end_predicate(Side::highest)) ||
      std::ranges::any_of(listed, make_end_predicate(Side::above))) {
    product.incomplete = true;
    return;
  }
  std::ranges::move(version::subtract_ranges({}, listed, product.scheme),
                    std::back_inserter(product.ranges));
  product.ranges = version::merge_ranges(product.ranges, product.scheme);
}

std::string get_osv_ecosystem(const std::string& package_type) {
  static const std::map<std::string, std::string> ecosystems = {
      {"golang", "go"}, {"cargo", "crates.io"}, {"gem", "rubygems"}, {"composer", "packagist"}};
  const auto found = ecosystems.find(package_type);
  return found == ecosystems.end() ? package_type : found->second;
}

/// Reads the names of `item`. A `packageURL` has the form "pkg:type/namespace/name".
Affected parse_product_names(const Json& item) {
  Affected product{.vendor = strip_placeholder(get_text(item, "vendor")),
                   .product = strip_placeholder(get_text(item, "product")),
                   .package = strip_placeholder(get_text(item, "packageName"))};
  const auto url = get_text(item, "packageURL");
  if (const auto slash = url.find('/'); url.starts_with("pkg:") && slash != std::string::npos) {
    product.ecosystem = get_osv_ecosystem(to_lower(url.substr(4, slash - 4)));
    set_scheme(product, product.ecosystem);
    const auto name = url.substr(slash + 1, url.find_first_of("@?#", slash + 2) - slash - 1);
    if (product.package.empty()) product.package = decode_percent(name);
  }
  if (product.product.empty()) product.product = product.package;
  if (product.package == product.product) product.package.clear();
  return product;
}

void add_container(Advisory& advisory, const Json& container) {
  for (const auto& problem : get_array(container, "problemTypes")) {
    for (const auto& problem_type : get_array(problem, "descriptions")) {
      add_cwe(advisory,
              get_text(problem_type, problem_type.contains("cweId") ? "cweId" : "description"));
    }
  }
  for (const auto& link : get_array(container, "references")) {
    add_reference(advisory, get_text(link, "url"));
  }
  set_fallback_products(advisory, parse_cve5_products(get_array(container, "affected"), advisory));
  set_fallback_products(advisory, parse_cpe_products(get_array(container, "cpeApplicability")));
}

}  // namespace

std::vector<Affected> parse_cve5_products(const Json::array_t& affected, Advisory& advisory) {
  std::vector<Affected> products;
  for (const auto& item : affected) {
    auto product = parse_product_names(item);
    std::vector<Range> unaffected;
    for (const auto& entry : get_array(item, "versions")) {
      if (get_keyword(entry, "versionType") != "git") {
        add_entry(product, entry, unaffected);
      } else {
        add_commit_entry(product, entry, item, advisory);
      }
    }
    // Records that were converted from CVE 4 give each bound an entry of its own.
    product.ranges = version::join_half_open_ranges(product.ranges, product.scheme);
    const auto default_status = get_keyword(item, "defaultStatus");
    if (default_status == "affected") apply_affected_default(product, item);
    if (default_status != "unaffected" || item.contains("versions")) products.push_back(product);
  }
  merge_products(products);
  return products;
}

Advisory parse_cve5(const Json& record) {
  const auto& metadata = get_member(record, "cveMetadata");
  const auto& containers = get_member(record, "containers");
  const auto& cna = get_member(containers, "cna");
  const bool rejected = get_keyword(metadata, "state") == "rejected";
  Advisory advisory{
      .id = get_text(metadata, "cveId"),
      .state = rejected ? State::rejected : State::published,
      .title = get_text(cna, "title"),
      .description = get_english_text(cna, rejected ? "rejectedReasons" : "descriptions"),
      .published = get_text(metadata, "datePublished"),
      .modified = get_text(metadata, "dateUpdated"),
      .assigner = get_text(metadata, "assignerShortName"),
      .format = Format::cve5};
  add_container(advisory, cna);
  for (const auto& adp : get_array(containers, "adp")) add_container(advisory, adp);
  return advisory;
}

}  // namespace vulnlore::record
