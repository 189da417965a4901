#include "app/commands/train.hpp"

#include "app/commands/diagnostic_recorder.hpp"
#include "base/atomic_output.hpp"
#include "scan/ranker/ranker_trainer.hpp"

namespace vulnlore::commands {
namespace {

RankerTrainingSet train_and_save_ranker(std::span<const ranker::SnapshotExample> all_examples,
                                        std::uint64_t seed, AtomicOutput& model_file) {
  std::vector<const ranker::SnapshotExample*> examples;
  std::size_t fixed_count = 0;
  for (const auto& example : all_examples) {
    examples.push_back(&example);
    fixed_count += example.fixed.size();
  }
  const auto ranker = ranker::RankerTrainer(examples, seed).fit_ranker();
  model_file.write(ranker::serialize_ranker(ranker));
  model_file.commit();
  return {examples.size(), ranker.trained_on.size(), fixed_count};
}

}  // namespace

Result<RankerTrainingSummary> train_ranker(const TrainRankerOptions& options) {
  DiagnosticRecorder recorder;
  // Opened before training, so that an unwritable path fails early.
  AtomicOutput model_file(options.model);
  storage::Cache cache(!options.no_cache);
  const auto loaded = ranker::load_snapshot_examples(options.source, cache);
  RankerTrainingSummary summary;
  if (!options.model.empty())
    summary.training_set = train_and_save_ranker(loaded.examples, options.seed, model_file);
  if (options.cross_validate)
    summary.validation =
        ranker::cross_validate_ranker(loaded.examples, *options.cross_validate, options.seed);
  return recorder.make_result(std::move(summary), get_status(loaded.unreadable_count));
}

}  // namespace vulnlore::commands
