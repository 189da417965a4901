#pragma once

#include "ml/learners/dataset.hpp"
#include "ml/learners/model.hpp"

namespace vulnlore::learners {

/// Fits an SVM with the kernel exp(-`gamma` * squared distance), using libsvm. Every row of a class
/// gets the weight of the class's first row.
Model fit_kernel_svm(const Dataset& data, double cost, double gamma);

}  // namespace vulnlore::learners
