#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "app/commands/diagnostic_recorder.hpp"
#include "app/commands/tagger.hpp"
#include "base/unicode.hpp"
#include "ml/tagger/configured_tagger.hpp"

namespace vulnlore::commands {
namespace {

using tagger::Tagging;
using tagger::TextRecord;

std::vector<TaggedSpan> find_spans(const TextRecord& entry, const Tagging& tagging,
                                   std::span<const std::string> tag_set) {
  std::size_t byte_offset = 0;
  std::size_t character_offset = 0;
  const auto to_character_offset = [&](std::size_t offset) {
    for (; byte_offset < offset; ++character_offset)
      byte_offset += decode_character(entry.text, byte_offset).size;
    return character_offset;
  };
  std::vector<TaggedSpan> spans;
  for (const auto& [words, kind] : tagger::find_mentions(tagging.tags)) {
    double confidence = 1;
    for (auto word = words.begin; word < words.end; ++word) {
      const auto tag = std::ranges::find(tag_set, tagging.tags[word]) - tag_set.begin();
      confidence = std::min<double>(confidence, tagging.get_word_probabilities(word)[tag]);
    }
    const auto begin = entry.words[words.begin].begin;
    const auto end = entry.words[words.end - 1].end;
    spans.push_back({to_character_offset(begin), to_character_offset(end), kind,
                     entry.text.substr(begin, end - begin), confidence});
  }
  return spans;
}

}  // namespace

Result<std::size_t> tag_records(const TaggerTagOptions& options,
                                const std::function<void(const TaggedRecord&)>& on_record) {
  DiagnosticRecorder recorder;
  const tagger::ConfiguredTagger tagger(options.tagger);
  std::size_t record_count = 0;
  for (const auto& file : options.files) {
    auto entries = tagger::read_text_records(file, options.layout, tagger.get_tag_set());
    tagger.tag_in_batches(
        entries.size(),
        [&](std::size_t index) {
          return tagger::extract_words(entries[index].text, entries[index].words);
        },
        [&](std::size_t index, const Tagging& tagging) {
          auto& entry = entries[index];
          if (entry.id.empty()) {
            entry.id =
                (options.files.size() > 1 ? file.string() + ':' : "") + std::to_string(entry.line);
          }
          on_record({entry, tagging, find_spans(entry, tagging, tagger.get_tag_set())});
          ++record_count;
        });
  }
  return recorder.make_result(record_count);
}

}  // namespace vulnlore::commands
