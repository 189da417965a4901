#include <algorithm>

#include "app/commands/advisories.hpp"
#include "app/commands/diagnostic_recorder.hpp"

namespace vulnlore::commands {

Result<AdvisoryCounts> read_advisories(const ReadOptions& options,
                                       const ExtractionHandler& on_extraction) {
  DiagnosticRecorder recorder;
  const auto counts =
      for_each_extraction(options.input, [&](const auto& advisory, extract::Extraction extraction) {
        std::erase_if(extraction.products, [&](auto& product) {
          return product.name.confidence < options.min_confidence;
        });
        for (auto& product : extraction.products) {
          // Drop all ranges: a partial list would imply that the omitted versions are unaffected.
          const auto is_below_threshold = [&](auto& claim) {
            return claim.get_confidence() < options.min_confidence;
          };
          if (std::ranges::any_of(product.claims, is_below_threshold)) product.claims.clear();
        }
        on_extraction(advisory, extraction);
      });
  return recorder.make_result(counts, get_status(counts.unreadable_count));
}

}  // namespace vulnlore::commands
