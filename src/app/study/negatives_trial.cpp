#include "app/study/negatives_trial.hpp"

#include <algorithm>
#include <mutex>

#include "corpus/dataset/row_deduplication.hpp"
#include "corpus/store/schema.hpp"

namespace vulnlore::study {
namespace {

using dataset::RowIndices;

struct TrainedClassifier {
  std::function<std::vector<float>(const RowIndices&)> margins;
  /// Labels and values that are copied into each record.
  StudyRecord metadata;
};

struct NegativesTrial {
  const NegativesSettings& settings;
  const FunctionPopulation& population;
  const std::filesystem::path& corpus;
  std::uint64_t seed;
  std::span<const dataset::Example> examples = population.examples;

  [[nodiscard]] TrainedClassifier train_on_matrix(const RowIndices& rows) const {
    const auto& features = *population.features;
    const auto columns = features.make_columns(rows, *settings.representation);
    const auto data = features.make_dataset(rows, columns);
    auto hyperparameters = settings.hyperparameters;
    StudyRecord metadata;
    if (hyperparameters.learner == nullptr) {
      auto plan = settings.search;
      plan.seed = seed;
      const auto leaderboard = learners::search_hyperparameters(
          data, dataset::assign_folds(examples, rows, settings.split, seed), plan);
      hyperparameters = leaderboard.front().config;
      metadata = {{{"chosen", learners::format_learner_config(hyperparameters)}},
                  {{"validation_mcc", leaderboard.front().mcc}}};
    }
    return {[&features, columns, model = learners::fit_model(hyperparameters, data, seed)](
                const RowIndices& test) { return features.predict_margins(model, test, columns); },
            metadata};
  }

  [[nodiscard]] TrainedClassifier train_on_text(const RowIndices& rows) const {
    // libtorch uses all threads and gigabytes of memory, so training is serialized.
    static std::mutex training_mutex;
    const std::scoped_lock lock(training_mutex);
    const auto database = std::make_shared<storage::Database>(
        store::open_corpus(corpus, storage::Database::Access::open_existing));
    const classifier::LineVul model(classifier::train_linevul(
        classifier::read_labeled_texts(*database, examples, rows), settings.linevul, seed));
    return {[=, this](const RowIndices& test) {
      return model.predict_margins(*database, examples, test);
    }};
  }

  [[nodiscard]] RowIndices limit_rows(const RowIndices& rows) const {
    return dataset::subsample_rows(examples, rows, settings.max_function_count, seed);
  }

  [[nodiscard]] StudyRecord evaluate_model(const TrainedClassifier& trained,
                                           const std::string& name, const RowIndices& rows) const {
    const auto by_model = dataset::rank_by_margin(examples, rows, trained.margins(rows));
    const auto confusion = by_model.compute_confusion(dataset::positive_margin_threshold);
    std::vector<float> lengths;
    for (const auto row : rows) lengths.push_back(examples[row].line_count);
    auto record = trained.metadata;
    record.labels["tested_on"] = name;
    const std::map<std::string, std::optional<double>> values = {
        {"precision", confusion.compute_precision()},
        {"recall", confusion.compute_recall()},
        {"f1", confusion.compute_f1()},
        {"mcc", confusion.compute_mcc()},
        {"auc", by_model.compute_auc()},
        {"length_auc", dataset::rank_by_margin(examples, rows, lengths).compute_auc()},
        {"test_positives", confusion.actual},
        {"test_functions", confusion.total}};
    for (const auto& [measure, value] : values) {
      if (value) record.values[measure] = *value;
    }
    return record;
  }

  [[nodiscard]] std::vector<StudyRecord> train_and_score() const {
    // Splits before deduplication, so that all representations hold out the same projects.
    const auto partition =
        dataset::split_holdout(examples, dataset::make_row_indices(examples), settings.split, seed);
    const auto select_distinct_rows = [&](const RowIndices& side) {
      RowIndices rows;
      std::ranges::set_intersection(side, population.distinct.at(settings.representation),
                                    std::back_inserter(rows));
      return rows;
    };
    const auto held_out = select_distinct_rows(partition.test);
    const auto ratio = settings.ratio;
    std::map<std::string, RowIndices> tests = {
        {"same", dataset::sample_negatives(examples, held_out, ratio, seed)}};
    if (ratio.hard == 0)
      tests["other"] = dataset::sample_negatives(examples, held_out, {1, 0}, seed);
    if (ratio.easy == 0)
      tests["other"] = dataset::sample_negatives(examples, held_out, {0, 5}, seed);
    if (settings.test == NegativesSettings::Test::projects) tests["projects"] = held_out;

    const auto rows = limit_rows(
        dataset::sample_negatives(examples, select_distinct_rows(partition.training), ratio, seed));
    auto trained = settings.representation ? train_on_matrix(rows) : train_on_text(rows);
    trained.metadata.values["training_functions"] = rows.size();
    std::vector<StudyRecord> records;
    records.reserve(tests.size());
    for (const auto& [name, test] : tests) {
      records.push_back(
          evaluate_model(trained, name, name == "projects" ? test : limit_rows(test)));
    }
    return records;
  }

  [[nodiscard]] std::vector<StudyRecord> count_roles() const {
    StudyRecord record{.values = {{"positive", 0}, {"hard", 0}, {"easy", 0}}};
    for (const auto row : population.distinct.at(settings.representation)) {
      ++record.values[std::string(diff::get_name(examples[row].role))];
    }
    return {record};
  }
};

}  // namespace

FunctionPopulation::FunctionPopulation(storage::Database& corpus,
                                       const std::vector<std::string>& languages,
                                       bool needs_features)
    : examples(dataset::read_examples(corpus, {languages})) {
  distinct[std::nullopt] = dataset::make_row_indices(examples);
  if (!needs_features) return;
  storage::Cache cache(true);
  features.emplace(corpus, examples, cache);
  for (const auto& [name, representation] : dataset::representation_names) {
    distinct[representation] = dataset::select_distinct_rows(*features, representation);
  }
}

std::vector<StudyRecord> run_negatives_trial(const NegativesSettings& settings,
                                             const FunctionPopulation& population,
                                             const std::filesystem::path& corpus,
                                             std::uint64_t seed) {
  const NegativesTrial trial{settings, population, corpus, seed};
  return settings.task == NegativesSettings::Task::count ? trial.count_roles()
                                                         : trial.train_and_score();
}

}  // namespace vulnlore::study
