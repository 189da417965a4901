#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "scan/ranker/reasons.hpp"

namespace vulnlore::pipeline {

struct Explanation {
  std::vector<ranker::Reason> reasons;
  /// Line numbers with the highest attribution, if the model provides any.
  std::vector<std::uint32_t> lines;
};

/// The input of `Scorer::rank_codebase`. The references must outlive the scorer.
struct ScoringContext {
  const codebase::Codebase& codebase;
  storage::Cache& cache;
  /// Commits that count as security fixes regardless of their messages.
  const std::vector<git::ObjectId>& known_fixes;
  /// Extra analyses for the scorer's `build_code_index` call, so that each file is parsed once.
  std::vector<index::FileAnalysis*> analyses;
};

/// A model that scores and explains the functions of one codebase.
class Scorer {
 public:
  virtual ~Scorer() = default;

  virtual ranker::Ranking rank_codebase(const ScoringContext& context) = 0;

  /// Returns one explanation per element of `functions`, which are indices into `ranking`.
  [[nodiscard]] virtual std::vector<Explanation> explain_functions(
      const codebase::Codebase& codebase, const ranker::Ranking& ranking,
      std::span<const std::uint32_t> functions) const = 0;

  /// True if `explain_functions` is fast enough to call on every function of a codebase.
  [[nodiscard]] virtual bool has_fast_explanations() const = 0;

  /// The language families with enough training data to estimate the model's recall.
  [[nodiscard]] virtual std::span<const std::string> get_measured_families() const = 0;

  /// Returns the log that `Ranking::change_history` indexes. Requires a non-empty change history.
  [[nodiscard]] virtual const git::CommitLog* get_commit_log() const { return nullptr; }
};

/// Loads the ranker or classifier at `model_path`. An empty path selects the bundled ranker.
std::unique_ptr<Scorer> load_scorer(const std::filesystem::path& model_path);

}  // namespace vulnlore::pipeline
