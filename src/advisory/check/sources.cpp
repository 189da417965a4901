#include "advisory/check/sources.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <set>
#include <span>

namespace vulnlore::check {
namespace {

using extract::Tag;

/// Converts structured data to an Extraction with confidence 1.
extract::Extraction convert_to_extraction(const std::vector<record::Affected>& affected) {
  const auto make_certain_value = [](const std::string& text, Tag kind) {
    return extract::ExtractedValue{.text = text, .kind = kind, .confirmed = true, .confidence = 1};
  };
  extract::Extraction extraction;
  for (const auto& entry : affected) {
    auto& product =
        extraction.products.emplace_back(make_certain_value(entry.vendor, Tag::vendor),
                                         make_certain_value(entry.product, Tag::product));
    // Sources list different downstream products, so a missing product is not a disagreement.
    product.name.confidence = 0;
    if (entry.incomplete || entry.inferred) continue;
    for (const auto& range : entry.ranges) {
      product.claims.push_back(
          {make_certain_value(range.introduced == "0" ? "" : range.introduced, Tag::introduced),
           make_certain_value(range.fixed, Tag::fixed),
           make_certain_value(range.last_affected, Tag::last_affected),
           make_certain_value(range.exact, Tag::exact)});
      product.claims.back().introduced.is_exclusive = range.is_start_exclusive;
    }
  }
  return extraction;
}

std::vector<Finding> compare_sources(const SourceRecord& other, const SourceRecord& record) {
  using record::State;
  if ((other.state == State::published) != (record.state == State::published)) {
    return {{Verdict::conflict,
             fmt::format("it is {} here and {} there", record::get_name(record.state),
                         record::get_name(other.state))}};
  }
  if (record.state != State::published || !has_ranges(other.affected) ||
      !has_ranges(record.affected))
    return {};
  // Packages of one name in different ecosystems have unrelated versions.
  std::set<std::string> ecosystems;
  for (const auto& entry : record.affected) ecosystems.insert(entry.ecosystem);
  std::vector<Finding> findings;
  for (const auto& ecosystem : ecosystems) {
    auto recorded = record.affected;
    std::erase_if(recorded, [&](const auto& entry) { return entry.ecosystem != ecosystem; });
    auto stated = other.affected;
    std::erase_if(stated, [&](const auto& entry) {
      return !ecosystem.empty() && !entry.ecosystem.empty() && entry.ecosystem != ecosystem;
    });
    findings.append_range(compare_products(convert_to_extraction(stated), recorded));
  }
  for (auto& finding : findings) finding.evidence.clear();
  return findings;
}

}  // namespace

void SourceComparer::add_advisory(const record::Advisory& advisory,
                                  const extract::Extraction& extraction) {
  // A text file's stem is not a unique id: two directories may each contain a report.txt.
  const auto cve = record::find_cve_id(advisory);
  if (cve.empty() && advisory.format == record::Format::text) return;
  // A withdrawn record, such as a duplicate, does not determine the state of its CVE alias.
  const bool uses_own_id = cve.empty() || advisory.state == record::State::withdrawn;
  by_id_[uses_own_id ? advisory.id : cve].push_back(
      {advisory.id, record::format_location(advisory), advisory.state,
       has_ranges(advisory.affected) ? advisory.affected
                                     : extract::convert_to_affected(extraction)});
}

std::vector<SourceFinding> SourceComparer::compare_records() const {
  std::vector<SourceFinding> findings;
  for (const auto& [id, sources] : by_id_) {
    for (const auto& source : std::span(sources).subspan(1)) {
      for (auto& finding : compare_sources(sources.front(), source)) {
        findings.push_back({std::move(finding), &source, &sources.front()});
      }
    }
  }
  return findings;
}

}  // namespace vulnlore::check
