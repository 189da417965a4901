#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ml/tagger/structshot.hpp"
#include "ml/tagger/tagger.hpp"

namespace vulnlore::tagger {

/// Selects the tagger model and its inference mode.
struct TaggerConfig {
  std::string model = "bundled";
  transformer::Precision precision = transformer::Precision::int8;
  /// If set, StructShot with this support set replaces the model's classification head.
  std::filesystem::path support;
  NeighborRule neighbor = NeighborRule::second;
};

/// Tags with the model's classification head, or with StructShot on the model's encoder.
class ConfiguredTagger {
 public:
  explicit ConfiguredTagger(const TaggerConfig& config);

  [[nodiscard]] const std::vector<std::string>& get_tag_set() const;
  /// Calls `on_tagging` for each sentence index in order. Batching bounds the memory use.
  void tag_in_batches(std::size_t sentence_count,
                      const std::function<Words(std::size_t)>& get_sentence,
                      const std::function<void(std::size_t, const Tagging&)>& on_tagging) const;

 private:
  [[nodiscard]] std::vector<Tagging> tag_batch(std::span<const Words> sentences) const;
  Tagger tagger_;
  std::optional<StructShot> structshot_;
};

}  // namespace vulnlore::tagger
