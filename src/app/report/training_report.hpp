#pragma once

#include "app/commands/train.hpp"
#include "app/report/destination.hpp"
#include "scan/classifier/classifier_training.hpp"

namespace vulnlore::report {

/// Writes the cross-validation results, if any, and commits `destination`.
void write_ranker_training(Destination& destination,
                           const commands::RankerTrainingSummary& summary);

/// Writes the leaderboard, if any, and commits `destination`.
void write_classifier_training(Destination& destination,
                               const classifier::TrainedClassifier& trained);

}  // namespace vulnlore::report
