#pragma once

#include <vector>

#include "analysis/dataflow/path_search.hpp"

namespace vulnlore::dataflow {

/// Sorts `paths` for review, and replaces each probability by its score. A path through the code of
/// a higher-ranked one scores lower, since a reviewer has read that code by then.
void rank_paths(const Program& program, std::vector<TaintPath>& paths);

}  // namespace vulnlore::dataflow
