#pragma once

#include <filesystem>
#include <vector>

#include "ml/tagger/sentence.hpp"

namespace vulnlore::extract {

/// Tags each description by projecting the advisory's structured data onto it. Reports the number
/// of skipped advisories on standard error, and throws if all are skipped.
std::vector<tagger::Sentence> read_advisory_labels(const std::filesystem::path& input);

}  // namespace vulnlore::extract
