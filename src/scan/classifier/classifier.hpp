#pragma once

// Models that score a function from its text alone, as used by `scan --model`.

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "corpus/dataset/representation.hpp"
#include "ml/learners/model.hpp"
#include "ml/transformer/model.hpp"

namespace vulnlore::classifier {

/// Maps a margin to the probability that a function of the corpus is a positive.
struct Calibration {
  float slope = 1;
  float offset = 0;

  [[nodiscard]] float get_probability(float margin) const {
    return learners::compute_sigmoid(slope * margin + offset);
  }
};

struct ClassifierExplanation {
  /// At most three reasons, in descending order of contribution.
  std::vector<std::string> reasons;
  /// File line numbers with the highest attention; empty if the model has no line scores.
  std::vector<std::uint32_t> lines;
};

/// Interface of the function classifiers. All member functions are thread-safe.
class Classifier {
 public:
  virtual ~Classifier() = default;

  /// Returns one score in [0, 1] for each element of `source.functions`.
  [[nodiscard]] virtual std::vector<float> score_functions(
      const syntax::ParsedFile& source) const = 0;
  [[nodiscard]] virtual ClassifierExplanation explain_score(
      const syntax::ParsedFile& source, const syntax::Function& function) const = 0;

  /// Language families that have positives in the training data.
  std::vector<std::string> languages;
};

/// Returns null if `path` is neither a directory nor a classifier file (it may be a ranker file).
/// Throws, with `path` in the message, if the classifier is corrupt or has a newer format version.
std::unique_ptr<Classifier> load_classifier(const std::filesystem::path& path);

/// Returns the classifier file contents for a linear model or a tree ensemble.
std::string serialize_classifier(const learners::Model& model, const dataset::ColumnMap& columns,
                                 Calibration calibration,
                                 const std::vector<std::string>& languages);

void save_linevul(transformer::TransformerModel model, Calibration calibration,
                  const std::vector<std::string>& languages,
                  const std::filesystem::path& directory);
std::unique_ptr<Classifier> load_linevul(const std::filesystem::path& directory);

}  // namespace vulnlore::classifier
