#include "ml/tagger/mention_augmenter.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/text.hpp"

namespace vulnlore::tagger {
namespace {

std::string join_lowercase(const Words& words) {
  return to_lower(fmt::to_string(fmt::join(words, " ")));
}

std::string infer_names_kind(const std::map<std::string, std::vector<Words>>& mentions,
                             std::span<const Words> names) {
  std::set<std::string> known;
  for (const auto& name : names) known.insert(join_lowercase(name));
  std::pair<std::ptrdiff_t, std::string> best;
  for (const auto& [kind, kind_mentions] : mentions) {
    const auto is_known = [&](const Words& words) { return known.contains(join_lowercase(words)); };
    best = std::max(best, {std::ranges::count_if(kind_mentions, is_known), kind});
  }
  if (best.first == 0) throw Error("no known name is tagged in the data: say which tag names take");
  return best.second;
}

}  // namespace

MentionAugmenter::MentionAugmenter(std::span<const Sentence> sentences,
                                   std::span<const Words> names, std::string names_kind) {
  for (const auto& [words, tags] : sentences) {
    for (const auto& [range, kind] : find_mentions(tags)) {
      mentions_by_kind_[kind].emplace_back(words.begin() + range.begin, words.begin() + range.end);
    }
  }
  if (names.empty()) return;
  if (names_kind.empty()) names_kind = infer_names_kind(mentions_by_kind_, names);
  if (!mentions_by_kind_.contains(names_kind)) {
    throw Error(fmt::format("no word in the data has the names' tag, {}", names_kind));
  }
  mentions_by_kind_ = {{names_kind, {names.begin(), names.end()}}};
}

Sentence MentionAugmenter::augment_sentence(const Sentence& sentence, double probability,
                                            stats::Random& random) const {
  Sentence augmented;
  std::size_t copied_count = 0;
  const auto copy_until = [&](std::size_t end) {
    for (; copied_count < end; ++copied_count) {
      augmented.words.push_back(sentence.words[copied_count]);
      augmented.tags.push_back(sentence.tags[copied_count]);
    }
  };
  for (const auto& [range, kind] : find_mentions(sentence.tags)) {
    const auto replacements = mentions_by_kind_.find(kind);
    if (replacements == mentions_by_kind_.end() || !random.draw_bernoulli(probability)) continue;
    copy_until(range.begin);
    auto tag = sentence.tags[range.begin];
    for (const auto& word : replacements->second[random.draw_index(replacements->second.size())]) {
      augmented.words.push_back(word);
      augmented.tags.push_back(tag);
      if (tag.starts_with("B-")) tag.front() = 'I';
    }
    copied_count = range.end;
  }
  copy_until(sentence.words.size());
  return augmented;
}

}  // namespace vulnlore::tagger
