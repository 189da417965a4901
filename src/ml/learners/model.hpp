#pragma once

#include <functional>
#include <span>
#include <variant>
#include <vector>

#include "ml/learners/linear_model.hpp"
#include "ml/learners/tree_ensemble.hpp"

namespace vulnlore::learners {

/// Writes the margins of `rows`, starting at row `first`. A Scorer cannot be serialized.
using Scorer = std::function<void(const SparseMatrix& rows, std::size_t first, std::span<float>)>;

/// Maps a row to a margin: positive for the positive class, and larger with higher confidence.
using Model = std::variant<LinearModel, TreeEnsemble, Scorer>;

/// Wraps `margin`, a function of one row, as a Scorer.
Scorer make_row_scorer(std::function<double(std::span<const Entry>)> margin);

/// Runs on all threads. `rows` must have the columns of the training data.
std::vector<float> compute_margins(const Model& model, const SparseMatrix& rows);

}  // namespace vulnlore::learners
