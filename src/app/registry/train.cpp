#include "app/commands/train.hpp"
#include "app/commands/train_classifier.hpp"
#include "app/registry/declarations.hpp"
#include "app/registry/shared_options.hpp"
#include "app/registry/usage_error.hpp"
#include "app/report/training_report.hpp"

namespace vulnlore::registry {
namespace {

struct TrainArguments : commands::TrainRankerOptions {
  commands::TrainClassifierOptions classifier;
};

void add_linevul_options(OptionSet& set, commands::TrainClassifierOptions& options,
                         const Option& learner) {
  auto& linevul = options.plan.linevul;
  set.add_option("--encoder", linevul.encoder, "LineVul's encoder: a name or a directory")
      .set_placeholder("NAME")
      .require_any_of({learner});
  set.add_option("--epochs", linevul.epoch_count, "LineVul's epoch count")
      .set_range(1)
      .set_placeholder("N")
      .require_any_of({learner});
  set.add_option("--learning-rate", linevul.learning_rate, "LineVul's learning rate")
      .set_range(0, 1)
      .set_placeholder("RATE")
      .require_any_of({learner});
  set.add_option("--functions", options.max_functions, "Train LineVul on at most N functions")
      .set_range(2)
      .set_placeholder("N")
      .require_any_of({learner});
  set.add_option("--device", linevul.device, "LineVul's device: cpu or cuda")
      .set_placeholder("NAME")
      .require_any_of({learner});
}

void add_classifier_options(OptionSet& set, commands::TrainClassifierOptions& options) {
  auto& plan = options.plan;
  const auto& search =
      set.add_option("--auto", options.auto_search, "Search for the best per-function classifier");
  const auto& learner =
      set.add_option("--learner", options.learner,
                     "Train this classifier, such as 'random_forest trees=300' or linevul")
          .set_placeholder("RECIPE")
          .exclude_options({search});
  set.add_option("--trials", options.trials, "End the search after N trials (default: 20)")
      .set_range(1)
      .set_placeholder("N")
      .require_any_of({search});
  set.add_option("--seconds", plan.search.timeout_seconds, "End the search after S seconds")
      .set_range(0)
      .set_placeholder("S")
      .require_any_of({search});
  set.add_choice("--representation", plan.representation, dataset::representation_names,
                 "The classifier's input features")
      .require_any_of({search, learner});
  set.add_option("--ratio", options.ratio, "Positives to hard to easy negatives (default: 1:1:15)")
      .set_placeholder("P:H:E")
      .require_any_of({search, learner});
  set.add_choice("--oversample", plan.search.oversampling, learners::oversampling_names,
                 "Oversample the positives within the training folds")
      .require_any_of({search, learner});
  set.add_option("--split-by", options.split_by,
                 "How the test set and the folds are split (default: project)")
      .set_choices({"project", "time", "random"})
      .require_any_of({search, learner});
  set.add_option("--language", plan.filter.languages, "Only this language; may be repeated")
      .set_choices(get_language_ids())
      .require_any_of({search, learner});
  add_linevul_options(set, options, learner);
}

void declare_train_options(OptionSet& set, TrainArguments& options) {
  auto& source = options.source;
  add_corpus_argument(set, source.corpus);
  set.add_output_path(options.model, "The model to write").set_placeholder("MODEL");
  set.add_option("--repos", source.repos,
                 "Clones at DIR/owner/name (default: the paths recorded by mine)")
      .set_placeholder("DIR");
  set.add_option("--split", source.split, "Only the fixes of this split").set_placeholder("NAME");
  set.add_option("--cross-validate", options.cross_validate,
                 "Print the recall on held-out projects, over this many folds")
      .set_range(2)
      .set_placeholder("FOLDS");
  add_classifier_options(set, options.classifier);
  set.add_format();
  add_cache_option(set, options.no_cache);
}

Status handle_train(TrainArguments& options, const Invocation& invocation) {
  if (options.model.empty() && !options.cross_validate)
    throw UsageError("-o MODEL or --cross-validate FOLDS is required");
  Destination destination(invocation.output);
  auto& classifier = options.classifier;
  if (!classifier.is_enabled()) {
    const auto result = commands::train_ranker(options);
    report::write_ranker_training(destination, result.value);
    return result.status;
  }
  if (options.cross_validate)
    throw UsageError("--auto and --learner always cross-validate, on 5 folds");
  classifier.corpus = options.source.corpus;
  classifier.model = options.model;
  classifier.plan.filter.split = options.source.split;
  classifier.plan.no_cache = options.no_cache;
  classifier.plan.seed = options.seed;
  const auto result = commands::train_classifier(classifier);
  report::write_classifier_training(destination, result.value);
  return result.status;
}

}  // namespace

void add_train_command(Command& root) {
  root.add_command({"train", "Train a ranker or a per-function classifier on a corpus",
                    "vulnlore train corpus.db --split train -o my.model"},
                   declare_train_options, handle_train);
}

}  // namespace vulnlore::registry
