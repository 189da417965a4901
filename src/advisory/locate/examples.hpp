#pragma once

#include <span>
#include <string>
#include <vector>

#include "advisory/locate/signals.hpp"
#include "ml/learners/matrix.hpp"
#include "source/forge/clones.hpp"

namespace vulnlore::locate {

/// An advisory with known fix commits.
struct LabeledAdvisory {
  record::Advisory advisory;
  extract::Extraction extraction;
  forge::RepositoryOrigin origin;
  std::vector<std::string> fix_commits;
};

/// Feature rows for one advisory and one project: the fixes, then the "fix absent" row, then an
/// importance sample of the other changes.
struct LocatorExample {
  std::size_t project = 0;
  /// 0 if the advisory belongs to another project.
  std::size_t fix_count = 0;
  learners::DenseMatrix rows;
  /// The inverse sampling probability of each row.
  std::vector<float> row_weights;
};

TermWeights compute_term_weights(std::span<const LabeledAdvisory> cases);

/// Logs a warning and increments `unreadable_count` for each project that cannot be read.
std::vector<LocatorExample> make_locator_examples(std::span<const LabeledAdvisory> cases,
                                                  const TermWeights& term_weights,
                                                  const forge::CloneDirectory& clones,
                                                  storage::Cache& cache, std::uint64_t seed,
                                                  std::size_t& unreadable_count);

}  // namespace vulnlore::locate
