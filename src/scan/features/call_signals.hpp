#pragma once

#include "scan/features/features.hpp"

namespace vulnlore::features {

/// Fills `features.callees` and the call signals. Requires `features.function_refs` and
/// `features.terms`.
void add_call_signals(const index::CodeIndex& code_index, Features& features);

}  // namespace vulnlore::features
