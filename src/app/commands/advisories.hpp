#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "advisory/extract/extraction.hpp"
#include "app/commands/result.hpp"

namespace vulnlore::commands {

struct AdvisoryInput {
  std::vector<std::filesystem::path> files;
  std::string model = "bundled";
  /// The caller's output file. The command throws if it finds this file in an input directory.
  std::filesystem::path output_file;
};

struct AdvisoryCounts {
  std::size_t readable_count = 0;
  std::size_t unreadable_count = 0;
};

using ExtractionHandler = std::function<void(const record::Advisory&, const extract::Extraction&)>;

/// Calls `on_extraction` for each advisory in input order, and warns about unreadable records.
/// Rejected and withdrawn advisories get an empty extraction. Throws if no record is readable.
AdvisoryCounts for_each_extraction(const AdvisoryInput& input,
                                   const ExtractionHandler& on_extraction);

struct ReadOptions {
  AdvisoryInput input;
  double min_confidence = 0;
};

Result<AdvisoryCounts> read_advisories(const ReadOptions& options,
                                       const ExtractionHandler& on_extraction);

struct TaggerSuggestOptions {
  AdvisoryInput input;
  std::size_t count = 32;
};

struct Suggestion {
  record::Advisory advisory;
  extract::Extraction extraction;
  float uncertainty = 0;
};

/// Selects the advisories whose labeling would most improve the tagger (active learning).
Result<std::vector<Suggestion>> suggest_advisories(const TaggerSuggestOptions& options);

/// Saves a calibration in the directory `input.model`. Returns the number of records used.
Result<std::size_t> calibrate_tagger(const AdvisoryInput& input);

}  // namespace vulnlore::commands
