#include "advisory/extract/advisory_extractor.hpp"
#include "app/commands/advisories.hpp"
#include "app/commands/diagnostic_recorder.hpp"
#include "base/error.hpp"
#include "base/files.hpp"

namespace vulnlore::commands {

Result<std::size_t> calibrate_tagger(const AdvisoryInput& input) {
  DiagnosticRecorder recorder;
  if (input.model == "bundled") throw Error("the bundled tagger is read-only: pass --model DIR");
  std::vector<extract::LabeledExtraction> examples;
  const auto counts = for_each_extraction(input, [&](const auto& advisory, const auto& extraction) {
    if (!advisory.affected.empty()) examples.push_back({extraction, advisory.affected});
  });
  write_file(std::filesystem::path(input.model) / extract::calibration_file,
             extract::serialize_calibration(extract::fit_calibration(examples)));
  return recorder.make_result(examples.size(), get_status(counts.unreadable_count));
}

}  // namespace vulnlore::commands
