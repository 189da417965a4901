#pragma once

#include <memory>

#include "scan/classifier/classifier.hpp"
#include "scan/pipeline/scorer.hpp"

namespace vulnlore::pipeline {

/// The scorer's rankings have no change history, and their features contain only function
/// references.
std::unique_ptr<Scorer> make_classifier_scorer(std::unique_ptr<classifier::Classifier> model);

}  // namespace vulnlore::pipeline
