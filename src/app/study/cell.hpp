#pragma once

// Execution of one cell, and serialization of its result for storage or transfer.

#include <filesystem>
#include <string>
#include <string_view>

#include "app/study/study_kind.hpp"

namespace vulnlore::study {

/// Sets the state, duration, and records or error of `cell`. `directory` is the study's output
/// directory.
void execute_cell(StudyCell& cell, const StudyKind& kind, const std::filesystem::path& directory);
void mark_cell_failed(StudyCell& cell, const std::string& error);

std::string serialize_cell_result(const StudyCell& cell);
void parse_cell_result(std::string_view text, StudyCell& cell);

}  // namespace vulnlore::study
