#pragma once

#include <cstddef>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "scan/ranker/ranking.hpp"

namespace vulnlore::ranker {

struct Reason {
  /// Fixed category for filtering, such as "size" or "changes".
  std::string_view topic;
  /// Display text, such as "calls memcpy".
  std::string text;
  /// Terms or callees named in `text`, used to highlight source lines.
  std::vector<std::string> terms;
  /// Logit difference from the mean function of the codebase.
  float contribution = 0;
};

class Explainer {
 public:
  Explainer(const Ranker& ranker, const Ranking& ranking);

  /// Returns the up to three largest contributions to the logit of `function`, in descending order.
  [[nodiscard]] std::vector<Reason> compute_reasons(std::size_t function) const;

 private:
  void add_word_reasons(std::size_t function, std::vector<Reason>& reasons) const;
  [[nodiscard]] const std::string& get_file_phrase(std::size_t file_index) const;
  [[nodiscard]] float compute_contribution(std::size_t function, features::Signal signal) const;

  const Ranker& ranker_;
  const Ranking& ranking_;
  /// Mean of each signal after `compute_signed_log`.
  features::Signals means_;
  /// Lazily computed reason text for the terms of each file.
  mutable std::vector<std::pair<std::once_flag, std::string>> file_phrases_;
};

}  // namespace vulnlore::ranker
