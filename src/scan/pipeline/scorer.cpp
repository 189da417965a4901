#include "scan/pipeline/scorer.hpp"

#include <optional>
#include <utility>

#include "scan/pipeline/classifier_scorer.hpp"

namespace vulnlore::pipeline {
namespace {

class RankerScorer final : public Scorer {
 public:
  explicit RankerScorer(ranker::Ranker model) : ranker_(std::move(model)) {}

  ranker::Ranking rank_codebase(const ScoringContext& context) override {
    return scanner_.emplace(ranker_, context.cache, context.known_fixes)
        .rank_codebase(context.codebase, context.analyses);
  }

  [[nodiscard]] std::vector<Explanation> explain_functions(
      const codebase::Codebase& /*codebase*/, const ranker::Ranking& ranking,
      std::span<const std::uint32_t> functions) const override {
    const ranker::Explainer explainer(ranker_, ranking);
    std::vector<Explanation> explanations;
    explanations.reserve(functions.size());
    for (const auto function : functions) {
      explanations.push_back({.reasons = explainer.compute_reasons(function)});
    }
    return explanations;
  }

  [[nodiscard]] bool has_fast_explanations() const override { return true; }

  [[nodiscard]] std::span<const std::string> get_measured_families() const override {
    return ranker_.languages;
  }

  [[nodiscard]] const git::CommitLog* get_commit_log() const override {
    return &scanner_.value().get_log();
  }

 private:
  ranker::Ranker ranker_;
  std::optional<ranker::Scanner> scanner_;
};

}  // namespace

std::unique_ptr<Scorer> load_scorer(const std::filesystem::path& model_path) {
  if (auto model = classifier::load_classifier(model_path)) {
    return make_classifier_scorer(std::move(model));
  }
  return std::make_unique<RankerScorer>(ranker::load_ranker(model_path));
}

}  // namespace vulnlore::pipeline
