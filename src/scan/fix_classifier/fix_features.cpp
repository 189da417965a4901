#include "scan/fix_classifier/fix_features.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <ranges>
#include <set>
#include <string>

#include "base/hash.hpp"
#include "base/stemming.hpp"
#include "base/text.hpp"
#include "base/words.hpp"
#include "source/diff/line_delta.hpp"

namespace vulnlore::fix_classifier {
namespace {

constexpr std::size_t max_body_words = 300;
constexpr std::size_t max_diff_lines = 400;
constexpr std::size_t max_line_bytes = 300;

using Stems = std::set<std::string>;

std::uint32_t hash_feature(std::string_view group, std::string_view name) {
  return static_cast<std::uint32_t>(hash_bytes(name, hash_bytes(group)));
}

/// All numbers and hashes share one stem.
std::string make_stem(std::string_view word) {
  constexpr std::size_t max_stem_length = 7;
  if (is_digit(word.front())) return "0";
  return to_lower(remove_inflection(word).substr(0, max_stem_length));
}

/// Scales the values so that the group's norm is bounded, however long the text is.
void add_group(std::string_view group, const Stems& stems, double full_value_count,
               Features& features) {
  const auto value = std::min(1.0, std::sqrt(full_value_count / static_cast<double>(stems.size())));
  for (const auto& stem : stems) features.try_emplace(hash_feature(group, stem), value);
}

/// Adds the stems of the code in `lines`, up to `max_diff_lines` in total, and counts the lines.
void collect_stems(std::span<const std::string_view> lines, Stems& stems, std::size_t& line_count) {
  for (const auto untrimmed : lines) {
    const auto line = trim_whitespace(untrimmed).substr(0, max_line_bytes);
    if (line.empty() || diff::is_comment_or_import(line) || ++line_count > max_diff_lines) continue;
    for_each_word(line, [&](std::string_view word) {
      if (word.size() > 1) stems.insert(make_stem(word));
    });
    for (const auto* symbol :
         {" < ", " > ", "<=", ">=", "==", "!=", "&&", "||", "(!", " - ", "?"}) {
      if (line.contains(symbol)) stems.insert(symbol);
    }
  }
}

}  // namespace

bool has_corrective_verb(const Features& features) {
  return std::ranges::any_of(
      split_text(
          "fix bugfix prevent avoid check validate verify limit reject ensure guard restrict "
          "enforce disallow protect correct",
          ' '),
      [&](std::string_view verb) {
        return features.contains(hash_feature("subject", make_stem(verb)));
      });
}

Features extract_message_features(const history::MessageTerms& terms) {
  // Training omits merges, so these occur mostly in the squashed merges of private advisories.
  static const WordSet merge_words("merge branch pull from fork");
  Features features;
  std::string previous;
  for (const auto& word : terms.subject_words | std::views::take(max_body_words)) {
    if (merge_words.contains(word)) continue;
    auto stem = make_stem(word);
    features[hash_feature("word", stem)] = 1;
    features[hash_feature("subject", stem)] = 0.5F;
    if (!previous.empty())
      features[hash_feature("bigram", previous.append(" ").append(stem))] = 0.5F;
    previous = std::move(stem);
  }
  Stems body;
  for (const auto& word : terms.body_words | std::views::take(max_body_words)) {
    body.insert(make_stem(word));
  }
  add_group("word", body, 10, features);
  return features;
}

void add_diff_features(std::span<const diff::FileDiff> files, Features& features) {
  Stems added;
  Stems removed;
  Stems paths;
  std::size_t added_count = 0;
  std::size_t removed_count = 0;
  for (const auto& file : files) {
    for_each_word(file.path, [&](std::string_view word) { paths.insert(make_stem(word)); });
    for (const auto& hunk : file.hunks) {
      collect_stems(std::span(file.after.lines).subspan(hunk.new_start, hunk.new_count), added,
                    added_count);
      collect_stems(std::span(file.before.lines).subspan(hunk.old_start, hunk.old_count), removed,
                    removed_count);
    }
  }
  std::erase_if(added, [&](const std::string& stem) { return removed.erase(stem) > 0; });
  add_group("added", added, 6, features);
  add_group("removed", removed, 2, features);
  add_group("path", paths, 1, features);
  const auto add_size = [&](std::string_view group, std::size_t size) {
    features[hash_feature(group, std::to_string(std::bit_width(size)))] = 1;
  };
  add_size("added lines", added_count);
  add_size("removed lines", removed_count);
  add_size("growth", (added_count + 1) / (removed_count + 1));
  add_size("files", files.size());
}

}  // namespace vulnlore::fix_classifier
