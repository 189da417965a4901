#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "advisory/record/events.hpp"
#include "advisory/record/identifiers.hpp"
#include "advisory/record/record.hpp"

namespace vulnlore::record {
namespace {

/// The attributes that a product id inherits from its ancestors in the product tree.
struct Leaf {
  std::string vendor;
  std::string product;
  std::string versions;
  std::string architecture;
  version::Scheme scheme = version::Scheme::generic;
};

using Leaves = std::map<std::string, Leaf>;

/// Splits a full package name as Red Hat and SUSE write it: "telnet-1:0.17-65.el7.x86_64".
Leaf parse_package_name(const Leaf& parent, const std::string& name) {
  const auto suffix = '.' + parent.architecture;
  if (parent.architecture.empty() || !name.ends_with(suffix)) return {parent.vendor, name};
  const auto package = name.substr(0, name.size() - suffix.size());
  const auto hyphen = package.substr(0, package.rfind('-')).rfind('-');
  if (hyphen == std::string::npos) return {parent.vendor, name};
  return {.vendor = parent.vendor,
          .product = package.substr(0, hyphen),
          .versions = package.substr(hyphen + 1),
          .scheme = version::Scheme::rpm};
}

void collect_leaves(const Json& branch, Leaf leaf, Leaves& leaves) {
  const auto category = get_keyword(branch, "category");
  const auto name = get_text(branch, "name");
  if (category == "vendor") leaf.vendor = name;
  if (category == "architecture") leaf.architecture = name;
  if (category == "product_family" || category == "product_name") leaf.product = name;
  if (category.starts_with("product_version") || category == "service_pack" ||
      category == "patch_level") {
    leaf.versions = name;
  }
  for (const auto& child : get_array(branch, "branches")) collect_leaves(child, leaf, leaves);
  const auto& product = get_member(branch, "product");
  if (product.is_null()) return;
  if (leaf.product.empty()) leaf = parse_package_name(leaf, get_text(product, "name"));
  leaves[get_text(product, "product_id")] = leaf;
}

Leaves parse_product_tree(const Json& tree) {
  Leaves leaves;
  collect_leaves(tree, {}, leaves);
  for (const auto& product : get_array(tree, "full_product_names")) {
    leaves[get_text(product, "product_id")] = {.product = get_text(product, "name")};
  }
  for (const auto& relation : get_array(tree, "relationships")) {
    leaves[get_text(get_member(relation, "full_product_name"), "product_id")] =
        leaves[get_text(relation, "product_reference")];
  }
  return leaves;
}

std::string find_description(const Json& object) {
  for (const auto* category : {"description", "summary", "details"}) {
    for (const auto& note : get_array(object, "notes")) {
      if (get_keyword(note, "category") == category) return get_text(note, "text");
    }
  }
  return "";
}

/// Returns the products in the `list` member of `status`, with the versions of their branches.
std::vector<Affected> get_listed_products(const Json& status, std::string_view list,
                                          const Leaves& leaves) {
  std::vector<Affected> products;
  for (const auto& id : get_array(status, list)) {
    const auto found = leaves.find(convert_to_text(id));
    if (found == leaves.end()) continue;
    const auto& leaf = found->second;
    products.push_back({.vendor = leaf.vendor, .product = leaf.product, .scheme = leaf.scheme});
    add_ranges(products.back(), leaf.versions);
  }
  return products;
}

/// The range events of one product, from every status list except `known_affected`.
struct ProductEvents {
  /// `product.ranges` are the versions listed as first or last affected.
  Affected product;
  std::vector<Event> events;
};

using EventsByProduct = std::map<std::pair<std::string, std::string>, ProductEvents>;

EventsByProduct collect_events(const Json& status, const Leaves& leaves) {
  using enum Event::Kind;
  EventsByProduct events_by_product;
  for (const auto& [list, kind] : {std::pair{"first_affected", introduced},
                                   {"last_affected", last_affected},
                                   {"first_fixed", fixed},
                                   {"fixed", fixed},
                                   {"recommended", fixed}}) {
    for (const auto& product : get_listed_products(status, list, leaves)) {
      if (kind == fixed && product.ranges.empty()) continue;
      const Affected unversioned{product.vendor, product.product, {}, product.scheme};
      auto& product_events =
          events_by_product.try_emplace({product.vendor, product.product}, unversioned)
              .first->second;
      for (const auto& range : product.ranges) {
        if (kind != fixed) product_events.product.ranges.push_back(range);
        const auto& version =
            range.exact.empty() && kind != last_affected ? range.introduced : range.exact;
        if (!version.empty()) product_events.events.push_back({kind, version});
      }
    }
  }
  return events_by_product;
}

std::vector<Affected> parse_product_status(const Json& status, const Leaves& leaves) {
  auto products = get_listed_products(status, "known_affected", leaves);
  std::set<EventsByProduct::key_type> versioned_products;
  for (const auto& product : products) {
    if (!product.ranges.empty()) versioned_products.emplace(product.vendor, product.product);
  }
  for (auto& [name, product_events] : collect_events(status, leaves)) {
    auto& [product, events] = product_events;
    const bool is_listed = versioned_products.contains(name);
    if (is_listed && product.ranges.empty()) continue;
    if (!is_listed && !events.empty() && std::ranges::none_of(events, &Event::opens_range)) {
      events.push_back({Event::Kind::introduced, ""});
    }
    const auto event_ranges = build_ranges(events, product.scheme);
    std::erase_if(product.ranges, [&](auto& range) {
      return version::covers_range(event_ranges, range, product.scheme);
    });
    product.ranges.insert(product.ranges.begin(), event_ranges.begin(), event_ranges.end());
    // A later release branch may be listed with an upper bound but no lower bound.
    product.incomplete = product.inferred = true;
    products.push_back(product);
  }
  merge_products(products);
  return products;
}

}  // namespace

std::vector<Advisory> parse_csaf(const Json& document) {
  const auto& header = get_member(document, "document");
  const auto& tracking = get_member(header, "tracking");
  const auto leaves = parse_product_tree(get_member(document, "product_tree"));
  const auto category = get_keyword(header, "category");
  const Advisory document_advisory{
      .id = get_text(tracking, "id"),
      .state = category == "csaf_withdrawn" ? State::withdrawn : State::published,
      .title = get_text(header, "title"),
      .description = find_description(header),
      .published = get_text(tracking, "initial_release_date"),
      .modified = get_text(tracking, "current_release_date"),
      .assigner = get_text(get_member(header, "publisher"), "name"),
      .format = Format::csaf};
  std::vector<Advisory> advisories;
  const auto& vulnerabilities = get_array(document, "vulnerabilities");
  for (const auto& vulnerability : vulnerabilities) {
    auto& advisory = advisories.emplace_back(document_advisory);
    // The document id identifies a vulnerability only if the document has no other.
    if (vulnerabilities.size() > 1) advisory.id += '#' + std::to_string(advisories.size());
    if (const auto cve = get_text(vulnerability, "cve"); !cve.empty()) advisory.id = cve;
    if (const auto description = find_description(vulnerability); !description.empty())
      advisory.description = description;
    if (vulnerabilities.size() == 1 && !is_cve_id(document_advisory.id))
      add_alias(advisory, document_advisory.id);
    add_cwe(advisory, get_text(get_member(vulnerability, "cwe"), "id"));
    for (const auto& cwe : get_array(vulnerability, "cwes")) add_cwe(advisory, get_text(cwe, "id"));
    for (const auto* list : {"references", "remediations"}) {
      for (const auto& link : get_array(vulnerability, list))
        add_reference(advisory, get_text(link, "url"));
    }
    advisory.affected = parse_product_status(get_member(vulnerability, "product_status"), leaves);
  }
  if (advisories.empty()) advisories.push_back(document_advisory);
  return advisories;
}

}  // namespace vulnlore::record
