#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "app/registry/option_set.hpp"

namespace vulnlore::codebase {
struct FileSelection;
}
namespace vulnlore::commands {
struct AdvisoryInput;
struct RepresentationSelection;
struct SourceOptions;
}  // namespace vulnlore::commands

namespace vulnlore::registry {

void add_cache_option(OptionSet& set, bool& no_cache);
void add_corpus_argument(OptionSet& set, std::filesystem::path& corpus);
/// Adds --include, --exclude and --default-excludes.
void add_selection_options(OptionSet& set, codebase::FileSelection& selection);
/// Adds PATH, --rev, the selection options and --list-skipped.
void add_source_options(OptionSet& set, commands::SourceOptions& source);
/// Adds --metrics and --ngrams, and an output that may be Parquet.
void add_export_options(OptionSet& set, commands::RepresentationSelection& representations);
/// Adds FILE and --model.
void add_advisory_input(OptionSet& set, commands::AdvisoryInput& input);

/// Returns the choices of a --language option.
std::vector<std::string> get_language_ids();

}  // namespace vulnlore::registry
