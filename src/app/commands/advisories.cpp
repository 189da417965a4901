#include "app/commands/advisories.hpp"

#include "advisory/extract/advisory_extractor.hpp"
#include "advisory/record/reader.hpp"
#include "base/atomic_output.hpp"
#include "base/logging.hpp"

namespace vulnlore::commands {

AdvisoryCounts for_each_extraction(const AdvisoryInput& input,
                                   const ExtractionHandler& on_extraction) {
  constexpr std::size_t max_batch_size = 256;
  constexpr std::size_t max_batch_bytes = 128 << 10;
  const extract::AdvisoryExtractor extractor(input.model);
  if (!extractor.is_calibrated())
    log_info("this tagger's confidences are not calibrated: see `tagger calibrate`");
  Progress progress("reading advisories");
  std::vector<record::Advisory> batch;
  std::size_t batch_bytes = 0;
  std::size_t readable_count = 0;
  std::size_t unreadable_count = 0;

  const auto flush_batch = [&] {
    std::vector<std::string_view> texts;
    texts.reserve(batch.size());
    for (const auto& advisory : batch) {
      texts.push_back(advisory.state == record::State::published ? advisory.description
                                                                 : std::string_view());
    }
    auto extractions = extractor.extract_all(texts);
    for (std::size_t i = 0; i < batch.size(); ++i) {
      if (batch[i].state != record::State::published)
        extractions[i].skip_reason = record::get_name(batch[i].state);
      if (!extractions[i].skip_reason.empty() && !extractions[i].products.empty())
        log_warning(record::format_location(batch[i]) + ": " +
                    std::string(extractions[i].skip_reason));
      on_extraction(batch[i], extractions[i]);
    }
    progress.advance(batch.size());
    batch.clear();
    batch_bytes = 0;
  };
  const auto add_advisory = [&](record::Advisory advisory) {
    check_output_is_not_input(advisory.file, input.output_file);
    ++readable_count;
    batch_bytes += advisory.description.size();
    batch.push_back(std::move(advisory));
    if (batch.size() == max_batch_size || batch_bytes >= max_batch_bytes) flush_batch();
  };
  record::read_advisories(input.files, add_advisory, [&](const Error& error) {
    ++unreadable_count;
    log_warning(error.what());
  });
  flush_batch();
  if (readable_count == 0)
    throw Error(unreadable_count > 0 ? "no advisory could be read"
                                     : "the input contains no advisory");
  return {readable_count, unreadable_count};
}

}  // namespace vulnlore::commands
