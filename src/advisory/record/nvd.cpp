#include "advisory/record/record.hpp"

namespace vulnlore::record {
namespace {

/// Splits "cpe:2.3:part:vendor:product:version:update:...", removing escapes and wildcards.
std::vector<std::string> split_cpe(std::string_view cpe) {
  constexpr std::size_t field_count = 13;
  std::vector<std::string> fields(1);
  for (std::size_t i = 0; i < cpe.size(); ++i) {
    if (cpe[i] == ':') {
      fields.emplace_back();
    } else {
      if (cpe[i] == '\\' && i + 1 < cpe.size()) ++i;
      fields.back() += cpe[i];
    }
  }
  fields.resize(field_count);
  for (auto& field : fields) field = strip_placeholder(field);
  return fields;
}

Affected parse_cpe_match(const Json& match) {
  const auto cpe = split_cpe(get_text(match, "criteria"));
  Affected product{.vendor = cpe[3], .product = cpe[4]};
  const bool is_exclusive = !get_text(match, "versionStartExcluding").empty();
  const auto* start = is_exclusive ? "versionStartExcluding" : "versionStartIncluding";
  version::Range range{get_text(match, start), get_text(match, "versionEndExcluding"),
                       get_text(match, "versionEndIncluding"), "", is_exclusive};
  if (!cpe[5].empty()) range = {.exact = cpe[6].empty() ? cpe[5] : cpe[5] + "-" + cpe[6]};
  // The schema defines a bare wildcard as "any version", but it often means "not analyzed".
  product.incomplete = range == version::Range{};
  if (!product.incomplete) product.ranges.push_back(range);
  return product;
}

}  // namespace

std::vector<Affected> parse_cpe_products(const Json::array_t& configurations) {
  std::vector<Affected> products;
  for (const auto& configuration : configurations) {
    for (const auto& node : get_array(configuration, "nodes")) {
      if (get_member(configuration, "negate") == true || get_member(node, "negate") == true)
        continue;
      for (const auto& match : get_array(node, "cpeMatch")) {
        if (get_member(match, "vulnerable") == true) products.push_back(parse_cpe_match(match));
      }
    }
  }
  merge_products(products);
  return products;
}

Advisory parse_nvd(const Json& record) {
  const bool rejected = get_keyword(record, "vulnStatus") == "rejected";
  Advisory advisory{.id = get_text(record, "id"),
                    .state = rejected ? State::rejected : State::published,
                    .description = get_english_text(record, "descriptions"),
                    .published = get_text(record, "published"),
                    .modified = get_text(record, "lastModified"),
                    .assigner = get_text(record, "sourceIdentifier"),
                    .format = Format::nvd};
  for (const auto& weakness : get_array(record, "weaknesses")) {
    for (const auto& label : get_array(weakness, "description"))
      add_cwe(advisory, get_text(label, "value"));
  }
  for (const auto& link : get_array(record, "references"))
    add_reference(advisory, get_text(link, "url"));
  advisory.affected = parse_cpe_products(get_array(record, "configurations"));
  // A record that NVD has not analyzed has only the assigner's product list.
  for (const auto& source : get_array(record, "affected")) {
    set_fallback_products(advisory,
                          parse_cve5_products(get_array(source, "affectedData"), advisory));
  }
  return advisory;
}

}  // namespace vulnlore::record
