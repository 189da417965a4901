#include "app/registry/shared_options.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/commands/advisories.hpp"
#include "app/commands/representations.hpp"
#include "app/commands/source_options.hpp"
#include "source/syntax/language.hpp"

namespace vulnlore::registry {

void add_cache_option(OptionSet& set, bool& no_cache) {
  set.add_option("--no-cache", no_cache, "Neither read nor write the cache");
}

void add_corpus_argument(OptionSet& set, std::filesystem::path& corpus) {
  set.add_option("CORPUS", corpus, "A corpus created by mine").require_value();
}

void add_selection_options(OptionSet& set, codebase::FileSelection& selection) {
  set.add_option("--include", selection.include,
                 "Only paths that match this .gitignore pattern; may be repeated")
      .set_placeholder("PATTERN");
  set.add_option("--exclude", selection.exclude, "Exclude paths that match; may be repeated")
      .set_placeholder("PATTERN");
  set.add_option("--default-excludes", selection.use_default_excludes,
                 fmt::format("Exclude test, vendored and generated code (default: {})",
                             selection.use_default_excludes ? "yes" : "no"))
      .allow_negation();
}

void add_source_options(OptionSet& set, commands::SourceOptions& source) {
  set.add_option("PATH", source.path,
                 "A work tree, a bare repository, a directory or a file (default: .)");
  set.add_option("--rev", source.revision, "Read this commit instead of the work tree")
      .set_placeholder("REVISION");
  add_selection_options(set, source.selection);
  set.add_option("--list-skipped", source.list_skipped,
                 "List every excluded, skipped or partly parsed file");
}

void add_export_options(OptionSet& set, commands::RepresentationSelection& representations) {
  set.add_option("--metrics", representations.metrics, "Add 27 size and complexity metrics");
  set.add_option("--ngrams", representations.ngrams, "Add the syntax tree's 1- to 3-grams");
  set.add_output({report::Format::parquet});
}

void add_advisory_input(OptionSet& set, commands::AdvisoryInput& input) {
  set.add_option(
         "FILE", input.files,
         "CVE 5, NVD 2.0, OSV, CSAF, CSV, JSON Lines or text: files, directories, archives or -")
      .require_value()
      .allow_rows();
  set.add_option("--model", input.model, "A tagger trained on advisories").set_placeholder("DIR");
}

std::vector<std::string> get_language_ids() {
  std::vector<std::string> ids;
  for (const auto& language : syntax::get_languages()) {
    if (!std::ranges::contains(ids, language.id)) ids.emplace_back(language.id);
  }
  return ids;
}

}  // namespace vulnlore::registry
