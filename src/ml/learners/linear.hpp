#pragma once

// Linear learners: a loss of the margin, minimized in batch (L-BFGS) or online (SGD).

#include <cstddef>
#include <cstdint>

#include "ml/learners/dataset.hpp"
#include "ml/learners/lbfgs.hpp"
#include "ml/learners/linear_model.hpp"

namespace vulnlore::learners {

enum class Loss : std::uint8_t { logistic, hinge, squared_hinge };

struct LossValue {
  double value;
  double slope;
};

/// `label` is 0 or 1.
LossValue compute_loss(Loss loss, double margin, double label);

/// Minimizes the weighted loss plus `l2 / 2` times the squared weights. The bias is not penalized.
LinearModel fit_linear(const SparseMatrix& rows, const Targets& targets, Loss loss, double l2,
                       const Convergence& convergence);

struct SgdOptions {
  Loss loss = Loss::hinge;
  /// The L2 penalty on the mean loss, which also sets the learning rate schedule.
  double alpha = 1e-4;
  /// If positive, passive-aggressive updates with this maximum step size replace gradient steps.
  double aggressiveness = 0;
  std::size_t max_epochs = 1000;
  /// Averages the weights at the end of every epoch except the first.
  bool average_weights = false;
};

LinearModel fit_online(const Dataset& data, const SgdOptions& options, std::uint64_t seed);

/// Early stopping: detects that the loss has not decreased by `tolerance` for `patience` epochs.
class PlateauDetector {
 public:
  PlateauDetector(double tolerance, int patience) : tolerance_(tolerance), patience_(patience) {}

  bool update_and_check(double loss) {
    stalled_epoch_count_ = loss < best_ - tolerance_ ? 0 : stalled_epoch_count_ + 1;
    best_ = std::fmin(best_, loss);
    return stalled_epoch_count_ >= patience_;
  }

 private:
  double tolerance_;
  int patience_;
  double best_ = INFINITY;
  int stalled_epoch_count_ = 0;
};

}  // namespace vulnlore::learners
