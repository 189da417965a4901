#include "ml/learners/boosting.hpp"

#include <LightGBM/c_api.h>
#include <fmt/ranges.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/handle.hpp"

namespace vulnlore::learners {
namespace {

void check_result(int code) {
  if (code != 0) throw Error(fmt::format("LightGBM: {}", LGBM_GetLastError()));
}

std::string format_parameters(const BoostingOptions& options) {
  auto text = fmt::format(
      "objective=binary verbosity=-1 num_threads=1 deterministic=true force_col_wise=true "
      "use_missing=false max_bin=63 learning_rate={} num_leaves={} max_depth={} "
      "min_data_in_leaf={} "
      "lambda_l2={} feature_fraction={} bagging_fraction={} bagging_freq=1 extra_trees={} seed={}",
      options.learning_rate, options.leaf_count, options.max_depth, options.min_rows_per_leaf,
      options.l2, options.column_fraction, options.row_fraction, options.random_thresholds,
      options.seed % INT32_MAX);
  if (!options.monotone_constraints.empty()) {
    text += fmt::format(" monotone_constraints={}", fmt::join(options.monotone_constraints, ","));
  }
  return text;
}

/// Returns the largest float not above `threshold`, so that every float compares as in LightGBM.
float round_down_to_float(double threshold) {
  const auto nearest = static_cast<float>(threshold);
  return nearest > threshold ? std::nextafter(nearest, -INFINITY) : nearest;
}

/// Converts `tree` into `nodes[index]` and its descendants. Returns the subtree's training row
/// count.
double convert_subtree(const nlohmann::json& tree, std::size_t index,
                       std::vector<TreeNode>& nodes) {
  if (!tree.contains("split_feature")) {
    nodes[index].value = tree.at("leaf_value");
    return tree.value("leaf_count", 1.0);
  }
  const auto left = static_cast<std::uint32_t>(nodes.size());
  nodes.resize(left + 2);
  const double left_rows = convert_subtree(tree.at("left_child"), left, nodes);
  const double right_rows = convert_subtree(tree.at("right_child"), left + 1, nodes);
  const double sum = left_rows * nodes[left].value + right_rows * nodes[left + 1].value;
  nodes[index] = {left, tree.at("split_feature"), round_down_to_float(tree.at("threshold")),
                  static_cast<float>(sum / (left_rows + right_rows))};
  return left_rows + right_rows;
}

TreeEnsemble export_ensemble(BoosterHandle booster) {
  std::int64_t size = 0;
  check_result(LGBM_BoosterDumpModel(booster, 0, -1, 0, 0, &size, nullptr));
  std::string dump(size, '\0');
  check_result(LGBM_BoosterDumpModel(booster, 0, -1, 0, size, &size, dump.data()));
  const auto model = nlohmann::json::parse(dump.c_str());

  TreeEnsemble ensemble;
  for (const auto& tree : model.at("tree_info")) {
    ensemble.roots.push_back(ensemble.nodes.size());
    ensemble.nodes.emplace_back();
    convert_subtree(tree.at("tree_structure"), ensemble.roots.back(), ensemble.nodes);
  }
  return ensemble;
}

/// Takes ownership of the LightGBM dataset `raw_handle`.
TreeEnsemble train_booster(void* raw_handle, const Targets& targets,
                           const BoostingOptions& options) {
  const Handle<void, LGBM_DatasetFree> dataset(raw_handle);
  const auto count = static_cast<int>(targets.labels.size());
  check_result(
      LGBM_DatasetSetField(raw_handle, "label", targets.labels.data(), count, C_API_DTYPE_FLOAT32));
  check_result(LGBM_DatasetSetField(raw_handle, "weight", targets.weights.data(), count,
                                    C_API_DTYPE_FLOAT32));

  check_result(LGBM_BoosterCreate(dataset.get(), format_parameters(options).c_str(), &raw_handle));
  const Handle<void, LGBM_BoosterFree> booster(raw_handle);
  for (int tree = 0; tree < options.tree_count; ++tree) {
    int found_no_split = 0;
    check_result(LGBM_BoosterUpdateOneIter(booster.get(), &found_no_split));
  }
  return export_ensemble(booster.get());
}

}  // namespace

TreeEnsemble fit_boosted_trees(const SparseMatrix& rows, const Targets& targets,
                               const BoostingOptions& options) {
  std::vector<std::int32_t> columns;
  std::vector<float> values;
  for (const auto& [column, value] : rows.get_entries()) {
    columns.push_back(column);
    values.push_back(value);
  }
  void* raw_handle = nullptr;
  check_result(LGBM_DatasetCreateFromCSR(rows.get_row_offsets().data(), C_API_DTYPE_INT64,
                                         columns.data(), values.data(), C_API_DTYPE_FLOAT32,
                                         std::ssize(rows.get_row_offsets()), std::ssize(values),
                                         static_cast<std::int64_t>(rows.get_column_count()),
                                         format_parameters(options).c_str(), nullptr, &raw_handle));
  return train_booster(raw_handle, targets, options);
}

}  // namespace vulnlore::learners
