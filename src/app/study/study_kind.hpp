#pragma once

// The interface of a study kind. Expansion, seeding, resumption and reporting are common to all
// kinds.

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "app/html/html.hpp"
#include "app/study/design.hpp"
#include "app/study/external_learner.hpp"

namespace vulnlore::study {

/// One row of a cell's results.
struct StudyRecord {
  StudySettings labels;
  /// Maps measure names to values. Undefined measures are omitted.
  std::map<std::string, double> values;
};

struct StudyCell {
  /// A hash of the settings, seed and data, so identical work has the same id in every experiment.
  std::string id;
  /// The cell's settings, including "seed", which the runner has validated.
  StudySettings settings;
  std::uint64_t seed = 0;

  enum class State { waiting, done, failed };
  State state = State::waiting;
  std::vector<StudyRecord> records;
  std::string error;
  double seconds = 0;
};

struct CellDirectories {
  /// The cell's private directory; persists after a kill and is removed when the cell is done.
  std::filesystem::path work;
  /// The cache directory of all cells. Each cell must be able to recreate any entry.
  std::filesystem::path shared;
};

class StudyKind {
 public:
  virtual ~StudyKind() = default;

  /// Throws if a setting is unknown or invalid. Must not access the data.
  virtual void validate_settings(const StudySettings& settings) const = 0;
  /// Throws if the data is missing. Not called in a dry run.
  virtual void require_data() const = 0;
  /// Returns a hash of the input data for the cell ids; any value if the data is missing.
  [[nodiscard]] virtual std::uint64_t compute_data_hash() const = 0;
  /// Returns a hash of the external learner in `settings` for the cell id; 0 if there is none.
  [[nodiscard]] virtual std::uint64_t compute_code_hash(const StudySettings& /*settings*/) const {
    return 0;
  }
  /// Returns true if cells run concurrently, because a single cell cannot use all threads.
  [[nodiscard]] virtual bool runs_cells_in_parallel() const { return false; }
  /// Called serially before cells run in parallel, so that loading shared data can use all threads.
  virtual void load_shared_data(const StudySettings& /*settings*/) const {}
  /// Returns the records of `cell`. An exception becomes the cell's error; other cells continue.
  [[nodiscard]] virtual std::vector<StudyRecord> run_cell(
      const StudyCell& cell, const CellDirectories& directories) const = 0;
  /// Renders the tables and plots of `experiment`. `cells` are its finished cells, at least one.
  [[nodiscard]] virtual html::Html render_experiment(const Experiment& experiment,
                                                     const std::vector<StudyCell>& cells) const = 0;
  /// Renders the summary of all finished cells for the top of the report.
  [[nodiscard]] virtual html::Html render_conclusions(
      const std::vector<StudyCell>& /*cells*/) const {
    return {};
  }
};

/// Creates the study kind that `design.kind` names.
std::unique_ptr<StudyKind> make_study_kind(const StudyDesign& design,
                                           const ExternalLearners& external_learners);

}  // namespace vulnlore::study
