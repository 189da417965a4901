// Determines whether a clause states that its versions are affected, fixed or unaffected.

#include <algorithm>
#include <optional>

#include "advisory/extract/mentions.hpp"

namespace vulnlore::extract {
namespace {

struct VerbPolarity {
  Polarity polarity = Polarity::affected;
  /// The verb is adjacent to the versions.
  bool is_adjacent = false;
};

enum Direction { backward = -1, forward = 1 };

/// Whether `lower` is an auxiliary that does not count toward the verb-to-version distance.
bool is_linking_word(std::string_view lower) {
  return is_one_of(lower,
                   "is are was were be been has have in with by will available shipped ships "
                   "landed expected planned");
}

/// Whether the subject of the verb at `index` is a fix: "the patch is present in 2.0".
bool has_fix_subject(const Tokens& tokens, std::size_t index) {
  using enum Symbol;
  --index;
  while (is_linking_word(tokens.get_word(index)) || tokens.get_symbol(index) == filler) --index;
  return is_one_of(tokens.get_word(index), "fix fixes patch patches") &&
         tokens.get_symbol(index - 1) != negation;
}

/// Whether token `index` starts a description of fixed behavior: "now escapes", "no longer logs".
bool describes_new_behavior(const Tokens& tokens, std::size_t index) {
  using enum Symbol;
  if (tokens.get_word(index) == "now") return tokens.get_symbol(index + 1) == other;
  return tokens.get_symbol(index) == negation && tokens.get_word(index + 1) == "longer" &&
         !is_one_of(tokens.get_word(index + 2), "supported maintained receives receive");
}

std::optional<VerbPolarity> classify_verb(const Tokens& tokens, std::size_t index,
                                          Direction direction, std::size_t distance) {
  using enum Symbol;
  const bool is_negated =
      tokens.get_symbol(index - 1) == negation || tokens.get_symbol(index - 2) == negation;
  const bool is_noun = is_one_of(tokens.get_word(index), "patch fix") && direction == backward;
  const bool near = distance <= (direction == backward ? 1 : 2);
  if (direction == forward && distance == 0 && !is_linking_word(tokens.get_word(index - 1)) &&
      describes_new_behavior(tokens, index)) {
    return VerbPolarity{Polarity::fix, true};
  }
  switch (tokens.get_symbol(index)) {
    case affected:
      if (is_one_of(tokens.get_word(index), "present exists") && has_fix_subject(tokens, index))
        return VerbPolarity{Polarity::fix, near};
      return VerbPolarity{Polarity::affected,
                          near && !is_one_of(tokens.get_word(index), "running using allows allow")};
    case unaffected:
      return VerbPolarity{Polarity::unaffected, near};
    case fix:
      // In "1.0, which was fixed in 1.1", the verb refers to 1.1, not to 1.0.
      if (direction == forward && is_one_of(tokens.get_word(index + 1), "in with by"))
        return VerbPolarity{};
      if (is_negated) return VerbPolarity{};
      return VerbPolarity{Polarity::fix, near && (!is_noun || distance == 0)};
    default:
      return std::nullopt;
  }
}

/// Returns the polarity of the clause's nearest verb, searching from `index` in `direction`.
std::optional<VerbPolarity> find_nearest_verb(const Tokens& tokens, std::size_t index,
                                              Direction direction) {
  using enum Symbol;
  const std::size_t max_distance = direction == backward ? 10 : 6;
  std::optional<std::size_t> distance_to_to;
  std::size_t distance = 0;
  for (index += direction; distance <= max_distance; index += direction) {
    const auto symbol = tokens.get_symbol(index);
    if (symbol == sentence_end || symbol == version ||
        (direction == forward && tokens.get_word(index) == ";"))
      break;
    if (const auto verb = classify_verb(tokens, index, direction, distance)) return verb;
    if (symbol == to && !distance_to_to) distance_to_to = distance;
    if (symbol == upgrade && direction == backward && (distance_to_to || distance == 0)) {
      return VerbPolarity{Polarity::advice, distance_to_to == 0};
    }
    if (symbol == other && !is_linking_word(tokens.get_word(index))) ++distance;
  }
  return std::nullopt;
}

void assign_polarity(const Tokens& tokens, std::span<Mention> list, VerbPolarity verb) {
  // "Patch" and "update" are also the names of files and features.
  const auto& probabilities = tokens.items[list.front().token_index].probabilities;
  const bool contradicts_tagger =
      probabilities.get_version_probability() - probabilities[Tag::fixed] > 0.8F;
  if (contradicts_tagger && !verb.is_adjacent && verb.polarity != Polarity::unaffected) verb = {};
  for (auto& mention : list) {
    if (mention.polarity != Polarity::exception) mention.polarity = verb.polarity;
    mention.adjacent_to_verb = verb.is_adjacent;
  }
}

}  // namespace

void set_polarities(const Tokens& tokens, std::span<Mention> mentions) {
  VerbPolarity inherited;
  std::size_t sentence = 0;
  while (!mentions.empty()) {
    auto list = consume_list(mentions);
    if (std::exchange(sentence, tokens.get_sentence_index(list.front().token_index)) !=
        tokens.get_sentence_index(list.front().token_index))
      inherited = {};
    const auto leading = find_nearest_verb(tokens, list.front().token_index, backward);
    const auto trailing = find_nearest_verb(tokens, list.back().token_index, forward);
    const bool uses_trailing =
        trailing && (!leading || (!leading->is_adjacent && trailing->is_adjacent));
    const auto verb =
        uses_trailing ? *trailing : leading.value_or(VerbPolarity{inherited.polarity});
    assign_polarity(tokens, list, verb);
    inherited = verb;
    if (uses_trailing || !trailing || !trailing->is_adjacent ||
        trailing->polarity == Polarity::affected)
      continue;
    // "affects 1.0 and 1.1; 2.0 is not affected" has a verb at each end.
    auto clause = list.size() - 1;
    while (clause > 0 && !list[clause].starts_clause) --clause;
    if (clause == 0 && list.back().separated) clause = list.size() - 1;
    if (clause == 0) continue;
    assign_polarity(tokens, list.subspan(clause), *trailing);
    list[clause].joined = false;
  }
}

}  // namespace vulnlore::extract
