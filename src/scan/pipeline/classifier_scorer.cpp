#include "scan/pipeline/classifier_scorer.hpp"

#include <utility>

#include "base/parallel.hpp"
#include "scan/marks/function_identity.hpp"

namespace vulnlore::pipeline {
namespace {

/// Parses the file at `file_index` again, because the code index keeps no syntax trees.
syntax::ParsedFile reparse_file(const codebase::Codebase& codebase, const ranker::Ranking& ranking,
                                std::size_t file_index) {
  const auto& file = codebase.get_files()[file_index];
  auto source =
      marks::parse_blob_version(codebase, file, ranking.code_index.files[file_index].blob);
  if (!source) throw Error(file.path, "the file became unreadable during the scan");
  return std::move(*source);
}

Explanation convert_explanation(classifier::ClassifierExplanation original) {
  Explanation explanation{.lines = std::move(original.lines)};
  for (auto& text : original.reasons)
    explanation.reasons.push_back({"classifier", std::move(text)});
  return explanation;
}

class ClassifierScorer final : public Scorer {
 public:
  explicit ClassifierScorer(std::unique_ptr<classifier::Classifier> model)
      : classifier_(std::move(model)) {}

  ranker::Ranking rank_codebase(const ScoringContext& context) override {
    index::FileFacts<std::vector<float>> scores(
        "", [&](const syntax::ParsedFile& source) { return classifier_->score_functions(source); });
    auto analyses = context.analyses;
    analyses.push_back(&scores);
    ranker::Ranking ranking{
        .code_index = index::build_code_index(context.codebase, context.cache, analyses),
        .no_history_reason = "this model scores each function independently"};
    for (std::uint32_t file = 0; file < ranking.code_index.files.size(); ++file) {
      for (std::uint32_t i = 0; i < scores[file].size(); ++i) {
        ranking.features.function_refs.push_back({file, i});
        ranking.scores.push_back(scores[file][i]);
      }
    }
    return ranking;
  }

  [[nodiscard]] std::vector<Explanation> explain_functions(
      const codebase::Codebase& codebase, const ranker::Ranking& ranking,
      std::span<const std::uint32_t> functions) const override {
    const auto& function_refs = ranking.features.function_refs;
    std::vector<std::vector<std::size_t>> indices_by_file(ranking.code_index.files.size());
    for (std::size_t i = 0; i < functions.size(); ++i) {
      indices_by_file[function_refs[functions[i]].file_index].push_back(i);
    }
    std::vector<Explanation> explanations(functions.size());
    run_in_parallel(indices_by_file.size(), [&](std::size_t file) {
      if (indices_by_file[file].empty()) return;
      const auto source = reparse_file(codebase, ranking, file);
      for (const auto i : indices_by_file[file]) {
        explanations[i] = convert_explanation(classifier_->explain_score(
            source, source.functions[function_refs[functions[i]].function_index]));
      }
    });
    return explanations;
  }

  [[nodiscard]] bool has_fast_explanations() const override { return false; }

  [[nodiscard]] std::span<const std::string> get_measured_families() const override {
    return classifier_->languages;
  }

 private:
  std::unique_ptr<classifier::Classifier> classifier_;
};

}  // namespace

std::unique_ptr<Scorer> make_classifier_scorer(std::unique_ptr<classifier::Classifier> model) {
  return std::make_unique<ClassifierScorer>(std::move(model));
}

}  // namespace vulnlore::pipeline
