#include "app/study/negatives.hpp"

#include <algorithm>
#include <mutex>

#include "app/study/negatives_report.hpp"
#include "app/study/negatives_trial.hpp"
#include "base/hash.hpp"
#include "corpus/store/schema.hpp"

namespace vulnlore::study {
namespace {

namespace fs = std::filesystem;

class NegativesStudy : public StudyKind {
 public:
  NegativesStudy(fs::path corpus, const ExternalLearners& external_learners)
      : corpus_(std::move(corpus)) {
    for (const auto& [name, external_learner] : external_learners) {
      if (name == "auto" || name == "linevul" ||
          std::ranges::count(learners::get_learners(), name, &learners::Learner::name) > 0) {
        throw Error("vulnlore has a learner named " + name + "; give yours another name");
      }
      const auto added = external_learners_
                             .try_emplace(name, learners::Learner{.fit = external_learner.fit},
                                          external_learner.hash)
                             .first;
      added->second.learner.name = added->first;
    }
  }

  void validate_settings(const StudySettings& settings) const override { parse_settings(settings); }

  void require_data() const override {
    if (!fs::exists(corpus_)) throw Error(corpus_, "no such corpus; name one with --data");
    open_database();
  }

  [[nodiscard]] std::uint64_t compute_data_hash() const override {
    std::uint64_t hash = 0;
    if (!fs::exists(corpus_)) return hash;
    open_database().for_each_row(
        "SELECT role, repository + committed + (fingerprint >> 1) FROM functions ORDER BY id",
        [&](const storage::DatabaseRow& row) {
          hash = hash_bytes(row.get_bytes(0), hash ^ row.get_integer(1));
        });
    return hash;
  }

  [[nodiscard]] std::uint64_t compute_code_hash(const StudySettings& settings) const override {
    const auto* external_learner = find_external_learner(settings);
    return external_learner != nullptr ? external_learner->hash : 0;
  }

  [[nodiscard]] bool runs_cells_in_parallel() const override { return true; }

  void load_shared_data(const StudySettings& settings) const override {
    load_population(parse_settings(settings));
  }

  [[nodiscard]] std::vector<StudyRecord> run_cell(
      const StudyCell& cell, const CellDirectories& /*folders*/) const override {
    const auto settings = parse_settings(cell.settings);
    return run_negatives_trial(settings, load_population(settings), corpus_, cell.seed);
  }

  [[nodiscard]] html::Html render_experiment(const Experiment& /*experiment*/,
                                             const std::vector<StudyCell>& cells) const override {
    return render_negatives_tables(cells);
  }

  [[nodiscard]] html::Html render_conclusions(const std::vector<StudyCell>& cells) const override {
    return render_negatives_findings(cells);
  }

 private:
  struct RegisteredLearner {
    learners::Learner learner;
    std::uint64_t hash;
  };

  const RegisteredLearner* find_external_learner(const StudySettings& settings) const {
    const auto found =
        external_learners_.find(settings.contains("learner") ? settings.at("learner") : "auto");
    return found != external_learners_.end() ? &found->second : nullptr;
  }

  NegativesSettings parse_settings(StudySettings settings) const {
    const auto* external_learner = find_external_learner(settings);
    if (external_learner != nullptr) settings.erase("learner");
    auto parsed = parse_negatives_settings(settings);
    if (external_learner != nullptr) parsed.hyperparameters.learner = &external_learner->learner;
    return parsed;
  }

  storage::Database open_database() const {
    return store::open_corpus(corpus_, storage::Database::Access::open_existing);
  }

  const FunctionPopulation& load_population(const NegativesSettings& settings) const {
    const std::scoped_lock lock(mutex_);
    const auto key = std::pair(settings.languages, settings.representation.has_value());
    if (const auto known = populations_.find(key); known != populations_.end())
      return known->second;
    auto corpus = open_database();
    return populations_.try_emplace(key, corpus, key.first, key.second).first->second;
  }

  fs::path corpus_;
  std::map<std::string, RegisteredLearner> external_learners_;
  mutable std::mutex mutex_;
  mutable std::map<std::pair<std::vector<std::string>, bool>, FunctionPopulation> populations_;
};

}  // namespace

std::unique_ptr<StudyKind> make_negatives_study(const fs::path& data,
                                                const ExternalLearners& external_learners) {
  return std::make_unique<NegativesStudy>(data, external_learners);
}

}  // namespace vulnlore::study
