#pragma once

#include "analysis/ir/builder.hpp"

namespace vulnlore::ir {

/// Adds a `check` for each variable that `condition` tests, given that it evaluated to `result`.
/// Comparisons by order count only with `has_bounds_checks`.
void assume_condition(Builder& builder, ValueId condition, bool result, bool has_bounds_checks);

}  // namespace vulnlore::ir
