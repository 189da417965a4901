#pragma once

#include <span>

#include "app/study/study_kind.hpp"

namespace vulnlore::study {

/// Renders each of the paper's tables and figures that has data in `cells`. All `cells` must belong
/// to one experiment.
html::Html render_negatives_tables(std::span<const StudyCell> cells);

/// Renders whether each of the paper's six findings is reproduced under each split.
html::Html render_negatives_findings(std::span<const StudyCell> cells);

}  // namespace vulnlore::study
