#include "app/commands/train_classifier.hpp"

#include <fmt/format.h>

#include "app/commands/diagnostic_recorder.hpp"
#include "base/atomic_output.hpp"
#include "base/error.hpp"
#include "corpus/store/schema.hpp"

namespace vulnlore::commands {
namespace {

classifier::ClassifierTrainingOptions make_training_plan(const TrainClassifierOptions& options) {
  auto plan = options.plan;
  if (!options.ratio.empty()) plan.ratio = dataset::parse_ratio(options.ratio);
  if (!options.split_by.empty())
    plan.split_method = dataset::split_method_names.at(options.split_by);
  plan.max_function_count = options.max_functions.value_or(SIZE_MAX);
  plan.search.trial_count =
      options.trials.value_or(plan.search.timeout_seconds ? SIZE_MAX : plan.search.trial_count);
  plan.search.seed = plan.seed;
  for (const auto& learner : learners::get_learners()) {
    if (learner.is_serializable) plan.search.learners.push_back(&learner);
  }
  if (options.auto_search || options.learner == "linevul") return plan;
  plan.hyperparameters = learners::parse_learner_config(options.learner);
  plan.hyperparameters.oversampling = plan.search.oversampling;
  if (!plan.hyperparameters.learner->is_serializable) {
    throw Error(fmt::format("{} can't be saved; it can be used in a study",
                            plan.hyperparameters.learner->name));
  }
  return plan;
}

}  // namespace

Result<classifier::TrainedClassifier> train_classifier(const TrainClassifierOptions& options) {
  DiagnosticRecorder recorder;
  const auto& model = options.model;
  if (model.empty() || model == "-") throw Error("-o MODEL is required, and must be a file");
  const auto plan = make_training_plan(options);
  auto database = store::open_corpus(options.corpus, storage::Database::Access::open_existing);
  if (options.learner == "linevul") {
    if (plan.search.oversampling != learners::Oversampling::none)
      throw Error("linevul does not support oversampling");
    return recorder.make_result(classifier::TrainedClassifier{
        .function_count = classifier::train_and_save_linevul(database, plan, model)});
  }
  // Opened before training, so that an unwritable path fails early.
  AtomicOutput model_file(model);
  auto trained = classifier::train_classifier(database, plan);
  model_file.write(trained.bytes);
  model_file.commit();
  return recorder.make_result(std::move(trained));
}

}  // namespace vulnlore::commands
