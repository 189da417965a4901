#pragma once

// Detects duplicates, label conflicts and split leakage, which bias a model's training or
// evaluation.

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "base/storage/cache.hpp"
#include "corpus/dataset/examples.hpp"

namespace vulnlore::dataset {

struct AuditFinding {
  /// "kept", "duplicates", "conflicts", "unparsed" or "leakage".
  std::string kind;
  /// Identity or split method under which functions were compared.
  std::string basis;
  std::string description;
  std::size_t count = 0;
  /// Location or name of the first counted item; empty if not applicable.
  std::string example;
};

std::vector<AuditFinding> audit_corpus(storage::Database& corpus, const ExampleFilter& filter,
                                       storage::Cache& cache, std::uint64_t seed);

}  // namespace vulnlore::dataset
