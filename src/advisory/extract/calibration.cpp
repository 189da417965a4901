#include "advisory/extract/calibration.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>

#include "advisory/extract/names.hpp"
#include "base/error.hpp"
#include "base/storage/format_version.hpp"
#include "ml/learners/logistic.hpp"

namespace vulnlore::extract {
namespace {

constexpr int format_version = 1;

enum Group { vendors, products, bounds };

Group get_group(const ExtractedValue& value) {
  if (value.kind == Tag::vendor) return vendors;
  return value.kind == Tag::product ? products : bounds;
}

/// Calls `visit(value, product, signals)` for each non-empty value in `extraction`.
void for_each_value(auto& extraction, auto visit) {
  for (auto& product : extraction.products) {
    const auto visit_value = [&](auto& value, bool has_alternative) {
      if (!value) return;
      const float probability = std::clamp(value.probability, 0.001F, 0.999F);
      visit(value, product,
            Calibration::Weights{1, std::log(probability / (1 - probability)), probability,
                                 float(value.confirmed), float(value.inferred),
                                 float(has_alternative), float(extraction.products.size() > 1),
                                 float(product.claims.size() != 1)});
    };
    visit_value(product.vendor, false);
    visit_value(product.name, !product.vendor);
    for (auto& claim : product.claims) {
      for (auto* value : {&claim.introduced, &claim.fixed, &claim.last_affected, &claim.exact,
                          &claim.branch, &claim.alternative_end}) {
        visit_value(*value, claim.alternative_end &&
                                (!claim.fixed || claim.alternative_end.kind != Tag::fixed));
      }
    }
  }
}

bool has_bound(const version::Range& range, const ExtractedValue& value) {
  const auto matches_value = [&](const std::string& bound) {
    const auto strip_wildcard = [](const std::string& text) {
      return version::parse_branch(text).value_or(text);
    };
    return !bound.empty() &&
           version::compare(strip_wildcard(bound), strip_wildcard(value.text)) == 0;
  };
  if (value.kind == Tag::introduced) return matches_value(range.introduced);
  if (value.kind == Tag::fixed) return matches_value(range.fixed);
  if (value.kind == Tag::last_affected) return matches_value(range.last_affected);
  return matches_value(range.exact) ||
         (matches_value(range.introduced) && matches_value(range.last_affected));
}

bool is_recorded(const ExtractedValue& value, const ExtractedProduct& product,
                 const record::Affected& entry) {
  if (value.kind == Tag::product)
    return is_same_product(product.vendor.text, value.text, entry.vendor, entry.product);
  if (value.kind == Tag::vendor) {
    const auto key = make_name_key(value.text);
    const auto recorded = make_name_key(entry.vendor);
    return !recorded.empty() && (recorded.starts_with(key) || key.starts_with(recorded));
  }
  return std::ranges::any_of(entry.ranges, [&](auto& range) { return has_bound(range, value); });
}

Calibration::Weights fit_group(std::span<const LabeledExtraction> examples, Group group) {
  constexpr std::size_t min_value_count = 30;
  Calibration::Weights weights{};
  learners::SparseMatrix rows(weights.size());
  learners::Targets targets;
  for (const auto& example : examples) {
    for_each_value(example.extraction, [&](const ExtractedValue& value,
                                           const ExtractedProduct& product, const auto& signals) {
      if (get_group(value) != group) return;
      std::vector<learners::Entry> row;
      for (std::uint32_t i = 1; i < signals.size(); ++i) row.push_back({i, signals[i]});
      rows.add_row(row);
      const auto matches_entry = [&](auto& entry) { return is_recorded(value, product, entry); };
      targets.add_target(std::ranges::any_of(example.recorded, matches_entry), 1);
    });
  }
  if (rows.get_row_count() < min_value_count)
    throw Error(
        "too few labeled advisories: expected at least 30 each of vendors, products and bounds");
  const auto model = learners::fit_logistic(rows, targets, /*l2=*/1);
  std::ranges::copy(model.weights, weights.begin());
  weights[0] = model.bias;
  return weights;
}

}  // namespace

void calibrate_confidences(Extraction& extraction, const Calibration& calibration) {
  for_each_value(extraction, [&](ExtractedValue& value, const ExtractedProduct& /*product*/,
                                 const auto& signals) {
    const auto& weights = calibration.weights.at(get_group(value));
    value.confidence = learners::compute_sigmoid(
        std::inner_product(weights.begin(), weights.end(), signals.begin(), 0.0));
  });
  for (auto& product : extraction.products) {
    if (!product.name) continue;
    for (auto& claim : product.claims) claim.product_confidence = product.name.confidence;
  }
}

Calibration fit_calibration(std::span<const LabeledExtraction> examples) {
  return {
      {fit_group(examples, vendors), fit_group(examples, products), fit_group(examples, bounds)}};
}

std::string serialize_calibration(const Calibration& calibration) {
  return nlohmann::json{{"version", format_version}, {"weights", calibration.weights}}.dump() +
         "\n";
}

Calibration parse_calibration(std::string_view json) {
  try {
    const auto stored = nlohmann::json::parse(json);
    storage::check_version("calibration", stored.at("version"), format_version);
    return {stored.at("weights").get<decltype(Calibration::weights)>()};
  } catch (const nlohmann::json::exception&) {
    throw Error("invalid calibration: expected JSON with 'version' and 'weights'");
  }
}

}  // namespace vulnlore::extract
