#pragma once

// Imports published data sets, which contain function texts instead of commits to mine.

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>

#include "base/error.hpp"

namespace vulnlore::mining {

struct ImportConfig {
  /// Name of the column preset: "plain", "bigvul" or "primevul".
  std::string preset;
  /// Default for rows without a language or path; empty selects the preset's language.
  std::string language;
  /// Split name for rows whose `split` cell is empty.
  std::string split;
};

/// Adds the functions in `file` to the corpus, skipping stored duplicates. Calls `on_bad_row`
/// for each invalid row and returns the number of valid rows.
std::size_t import_functions(const std::filesystem::path& file, const ImportConfig& config,
                             const std::filesystem::path& corpus_file,
                             const std::function<void(const Error&)>& on_bad_row);

}  // namespace vulnlore::mining
