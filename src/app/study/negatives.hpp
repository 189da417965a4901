#pragma once

// Al Debeyan et al.'s study of the effect of hard and easy negatives on a vulnerability predictor.

#include <filesystem>
#include <memory>

#include "app/study/study_kind.hpp"

namespace vulnlore::study {

/// `data` is the path of a corpus.
std::unique_ptr<StudyKind> make_negatives_study(const std::filesystem::path& data,
                                                const ExternalLearners& external_learners);

}  // namespace vulnlore::study
