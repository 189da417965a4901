#include "app/report/extraction_report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "advisory/extract/evidence.hpp"
#include "advisory/record/writers.hpp"
#include "advisory/version/notation.hpp"
#include "app/report/presentation.hpp"
#include "base/text.hpp"

namespace vulnlore::report {
namespace {

using extract::Claim;
using extract::ExtractedProduct;
using extract::ExtractedValue;
using extract::Extraction;

using record::Advisory;
using table::Cell;
using table::List;
using table::Object;
using Members = decltype(Object::members);

double round_confidence(float confidence) { return round_to_decimals(confidence, 3); }

Cell make_nullable_cell(const std::string& text) { return text.empty() ? Cell() : Cell(text); }

std::string format_vers(const ExtractedProduct& product) {
  return version::format_vers(extract::convert_to_affected(Extraction{{product}}).front().ranges);
}

/// Returns `values` by name, plus an "evidence" object with the span and confidence of each.
Members make_members_with_evidence(
    std::string_view description,
    const std::vector<std::pair<std::string, const ExtractedValue*>>& values) {
  Members members;
  Members evidence;
  for (const auto& [name, value] : values) {
    if (!*value) continue;
    const auto span = extract::convert_to_code_points(description, value->bytes);
    members.emplace_back(name, value->text);
    evidence.emplace_back(name, Object{{{"start", span.begin},
                                        {"end", span.end},
                                        {"confidence", round_confidence(value->confidence)},
                                        {"inferred", value->inferred}}});
  }
  members.emplace_back("evidence", Object{std::move(evidence)});
  return members;
}

Object make_claim_object(std::string_view description, const Claim& claim) {
  const auto* extra_key =
      claim.alternative_end.kind == extract::Tag::fixed ? "also_fixed" : "also_affected";
  auto members = make_members_with_evidence(description, {{"introduced", &claim.introduced},
                                                          {"fixed", &claim.fixed},
                                                          {"last_affected", &claim.last_affected},
                                                          {"exact", &claim.exact},
                                                          {"branch", &claim.branch},
                                                          {extra_key, &claim.alternative_end}});
  if (claim.get_range().is_start_exclusive) members.emplace_back("introduced_exclusive", true);
  members.emplace_back("confidence", round_confidence(claim.get_confidence()));
  return {std::move(members)};
}

Object make_product_object(std::string_view description, const ExtractedProduct& product) {
  auto members = make_members_with_evidence(
      description, {{"vendor", &product.vendor}, {"product", &product.name}});
  if (!product.name) members.emplace_back("product", Cell());
  if (!product.vendor) members.emplace_back("vendor", Cell());
  List ranges;
  for (const auto& claim : product.claims)
    ranges.items.emplace_back(make_claim_object(description, claim));
  members.emplace_back("confidence", round_confidence(product.name.confidence));
  members.emplace_back("ranges", std::move(ranges));
  members.emplace_back("vers", make_nullable_cell(format_vers(product)));
  return {std::move(members)};
}

std::vector<Cell> make_json_row(const Advisory& advisory, const Extraction& extraction) {
  List products;
  for (const auto& product : extraction.products)
    products.items.emplace_back(make_product_object(advisory.description, product));
  return {advisory.id, std::string(record::get_name(advisory.state)), advisory.description,
          std::move(products), make_nullable_cell(std::string(extraction.skip_reason))};
}

/// Writes one row per range, and one row for a product or an advisory without ranges.
void write_csv(Destination& destination, const Advisory& advisory, Extraction extraction) {
  if (extraction.products.empty()) extraction.products.emplace_back();
  for (auto& product : extraction.products) {
    const auto vers = format_vers(product);
    if (product.claims.empty()) product.claims.emplace_back();
    for (const auto& claim : product.claims) {
      std::vector<std::string> inferred;
      if (claim.introduced.inferred || claim.branch) inferred.emplace_back("introduced");
      if (claim.fixed.inferred) inferred.emplace_back("fixed");
      if (claim.last_affected.inferred) inferred.emplace_back("last_affected");
      destination.write_row(
          {advisory.id, std::string(record::get_name(advisory.state)), product.vendor.text,
           product.name.text, claim.get_range().introduced, claim.fixed.text,
           claim.last_affected.text, claim.exact.text, inferred, vers,
           product.name ? Cell(round_confidence(product.name.confidence)) : Cell(),
           vers.empty() ? Cell() : Cell(round_confidence(claim.get_confidence())),
           advisory.description, claim.get_range().is_start_exclusive ? Cell(true) : Cell()});
    }
  }
}

std::string format_claim_line(const Claim& claim) {
  std::string notes;
  if (claim.branch || (claim.introduced.inferred && claim.introduced.text != "0"))
    notes += "  start inferred";
  if (claim.alternative_end) {
    notes += fmt::format(
        "  {} {}", claim.alternative_end.kind == extract::Tag::fixed ? "fixed in" : "known in",
        claim.alternative_end.text);
  }
  return escape_control_characters(fmt::format("    {:<32}  {:.2f}{}",
                                               version::format_range(claim.get_range()),
                                               claim.get_confidence(), notes)) +
         '\n';
}

/// Formats `advisory` as a text block, because a long quotation does not fit a table column.
std::string format_text_block(const Advisory& advisory, const Extraction& extraction,
                              bool use_color) {
  auto text = format_heading(advisory.id, use_color);
  if (advisory.state != record::State::published)
    return fmt::format("{}  {}\n", text, record::get_name(advisory.state));

  if (extraction.products.empty()) {
    return fmt::format(
        "{}  unknown: {}\n", text,
        extraction.skip_reason.empty() ? "no product was found" : extraction.skip_reason);
  }
  text += '\n';
  for (const auto& product : extraction.products) {
    auto name = product.name ? product.name.text : "unknown product";
    if (product.vendor) name.insert(0, product.vendor.text + " / ");
    text +=
        fmt::format("  {:<34}  {:.2f}\n", escape_control_characters(name), product.name.confidence);
    if (product.claims.empty()) text += "    versions unknown\n";
    for (const auto& claim : product.claims) text += format_claim_line(claim);
    text += "    | " +
            highlight_evidence(
                extract::quote_evidence(advisory.description, extract::collect_evidence(product)),
                use_color) +
            '\n';
  }
  return text;
}

}  // namespace

ExtractionWriter::ExtractionWriter(Destination& destination) : destination_(destination) {
  if (destination.get_format() == Format::csv) {
    destination.set_columns({"id", "state", "vendor", "product", "introduced", "fixed",
                             "last_affected", "exact", "inferred", "vers", "product_confidence",
                             "range_confidence", "description", "introduced_exclusive"});
  } else if (destination.has_json_format()) {
    destination.set_columns({"id", "state", "description", "affected", "unread"});
  }
}

void ExtractionWriter::write_extraction(const Advisory& advisory, const Extraction& extraction) {
  const auto format = destination_.get_format();
  auto& output = destination_.get_output();
  if (format == Format::table)
    return output.write(format_text_block(advisory, extraction, output.is_color_enabled()));
  if (format == Format::csv) return write_csv(destination_, advisory, extraction);
  if (destination_.has_json_format())
    return destination_.write_row(make_json_row(advisory, extraction));
  auto draft = advisory;
  draft.affected = extract::convert_to_affected(extraction);
  output.write((format == Format::osv ? record::format_osv(draft) : record::format_cve5(draft)) +
               '\n');
}

}  // namespace vulnlore::report
