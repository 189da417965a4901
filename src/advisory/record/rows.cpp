#include "advisory/record/rows.hpp"

#include "advisory/record/record.hpp"
#include "base/formats/json.hpp"
#include "base/text.hpp"

namespace vulnlore::record {
namespace {

/// Indices into get_row_fields().
namespace column {
enum : std::size_t {
  id,
  description,
  state,
  assigner,
  published,
  aliases,
  cwes,
  references,
  affected,
  vendor,
  product,
  introduced,
  fixed,
  last_affected,
  exact,
  introduced_exclusive,
};
}  // namespace column

/// Splits `cell`, which is a JSON array or delimiter-separated text.
std::vector<std::string> split_list_cell(const std::string& cell) {
  std::vector<std::string> items;
  for (std::size_t offset = 0; offset < cell.size();) {
    const auto end = std::min(cell.find_first_of("[]\"',; \t\r\n", offset), cell.size());
    if (end > offset) items.push_back(cell.substr(offset, end - offset));
    offset = end + 1;
  }
  return items;
}

/// `cells` has the columns from `introduced` on. A placeholder such as "n/a" is an empty cell.
version::Range make_range(std::span<const std::string> cells) {
  version::Range range{strip_placeholder(cells[0]), strip_placeholder(cells[1]),
                       strip_placeholder(cells[2]),
                       cells[3] == "*" ? "*" : strip_placeholder(cells[3])};
  const auto flag = to_lower(cells[4]);
  range.is_start_exclusive =
      !range.introduced.empty() && (flag == "true" || flag == "yes" || flag == "1");
  return range;
}

void add_range(Affected& entry, const version::Range& range) {
  if (range == version::Range{}) return;
  // Some sources copy "1.0-1.4" or "< 2" into `exact`.
  if (range.exact.empty()) {
    entry.ranges.push_back(range);
  } else {
    add_ranges(entry, range.exact);
  }
}

std::vector<Affected> parse_products(const std::vector<std::string>& cells) {
  std::vector<Affected> products = {
      {strip_placeholder(cells[column::vendor]), strip_placeholder(cells[column::product])}};
  add_range(products.front(), make_range(std::span(cells).subspan(column::introduced)));
  if (cells[column::affected].starts_with('[')) {
    for (const auto& item : formats::parse_json(cells[column::affected])) {
      auto& entry = products.emplace_back(strip_placeholder(get_text(item, "vendor")),
                                          strip_placeholder(get_text(item, "product")));
      for (const auto& range : get_array(item, "ranges")) {
        if (!range.is_object())
          throw Error(R"(expected each element of 'ranges' to be an object like {"fixed": "1.2"})");
        add_range(
            entry,
            make_range(
                formats::make_row(range, get_row_fields().subspan(column::introduced)).values));
      }
    }
  }
  merge_products(products);
  return products;
}

}  // namespace

std::span<const formats::Field> get_row_fields() {
  static const std::vector<formats::Field> fields = {
      {{"id", "cve_id", "cve", "advisory_id"}},
      {{"description", "details", "summary", "text"}, /*required=*/true, /*verbatim=*/true},
      {{"state"}},
      {{"assigner"}},
      {{"published"}},
      {{"aliases"}},
      {{"cwe", "cwes"}},
      {{"fix_commits", "references"}},
      {{"affected"}},
      {{"vendor"}},
      {{"product"}},
      {.names = {"introduced"}, .is_version = true},
      {.names = {"fixed"}, .is_version = true},
      {.names = {"last_affected"}, .is_version = true},
      {.names = {"exact"}, .is_version = true},
      {{"introduced_exclusive"}}};
  return fields;
}

Advisory parse_row(const formats::Row& row) {
  const auto& cells = row.values;
  Advisory advisory{.id = cells[column::id],
                    .state = infer_state(cells[column::description]),
                    .description = cells[column::description],
                    .published = cells[column::published],
                    .assigner = cells[column::assigner],
                    .affected = parse_products(cells),
                    .format = Format::row};
  for (const auto other : {State::rejected, State::withdrawn}) {
    if (to_lower(cells[column::state]) == get_name(other)) advisory.state = other;
  }
  for (const auto& alias : split_list_cell(cells[column::aliases])) add_alias(advisory, alias);
  for (const auto& cwe : split_list_cell(cells[column::cwes])) add_cwe(advisory, cwe);
  for (const auto& url : split_list_cell(cells[column::references])) add_reference(advisory, url);
  return advisory;
}

State infer_state(std::string_view description) {
  const auto start = trim_whitespace(description);
  const bool rejected = start.starts_with("** REJECT **") || start.starts_with("Rejected reason:");
  return rejected ? State::rejected : State::published;
}

}  // namespace vulnlore::record
