#include "advisory/extract/advisory_labels.hpp"

#include <fmt/format.h>

#include "advisory/extract/advisory_extractor.hpp"
#include "advisory/extract/projection.hpp"
#include "advisory/record/reader.hpp"
#include "base/logging.hpp"
#include "base/text.hpp"

namespace vulnlore::extract {

std::vector<tagger::Sentence> read_advisory_labels(const std::filesystem::path& input) {
  std::vector<tagger::Sentence> sentences;
  std::size_t skipped_count = 0;
  record::read_advisories({&input, 1}, [&](const record::Advisory& advisory) {
    const auto description = parse_document(advisory.description);
    const auto labels = project_labels(description, advisory.affected);
    if (!labels || advisory.state != record::State::published) {
      ++skipped_count;
      return;
    }
    auto& sentence = sentences.emplace_back(get_description_words(description));
    for (const auto label : *labels) {
      sentence.tags.emplace_back(label ? tag_names.at(static_cast<std::size_t>(*label)) : "");
    }
  });
  if (sentences.empty()) throw Error(input, "no description names a product that its record lists");
  if (skipped_count > 0) {
    log_info(fmt::format("{}: skipped {} (withdrawn, or the description names no listed product)",
                         input.string(), format_count(skipped_count, "report")));
  }
  return sentences;
}

}  // namespace vulnlore::extract
