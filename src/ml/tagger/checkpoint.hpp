#pragma once

// The state of an unfinished training run, stored as tensor groups in one file so that it is
// replaced atomically.

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "ml/transformer/tensor.hpp"

namespace vulnlore::tagger {

struct Checkpoint {
  std::map<std::string, transformer::TensorMap> groups;
  std::map<std::string, std::vector<float>> numbers;
};

/// `save_checkpoint` does nothing if `file` is an empty path. `load_checkpoint` returns an empty
/// checkpoint if `file` does not exist.
void save_checkpoint(const std::filesystem::path& file, const Checkpoint& checkpoint);
Checkpoint load_checkpoint(const std::filesystem::path& file);

}  // namespace vulnlore::tagger
