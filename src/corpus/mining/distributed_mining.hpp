#pragma once

// Distributed mining with one task per repository. Workers use the same clone paths as the
// coordinator.

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "base/task_executor.hpp"
#include "corpus/mining/mine.hpp"

namespace vulnlore::mining {

/// Produces the same corpus and warning count as `mine_fixes`.
std::size_t mine_distributed(std::span<const ListedFix> fixes, const MiningConfig& config,
                             const std::filesystem::path& corpus, const TaskExecutor& executor);

/// Runs a serialized `task` on a worker, with temporary files in `directory`.
std::string execute_mining_task(std::string_view task, const std::filesystem::path& directory);

}  // namespace vulnlore::mining
