#include "advisory/check/finding.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "advisory/check/comparability.hpp"
#include "advisory/check/pairing.hpp"
#include "advisory/check/ranges.hpp"
#include "advisory/extract/evidence.hpp"
#include "advisory/extract/names.hpp"
#include "advisory/extract/projection.hpp"

namespace vulnlore::check {
namespace {

using extract::ExtractedProduct;
using record::Affected;

/// A product that the record omits is an underclaim only at this name confidence or above.
constexpr float min_name_confidence = 0.5F;

bool has_same_name(const ExtractedProduct& stated, const Affected& recorded) {
  const auto matches_name = [&](const std::string& name) {
    return !name.empty() &&
           extract::is_same_product(stated.vendor.text, stated.name.text, recorded.vendor, name);
  };
  return matches_name(recorded.product) || matches_name(recorded.package);
}

/// Substring match of the names: "curl" and "libcurl", or "Gate" and "example.org/acme/gate".
bool has_similar_name(const ExtractedProduct& stated, const Affected& recorded) {
  constexpr std::size_t min_key_length = 3;
  const auto contains_name = [](const std::string& name, const std::string& part) {
    const auto key = extract::make_name_key(part);
    return key.size() >= min_key_length && extract::make_name_key(name).contains(key);
  };
  return contains_name(stated.vendor.text + " " + stated.name.text, recorded.product) ||
         contains_name(recorded.vendor + " " + recorded.product + " " + recorded.package,
                       stated.name.text);
}

/// Returns the matching element of `stated`, or nullptr, for each element of `recorded`.
std::vector<const ExtractedProduct*> match_names(const std::vector<ExtractedProduct>& stated,
                                                 const std::vector<Affected>& recorded,
                                                 std::string_view description) {
  std::vector<const ExtractedProduct*> matches(recorded.size());
  for (const auto matcher : {has_same_name, has_similar_name}) {
    for (std::size_t r = 0; r < recorded.size(); ++r) {
      for (const auto& product : stated) {
        if (matches[r] != nullptr || !matcher(product, recorded[r])) continue;
        if (std::ranges::count(matches, &product) == 0) matches[r] = &product;
      }
    }
  }
  // One package may be recorded for several ecosystems, or as several Go modules.
  std::map<std::string_view, const ExtractedProduct*> by_name;
  for (std::size_t r = 0; r < recorded.size(); ++r) {
    if (matches[r] != nullptr) by_name.emplace(strip_major_suffix(recorded[r].product), matches[r]);
  }
  for (std::size_t r = 0; r < recorded.size(); ++r) {
    if (matches[r] == nullptr && recorded[r].package.empty())
      matches[r] = by_name[strip_major_suffix(recorded[r].product)];
  }
  // With one product on each side, it suffices that the description contains the recorded name,
  // whichever words the tagger selected.
  if (stated.size() == 1 && recorded.size() == 1 &&
      extract::project_labels(extract::parse_document(description), recorded)) {
    matches[0] = stated.data();
  }
  return matches;
}

class ProductComparison {
 public:
  ProductComparison(const std::vector<ExtractedProduct>& stated,
                    const std::vector<Affected>& recorded, std::string_view description)
      : stated_(stated),
        recorded_(recorded),
        description_(description),
        matches_(match_names(stated, recorded, description)) {}

  [[nodiscard]] std::vector<Finding> compute_findings() const {
    std::vector<Finding> findings;
    for (std::size_t r = 0; r < recorded_.size(); ++r) {
      findings.push_back(check_recorded_product(r));
      findings.back().product = recorded_[r].product;
    }
    for (const auto& product : stated_) {
      if (product.claims.empty() || is_matched(product)) continue;
      auto& finding = findings.emplace_back(compare_ranges(product.claims, {}));
      finding.verdict = is_omitted(product) ? Verdict::underclaim : Verdict::inconclusive;
      finding.reason = "the record names no such product";
      finding.product = product.name.text;
      finding.evidence = extract::collect_evidence(product);
    }
    return findings;
  }

 private:
  [[nodiscard]] bool is_matched(const ExtractedProduct& product) const {
    return std::ranges::contains(matches_, &product);
  }

  [[nodiscard]] Finding check_recorded_product(std::size_t index) const {
    const auto& entry = recorded_[index];
    const auto* product = matches_[index];
    if (product == nullptr) {
      return {.reason = "no product of this name is given to compare with",
              .recorded = entry.ranges};
    }
    auto finding = compare_ranges(product->claims, entry);
    if (is_disagreement(finding.verdict)) {
      finding = compare_ranges(product->claims, entry, make_context(index));
    }
    finding.evidence = extract::collect_evidence(*product);
    return finding;
  }

  /// Collects the products related to `recorded_[index]`, since the two sides may split a
  /// product differently: "macOS" against "macOS Sonoma" and "macOS Ventura".
  [[nodiscard]] ComparisonContext make_context(std::size_t index) const {
    ComparisonContext context;
    for (const auto& product : stated_) {
      if (&product != matches_[index] &&
          (!is_matched(product) || has_similar_name(product, recorded_[index]))) {
        context.related_claims.append_range(product.claims);
      }
      for (const auto& claim : product.claims) {
        context.extracted_versions.push_back(version::get_upper_bound(claim.get_range()).version);
      }
    }
    for (std::size_t r = 0; r < recorded_.size(); ++r) {
      if (r != index &&
          (matches_[r] == nullptr || has_similar_name(*matches_[index], recorded_[r]))) {
        context.related_ranges.append_range(recorded_[r].ranges);
      }
    }
    for (const auto& word : extract::parse_document(description_).words) {
      if (extract::has_digit(word.lower)) context.mentioned_versions.push_back(word.lower);
    }
    return context;
  }

  /// Whether the unmatched `product` is certainly not one of the recorded products.
  [[nodiscard]] bool is_omitted(const ExtractedProduct& product) const {
    if (product.name.confidence < min_name_confidence || std::ranges::contains(matches_, nullptr) ||
        !record::has_ranges(recorded_)) {
      return false;
    }
    const auto is_explicit = [](const extract::Claim& claim) {
      const auto& end = claim.fixed ? claim.fixed : claim.last_affected;
      return end.confirmed && end.text.contains('.') && is_reliable(claim);
    };
    const auto may_be_same = [&](const Affected& entry) {
      const auto pairing = pair_ranges(product.claims, entry.ranges, entry.scheme);
      return has_similar_name(product, entry) ||
             std::ranges::contains(pairing.is_claim_paired, true);
    };
    return std::ranges::all_of(product.claims, is_explicit) &&
           std::ranges::none_of(recorded_, may_be_same);
  }

  const std::vector<ExtractedProduct>& stated_;
  const std::vector<Affected>& recorded_;
  std::string_view description_;
  /// The stated product for each element of `recorded_`, or nullptr.
  std::vector<const ExtractedProduct*> matches_;
};

}  // namespace

std::string_view get_name(Verdict verdict) {
  constexpr std::array names = {"cant_tell", "agreement", "underclaim", "overclaim", "conflict"};
  return names.at(std::to_underlying(verdict));
}

std::vector<Finding> compare_products(const extract::Extraction& stated,
                                      const std::vector<Affected>& recorded,
                                      std::string_view description) {
  if (recorded.empty())
    return {{Verdict::inconclusive, "the record has no structured product data"}};
  return ProductComparison(stated.products, recorded, description).compute_findings();
}

}  // namespace vulnlore::check
