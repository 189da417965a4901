#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "app/study/design.hpp"
#include "app/study/study_kind.hpp"

namespace vulnlore::study {

/// Runs a design's cells and stores their results in a directory, which multiple processes may
/// share.
class StudyRunner {
 public:
  /// Validates every cell without accessing `directory`. `seed` is added to each cell's seed.
  StudyRunner(const StudyDesign& design, const StudyKind& kind, std::filesystem::path directory,
              std::uint64_t seed);

  /// Returns the cells of `experiment` with their currently stored results.
  [[nodiscard]] std::vector<StudyCell> load_cells(const Experiment& experiment) const;

  /// Runs up to `limit` unfinished cells that no other process has locked, and returns their count.
  /// Retries cells that failed in an earlier run.
  std::size_t run_experiment(const Experiment& experiment, std::size_t limit);

  /// Runs up to `limit` cells of `experiments`. Calls `on_progress` after the last experiment, and
  /// between experiments at most so often that the calls take 10% of the run time, because a report
  /// takes time proportional to the size of the design.
  void run_experiments(std::span<const Experiment> experiments, std::size_t limit,
                       const std::function<void()>& on_progress);

  void save_cell(const StudyCell& cell) const;
  [[nodiscard]] std::uint64_t get_data_hash() const { return data_hash_; }

 private:
  [[nodiscard]] std::filesystem::path get_cell_path(const StudyCell& cell) const;
  void load_cell(StudyCell& cell) const;

  const StudyKind& kind_;
  std::filesystem::path directory_;
  std::uint64_t seed_;
  std::uint64_t data_hash_ = 0;
  std::set<std::string> attempted_ids_;
};

}  // namespace vulnlore::study
