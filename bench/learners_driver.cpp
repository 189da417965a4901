// The native part of bench/learners.py. Prints JSON Lines.
//   export CORPUS LANGUAGE REPRESENTATION RATIO SPLIT PREFIX: writes PREFIX.{train,test}
//   fit PREFIX SEEDS HYPERPARAMETERS...: prints single-threaded times and the test AUC
//   score CORPUS LANGUAGE FUNCTIONS: scores FUNCTIONS functions with a random forest

#include <fmt/format.h>

#include <ctime>

#include "base/files.hpp"
#include "base/parallel.hpp"
#include "base/storage/binary.hpp"
#include "corpus/dataset/row_deduplication.hpp"
#include "corpus/dataset/sampling.hpp"
#include "corpus/store/schema.hpp"
#include "ml/learners/learner_config.hpp"
#include "ml/stats/classification.hpp"

namespace {

using namespace vulnlore;
using namespace vulnlore::dataset;
using Arguments = std::vector<std::string>;

struct StoredMatrix {
  std::uint64_t columns = 0;
  std::vector<learners::Entry> entries;
  std::vector<std::size_t> ends;
  std::vector<float> labels;

  void fields(auto& io) { io(columns, entries, ends, labels); }
};

void save_dataset(const std::string& file, const learners::Dataset& data) {
  const auto entries = data.rows.get_entries();
  const auto ends = data.rows.get_row_offsets();
  write_file(file, storage::to_bytes(StoredMatrix{data.rows.get_column_count(),
                                                  {entries.begin(), entries.end()},
                                                  {ends.begin(), ends.end()},
                                                  data.targets.labels}));
}

learners::Dataset load_dataset(const std::string& file) {
  const auto [columns, entries, ends, labels] =
      storage::from_bytes<StoredMatrix>(read_file(file, SIZE_MAX));
  return {{columns, entries, ends}, {labels, std::vector<float>(labels.size(), 1)}};
}

double get_cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

double compute_auc(std::span<const float> margins, auto is_positive) {
  std::vector<stats::ScoredItem> items;
  for (const float margin : margins) {
    items.push_back({.score = margin, .is_positive = is_positive(items.size())});
  }
  return stats::Ranking(std::move(items)).compute_auc().value();
}

void export_matrices(const Arguments& arguments) {
  auto corpus = store::open_corpus(arguments.at(1), storage::Database::Access::open_existing);
  storage::Cache cache(true);
  const dataset::FeatureStore features(corpus, dataset::read_examples(corpus, {{arguments.at(2)}}),
                                       cache);
  const auto representation = dataset::representation_names.at(arguments.at(3));
  const auto ratio = dataset::parse_ratio(arguments.at(4));
  const auto examples = features.get_examples();
  const auto split =
      dataset::split_holdout(examples, dataset::select_distinct_rows(features, representation),
                             dataset::split_method_names.at(arguments.at(5)), 0);
  const auto training = dataset::sample_negatives(examples, split.training, ratio, 0);
  const auto columns = features.make_columns(training, representation);
  save_dataset(arguments.at(6) + ".train", features.make_dataset(training, columns));
  save_dataset(
      arguments.at(6) + ".test",
      features.make_dataset(dataset::sample_negatives(examples, split.test, ratio, 0), columns));
}

void benchmark_fitting(const Arguments& arguments) {
  const auto training = load_dataset(arguments.at(1) + ".train");
  const auto test = load_dataset(arguments.at(1) + ".test");
  run_in_parallel(1, [](std::size_t) {});  // Starts the scheduler before timing begins.
  for (const auto& hyperparameters : std::span(arguments).subspan(3)) {
    for (int seed = 0; seed < std::stoi(arguments.at(2)); ++seed) {
      const double start = get_cpu_seconds();
      const auto model =
          learners::fit_model(learners::parse_learner_config(hyperparameters), training, seed);
      const double fitted = get_cpu_seconds();
      const auto margins = learners::compute_margins(model, test.rows);
      const double end = get_cpu_seconds();
      fmt::println(R"({{"fit": {}, "predict": {}, "auc": {}}})", fitted - start, end - fitted,
                   compute_auc(margins, [&](auto row) { return test.is_positive(row); }));
    }
  }
}

/// Repeats the corpus's functions up to the requested count. Each copy is stored and scored
/// separately.
void benchmark_scoring(const Arguments& arguments) {
  constexpr std::size_t cache_block_size = 1'024;
  auto corpus = store::open_corpus(arguments.at(1), storage::Database::Access::open_existing);
  auto examples = dataset::read_examples(corpus, {{arguments.at(2)}});
  const auto original_count =
      std::max<std::size_t>(examples.size() / cache_block_size * cache_block_size, 1);
  examples.resize(std::stoul(arguments.at(3)));
  for (auto i = original_count; i < examples.size(); ++i) {
    examples[i] = examples[i - original_count];
    // A copy of a positive would be detected as its unchanged fix, and both would be dropped.
    examples[i].role = diff::SampleRole::easy;
  }
  storage::Cache cache(true);
  const dataset::FeatureStore features(corpus, std::move(examples), cache);
  const auto pool = dataset::select_distinct_rows(features, dataset::Representation::ngrams);
  const auto training = dataset::sample_negatives(features.get_examples(), pool, {1, 5}, 0);
  const auto columns = features.make_columns(training, dataset::Representation::ngrams);
  const auto model = learners::fit_model(learners::parse_learner_config("random_forest"),
                                         features.make_dataset(training, columns), 0);
  const auto margins =
      features.predict_margins(model, dataset::make_row_indices(features.get_examples()), columns);
  compute_auc(margins, [&](auto row) { return features.get_examples()[row].is_positive(); });
  fmt::println(R"({{"scored": {}}})", margins.size());
}

}  // namespace

int main(int argc, char** argv) try {
  const Arguments arguments(argv + 1, argv + argc);
  if (arguments.at(0) == "export") export_matrices(arguments);
  if (arguments.at(0) == "score") benchmark_scoring(arguments);
  set_thread_count(1);
  if (arguments.at(0) == "fit") benchmark_fitting(arguments);
} catch (const std::exception& failure) {
  std::fputs(failure.what(), stderr);
  return 2;
}
