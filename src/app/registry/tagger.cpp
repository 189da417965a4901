#include <functional>
#include <utility>

#include "app/commands/advisories.hpp"
#include "app/commands/tagger.hpp"
#include "app/registry/declarations.hpp"
#include "app/registry/shared_options.hpp"
#include "app/report/extraction_report.hpp"
#include "app/report/tagger_report.hpp"
#include "base/logging.hpp"
#include "base/text.hpp"

namespace vulnlore::registry {
namespace {

void declare_tagger_train_options(OptionSet& set, commands::TaggerTrainOptions& options) {
  using enum tagger::TuningStrategy;
  set.add_option("--train", options.train,
                 "Labelled sentences (CoNLL or JSON Lines), or advisories")
      .allow_several_values()
      .require_value()
      .set_placeholder("FILE");
  set.add_option("--valid", options.valid, "Validation sentences, which select the checkpoint")
      .allow_several_values()
      .set_placeholder("FILE");
  set.add_option("--encoder", options.encoder, "Start from this Hugging Face name or directory")
      .set_placeholder("NAME");
  set.add_option("--from", options.from, "Continue from this tagger, or from 'bundled'")
      .set_placeholder("DIR");
  set.add_output_path(options.output, "The directory to save the tagger in")
      .require_value()
      .set_placeholder("DIR");
  set.add_option("--compact", options.compact,
                 "Save int8 weights, which `transformers` cannot load");
  set.add_option("--sample", options.sample, "The count or percentage of sentences to use per file")
      .set_placeholder("N");
  set.add_option("--hold-out", options.hold_out, "The validation fraction if there is no --valid")
      .set_range(0, 0.9)
      .set_placeholder("FRACTION");
  set.add_choice("--search", options.search,
                 {{"none", none}, {"grid", grid}, {"bayesian", bayesian}},
                 "Try six combinations of learning rate and epoch count");
  set.add_option("--restarts", options.restarts, "The number of seeds per combination")
      .set_range(1, 1000)
      .set_placeholder("N");
  set.add_option("--unlabelled", options.unlabeled, "Reports for self-training")
      .allow_several_values()
      .set_placeholder("FILE");
  set.add_option("--names", options.names, "Known names, one per line, for mention replacement")
      .set_placeholder("FILE");
  set.add_option("--names-tag", options.names_tag, "The tag of --names (default: the best match)")
      .set_placeholder("TAG");
  set.add_option("--paper-recipe", options.paper_recipe,
                 "Start from the hyperparameters of Yang et al.");
  for (const auto& definition : tagger::hyperparameter_definitions) {
    const std::string name(definition.name);
    set.add_option("--" + name, options.settings[name], std::string(definition.help))
        .set_placeholder("N");
  }
  set.add_option("--device", options.device, "cpu, or cuda with a CUDA build of libtorch")
      .set_placeholder("NAME");
  set.add_option("--save-every", options.save_every, "Seconds between resumable checkpoints")
      .set_placeholder("S");
  set.add_format();
}

Status handle_tagger_train(const commands::TaggerTrainOptions& options,
                           const Invocation& invocation) {
  Destination destination(invocation.output);
  const auto result = commands::train_tagger(options);
  report::write_tuning_trials(destination, result.value);
  destination.commit();
  return result.status;
}

void add_tagger_config(OptionSet& set, commands::TaggerConfig& config) {
  using tagger::NeighborRule;
  using transformer::Precision;
  set.add_option("--model", config.model, "A saved tagger").set_placeholder("DIR");
  set.add_choice("--precision", config.precision,
                 {{"int8", Precision::int8}, {"fp32", Precision::fp32}},
                 "The numeric precision of inference");
  set.add_option("--support", config.support, "Tag with StructShot, using these labelled sentences")
      .set_placeholder("FILE");
  set.add_choice("--neighbour", config.neighbor,
                 {{"nearest", NeighborRule::nearest}, {"second", NeighborRule::second}},
                 "Which support sentence decides; 'nearest' is StructShot as published");
}

void declare_tagger_tag_options(OptionSet& set, commands::TaggerTagOptions& options) {
  using enum tagger::TextFormat;
  set.add_option("FILE", options.files, "Text with one report per line, CoNLL, JSON Lines or CSV")
      .require_value()
      .allow_rows();
  add_tagger_config(set, options.tagger);
  set.add_choice(
      "--input", options.layout,
      {{"detect", detect}, {"text", text}, {"conll", conll}, {"jsonl", jsonl}, {"csv", csv}},
      "The format of the files");
  set.add_output({Format::conll});
}

Status handle_tagger_tag(const commands::TaggerTagOptions& options, const Invocation& invocation) {
  Destination destination(invocation.output);
  report::TagWriter writer(destination);
  const auto result =
      commands::tag_records(options, std::bind_front(&report::TagWriter::write_record, &writer));
  destination.commit();
  return result.status;
}

void declare_tagger_evaluate_options(OptionSet& set, commands::TaggerEvaluateOptions& options) {
  set.add_option("FILE", options.files, "Labelled sentences: CoNLL or JSON Lines")
      .require_value()
      .allow_rows();
  add_tagger_config(set, options.tagger);
  set.add_output();
}

Status handle_tagger_evaluate(const commands::TaggerEvaluateOptions& options,
                              const Invocation& invocation) {
  Destination destination(invocation.output);
  const auto result = commands::evaluate_tagger(options);
  report::write_tag_scores(destination, result.value);
  destination.commit();
  return result.status;
}

void declare_tagger_suggest_options(OptionSet& set, commands::TaggerSuggestOptions& options) {
  add_advisory_input(set, options.input);
  set.add_option("--count", options.count, "The number of reports to select")
      .set_short_name("-n")
      .set_range(1)
      .set_placeholder("N");
  set.add_output({}, Format::jsonl);
}

Status handle_tagger_suggest(commands::TaggerSuggestOptions& options,
                             const Invocation& invocation) {
  Destination destination(invocation.output);
  options.input.output_file = invocation.output.file;
  const auto result = commands::suggest_advisories(options);
  report::ExtractionWriter writer(destination);
  for (const auto& suggestion : result.value)
    writer.write_extraction(suggestion.advisory, suggestion.extraction);
  destination.commit();
  return result.status;
}

Status handle_tagger_calibrate(const commands::AdvisoryInput& input,
                               const Invocation& /*invocation*/) {
  const auto result = commands::calibrate_tagger(input);
  log_info("calibrated on " + format_count(result.value, "report"));
  return result.status;
}

}  // namespace

void add_tagger_commands(Command& root) {
  Command group{"tagger", "Train and run a tagger of product names and versions",
                "vulnlore tagger tag reports.txt"};
  group.add_command({"train", "Fine-tune a tagger on labelled sentences",
                     "vulnlore tagger train --train labels.conll --from bundled -o mine"},
                    declare_tagger_train_options, handle_tagger_train);
  group.add_command({"tag", "Tag reports", "vulnlore tagger tag reports.txt --model mine"},
                    declare_tagger_tag_options, handle_tagger_tag);
  group.add_command({"evaluate", "Score a tagger against labelled sentences",
                     "vulnlore tagger evaluate test.conll --model mine"},
                    declare_tagger_evaluate_options, handle_tagger_evaluate);
  group.add_command({"suggest", "Select the most informative reports to label, with draft labels",
                     "vulnlore tagger suggest reports.jsonl -n 32 -o rows.jsonl"},
                    declare_tagger_suggest_options, handle_tagger_suggest);
  group.add_command({"calibrate", "Calibrate a tagger's confidences on held-out records",
                     "vulnlore tagger calibrate held-out.jsonl --model mine"},
                    add_advisory_input, handle_tagger_calibrate);
  root.subcommands.push_back(std::move(group));
}

}  // namespace vulnlore::registry
