#pragma once

// Decides whether a commit is a security fix when no explicit rule applies to its message.

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "ml/learners/linear_model.hpp"
#include "scan/fix_classifier/fix_features.hpp"

namespace vulnlore::fix_classifier {

/// A logistic regression with a decision threshold.
struct Stage {
  /// Sorted feature hashes, parallel to `model.weights`.
  std::vector<std::uint32_t> vocabulary;
  learners::LinearModel model;
  float threshold = 0;

  [[nodiscard]] std::vector<learners::Entry> encode_row(const Features& features) const;
  [[nodiscard]] float compute_margin(const Features& features) const {
    return model.compute_margin(encode_row(features));
  }
  [[nodiscard]] bool accepts(const Features& features) const {
    return compute_margin(features) > threshold;
  }
  void fields(auto& io) { io(vocabulary, model, threshold); }
};

/// A commit is a fix if both accepts_message() and `message_and_diff` accept it. Most added bounds
/// checks are not security fixes, so the diff alone never suffices.
struct FixClassifier {
  Stage message;
  Stage message_and_diff;

  [[nodiscard]] bool accepts_message(const Features& features) const {
    return has_corrective_verb(features) || message.accepts(features);
  }
  void fields(auto& io) { io(message, message_and_diff); }
};

std::string serialize_fix_classifier(const FixClassifier& classifier);
/// Loads the bundled model if `file` is empty.
FixClassifier load_fix_classifier(const std::filesystem::path& file = {});

}  // namespace vulnlore::fix_classifier
