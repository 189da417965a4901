#include "ml/learners/kernel_svm.hpp"

#include <svm.h>

#include <algorithm>
#include <array>
#include <memory>
#include <mutex>

#include "base/handle.hpp"
#include "ml/learners/distances.hpp"

namespace vulnlore::learners {
namespace {

/// Up to this row count the kernel matrix (3 GB) is precomputed, which is several times faster than
/// libsvm's dot products. Only one matrix of over 400 MB exists at a time.
constexpr std::size_t max_precomputed_rows = 13'600;
constexpr std::size_t max_concurrent_rows = 5'000;

void free_model(svm_model* model) { svm_free_and_destroy_model(&model); }

using Nodes = std::vector<std::vector<svm_node>>;
constexpr svm_node end_of_row = {-1, 0};

double compute_rbf_kernel(double gamma, double squared_distance) {
  return std::exp(-gamma * std::max(squared_distance, 0.0));
}

Nodes make_feature_nodes(const SparseMatrix& rows) {
  Nodes nodes(rows.get_row_count());
  for (std::size_t row = 0; row < rows.get_row_count(); ++row) {
    for (const auto& [column, value] : rows.get_row(row)) {
      nodes[row].push_back({static_cast<int>(column), value});
    }
    std::ranges::sort(nodes[row], {}, &svm_node::index);
    nodes[row].push_back(end_of_row);
  }
  return nodes;
}

Nodes make_kernel_nodes(const SparseMatrix& rows, double gamma) {
  Nodes nodes(rows.get_row_count());
  DistanceIndex(rows).compute_distances(
      rows, 0, rows.get_row_count(), [&](std::size_t row, auto distances) {
        auto& row_nodes = nodes[row];
        row_nodes.reserve(distances.size() + 2);
        row_nodes.push_back({0, row + 1.0});
        for (const double distance : distances) {
          row_nodes.push_back(
              {static_cast<int>(row_nodes.size()), compute_rbf_kernel(gamma, distance)});
        }
        row_nodes.push_back(end_of_row);
      });
  return nodes;
}

}  // namespace

Model fit_kernel_svm(const Dataset& data, double cost, double gamma) {
  static std::once_flag logging_disabled;
  std::call_once(logging_disabled, [] { svm_set_print_string_function([](const char*) {}); });

  const bool is_precomputed = data.size() <= max_precomputed_rows;
  static std::mutex large_kernel_mutex;
  std::unique_lock lock(large_kernel_mutex, std::defer_lock);
  if (is_precomputed && data.size() > max_concurrent_rows) lock.lock();
  auto nodes = is_precomputed ? make_kernel_nodes(data.rows, gamma) : make_feature_nodes(data.rows);
  std::vector<svm_node*> rows;
  for (auto& row : nodes) rows.push_back(row.data());
  std::vector<double> labels(data.targets.labels.begin(), data.targets.labels.end());
  std::array classes = {0, 1};
  const auto get_class_weight = [&](double label) -> double {
    return data.targets.weights[std::ranges::find(labels, label) - labels.begin()];
  };
  std::array weights = {get_class_weight(0), get_class_weight(1)};
  const svm_problem problem{static_cast<int>(rows.size()), labels.data(), rows.data()};
  const svm_parameter parameters{.svm_type = C_SVC,
                                 .kernel_type = is_precomputed ? PRECOMPUTED : RBF,
                                 .gamma = gamma,
                                 .cache_size = 200,
                                 .eps = 1e-3,
                                 .C = cost,
                                 .nr_weight = 2,
                                 .weight_label = classes.data(),
                                 .weight = weights.data(),
                                 .shrinking = 1};
  const Handle<svm_model, free_model> model(svm_train(&problem, &parameters));

  // libsvm's decision values are positive for the first class in the training data.
  const double sign = model->label[0] == 1 ? 1 : -1;
  SparseMatrix support(data.rows.get_column_count());
  std::vector<double> coefficients;
  for (int i = 0; i < model->l; ++i) {
    support.add_row(data.rows.get_row(model->sv_indices[i] - 1));
    coefficients.push_back(sign * model->sv_coef[0][i]);
  }
  return [=, bias = -sign * model->rho[0],
          support_index = std::make_shared<const DistanceIndex>(support)](
             const SparseMatrix& queries, std::size_t first, std::span<float> margins) {
    support_index->compute_distances(
        queries, first, margins.size(), [&](std::size_t row, auto distances) {
          double sum = bias;
          for (std::size_t i = 0; i < distances.size(); ++i) {
            sum += coefficients[i] * compute_rbf_kernel(gamma, distances[i]);
          }
          margins[row - first] = sum;
        });
  };
}

}  // namespace vulnlore::learners
