#pragma once

// Yang et al.'s study: fine-tune on one category of reports, and transfer to the others.

#include <filesystem>
#include <memory>

#include "app/study/study_kind.hpp"

namespace vulnlore::study {

/// `data` contains CATEGORY_train.txt and CATEGORY_test.txt, and optionally CATEGORY_valid.txt.
std::unique_ptr<StudyKind> make_tagging_study(const std::filesystem::path& data);

}  // namespace vulnlore::study
