#pragma once

#include "analysis/resolution/program.hpp"
#include "base/storage/cache.hpp"
#include "source/codebase/codebase.hpp"

namespace vulnlore::resolution {

struct LoadedProgram {
  Program program;
  codebase::Coverage coverage;
};

/// Lowers the files of `codebase` that `cache` has no IR for, and resolves the calls of all.
LoadedProgram load_program(const codebase::Codebase& codebase, storage::Cache& cache);

}  // namespace vulnlore::resolution
