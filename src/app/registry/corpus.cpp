#include <functional>
#include <utility>

#include "app/commands/corpus.hpp"
#include "app/commands/mine.hpp"
#include "app/registry/declarations.hpp"
#include "app/registry/shared_options.hpp"
#include "app/report/corpus_report.hpp"

namespace vulnlore::registry {
namespace {

void declare_mine_options(OptionSet& set, commands::MineOptions& options) {
  auto& clones = options.plan.clones;
  set.add_option("FIXES", options.fix_lists,
                 "Fix lists (CSV, JSON Lines), advisories (files or directories), or repositories "
                 "whose commit messages are searched")
      .require_value()
      .allow_rows();
  set.add_output_path(options.corpus, "The corpus to create, resume or extend")
      .require_value()
      .set_placeholder("CORPUS");
  set.add_option("--repos", clones.directory,
                 "Clones at DIR/owner/name (default: repos, next to the corpus)")
      .set_placeholder("DIR");
  set.add_option("--offline", clones.offline, "Do not clone or fetch");
  set.add_option("--allow-host", clones.allowed_hosts, "Also clone from this host, over https")
      .set_placeholder("HOST");
  set.add_option("--pairs-only", options.plan.pairs_only, "Mine only positives and hard negatives");
  const auto& functions =
      set.add_option("--functions", options.import.preset,
                     "The files are tables of function texts with this preset's columns")
          .set_choices({"plain", "bigvul", "primevul"});
  set.add_option("--language", options.import.language, "The language of rows that name none")
      .set_choices(get_language_ids())
      .require_any_of({functions});
  set.add_option("--split", options.import.split, "The split of rows that name none")
      .set_placeholder("NAME")
      .require_any_of({functions});
  set.add_format();
}

Status handle_mine(commands::MineOptions& options, const Invocation& invocation) {
  Destination destination(invocation.output);
  options.executor = invocation.extensions.executor;
  const auto result = commands::mine_corpus(options);
  report::write_corpus_stats(destination, result.value);
  destination.commit();
  return result.status;
}

void declare_stats_options(OptionSet& set, commands::CorpusStatsOptions& options) {
  add_corpus_argument(set, options.corpus);
  set.add_output();
}

Status handle_stats(const commands::CorpusStatsOptions& options, const Invocation& invocation) {
  Destination destination(invocation.output);
  const auto result = commands::compute_corpus_stats(options);
  report::write_corpus_stats(destination, result.value);
  destination.commit();
  return result.status;
}

void declare_audit_options(OptionSet& set, commands::CorpusAuditOptions& options) {
  add_corpus_argument(set, options.corpus);
  set.add_option("--language", options.languages, "Only this language; may be repeated")
      .set_choices(get_language_ids());
  add_cache_option(set, options.no_cache);
  set.add_output();
}

Status handle_audit(const commands::CorpusAuditOptions& options, const Invocation& invocation) {
  Destination destination(invocation.output);
  const auto result = commands::audit_corpus(options);
  report::write_audit(destination, result.value);
  destination.commit();
  return result.status;
}

struct ExportArguments : commands::CorpusExportOptions {
  bool snapshots = false;
};

void declare_export_options(OptionSet& set, ExportArguments& options) {
  add_corpus_argument(set, options.corpus);
  const auto& role =
      set.add_option("--role", options.roles, "Only rows of this role; may be repeated")
          .set_choices({"positive", "hard", "easy"});
  set.add_option("--split", options.split, "Only rows of this split").set_placeholder("NAME");
  set.add_option("--snapshots", options.snapshots,
                 "Export the snapshots' later-fixed functions instead")
      .exclude_options({role});
  set.add_option("--keep-duplicates", options.keep_duplicates,
                 "Keep rows whose --metrics or --ngrams are identical");
  add_cache_option(set, options.no_cache);
  add_export_options(set, options.representations);
}

Status handle_export(ExportArguments& options, const Invocation& invocation) {
  Destination destination(invocation.output);
  // A slow reader of the output must not keep the corpus's read transaction open.
  destination.get_output().spill_when_blocked();
  Status status{};
  if (options.snapshots) {
    report::set_snapshot_columns(destination);
    status = commands::export_snapshots(
                 options, std::bind_front(report::write_snapshot, std::ref(destination)))
                 .status;
  } else {
    options.matrix_sink = invocation.extensions.matrix_sink;
    options.include_source =
        destination.get_format() != Format::table && options.matrix_sink == nullptr;
    report::CorpusRowWriter writer(destination, options);
    status = commands::export_corpus(options,
                                     std::bind_front(&report::CorpusRowWriter::write_row, &writer))
                 .status;
  }
  destination.commit();
  return status;
}

}  // namespace

void add_corpus_commands(Command& root) {
  root.add_command({"mine", "Build a labelled corpus from security fix commits",
                    "vulnlore mine fixes.csv --repos clones -o corpus.db"},
                   declare_mine_options, handle_mine);
  Command corpus{"corpus", "Inspect a corpus", "vulnlore corpus stats corpus.db"};
  corpus.add_command({"stats", "Count a corpus's rows, and its dropped functions by reason",
                      "vulnlore corpus stats corpus.db"},
                     declare_stats_options, handle_stats);
  corpus.add_command({"audit", "Report duplicates, conflicts and leakage between splits",
                      "vulnlore corpus audit corpus.db --language java"},
                     declare_audit_options, handle_audit);
  corpus.add_command({"export", "Write a corpus's rows with their source text and provenance",
                      "vulnlore corpus export corpus.db --format jsonl -o rows.jsonl"},
                     declare_export_options, handle_export);
  root.subcommands.push_back(std::move(corpus));
}

}  // namespace vulnlore::registry
