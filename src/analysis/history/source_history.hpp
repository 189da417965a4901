#pragma once

#include "source/git/history.hpp"

namespace vulnlore::history {

/// Returns the cached history of the files in supported languages.
git::HistoryWalker open_source_history(const git::Repository& repository, storage::Cache& cache);

}  // namespace vulnlore::history
