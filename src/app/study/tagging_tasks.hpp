#pragma once

// The measurement tasks available to a cell of a tagging study.

#include <vector>

#include "app/study/tagging_trial.hpp"

namespace vulnlore::study {

/// Returns test scores by category and method, with the mean over categories as category "mean".
std::vector<StudyRecord> score_taggers(const TaggingTrial& trial);
/// Returns the size and the tagged fraction of each split.
std::vector<StudyRecord> compute_data_statistics(const TaggingTrial& trial);
/// Returns a t-SNE projection of the source category's training words, before and after
/// fine-tuning.
std::vector<StudyRecord> project_words(const TaggingTrial& trial);
/// Returns StructShot's scores for growing support sets, and with one mislabeled sentence added.
std::vector<StudyRecord> evaluate_support_sets(const TaggingTrial& trial);

}  // namespace vulnlore::study
