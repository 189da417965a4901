#include "advisory/extract/cues.hpp"

#include <algorithm>
#include <string>
#include <unordered_map>

#include "base/text.hpp"

namespace vulnlore::extract {
namespace {

/// Phrases are separated by "|", and the words of a phrase by spaces.
constexpr std::pair<Symbol, std::string_view> vocabulary[] = {
    {Symbol::before,
     "before|prior to|prior|earlier than|earlier|older than|older|lower than|lower|less than|less|"
     "below|under|previous to|previous|preceding|predating|pre|until|till|up until|up till|<|＜"},
    {Symbol::through,
     "through|thru|throughout|through to|up to|upto|up through|< =|= <|≤|⩽|at most|on or before|"
     "at or before|at or below|at or prior to|in or before|on and before|at and below|"
     "equal to or|no later than|not later than|no newer than|as late as|"
     "last affected|last affected version is|latest affected version is"},
    {Symbol::to, "to|-|–|—|~|- >|→|. .|. . ."},
    {Symbol::from,
     "from|since|starting|starting in|starting with|starting at|starting from|beginning|"
     "beginning in|beginning with|beginning at|beginning from|introduced|introduced in|"
     "introduced with|introduced to|on or after|at or after|at or above|as early as|back "
     "to|> =|= >|≥|"
     "earliest affected|earliest affected version is|earliest affected release is|first affected|"
     "first affected version is|first affected release is|oldest affected version is|"
     "earliest vulnerable version is|first vulnerable version is"},
    {Symbol::after,
     "after|later|later than|newer|newer than|higher|higher than|greater|greater than|above|"
     "onward|onwards|subsequent|beyond|>"},
    {Symbol::between, "between"},
    {Symbol::including,
     "including|included|inclusive|inclusively|incl|equal to|equal than|equal|equals|include"},
    {Symbol::excluding,
     "not including|but not including|not included|not inclusive|excluding|excluded|exclusive"},
    {Symbol::except, "except|except for|other than|apart from|with the exception of|but not"},
    {Symbol::all, "all|any|every|each"},
    {Symbol::of, "of"},
    {Symbol::separator, ",|;|and|or|&|/|as well as|but|、|，|*|•"},
    {Symbol::filler,
     "the|a|an|:|=|(|)|[|]|`|'|\"|’|“|”|.|_|®|™|n / a|unspecified|series|branch|branches|line|both|"
     "also|only|its|their|possibly|likely|probably|potentially|maybe|at|software|package|"
     "plugin|tag|git|released|stable|lts|number|numbers|range|supported|unsupported|dated"},
    {Symbol::fix,
     "fix|fixes|fixed|patch|patches|patched|addressed|addresses|resolved|resolves|remediated|"
     "remediates|corrected|corrects|mitigated|solved|solves|remedied|repaired|backported|"
     "rectified|eliminates|closes"},
    {Symbol::upgrade,
     "upgrade|upgrades|upgrading|upgraded|update|updating|updated|migrate|install|move"},
    {Symbol::affected,
     "affect|affects|affected|affecting|impacts|impacted|vulnerable|susceptible|exists|present|"
     "allows|allow|suffers|discovered|running|using"},
    {Symbol::unaffected,
     "unaffected|not affected|not affect|not impacted|not impact|not vulnerable|not susceptible|"
     "no longer affected|no longer vulnerable|not be affected|not present|not exist|not apply|"
     "t affect|t affected|t vulnerable|immune|downgrade|downgrading|are safe|is safe|not known to "
     "be affected"},
    {Symbol::negation,
     "no|not|never|incomplete|incompletely|insufficient|partial|partially|without"},
};

/// The table also maps each phrase prefix to `other`, so that matching can stop early.
const std::unordered_map<std::string, Symbol>& get_phrase_table() {
  static const auto table = [] {
    std::unordered_map<std::string, Symbol> known;
    for (const auto& [symbol, list] : vocabulary) {
      for (const auto phrase : split_text(list, '|')) {
        known[std::string(phrase)] = symbol;
        for (std::size_t offset = 0; offset < phrase.size(); ++offset) {
          if (phrase[offset] == ' ')
            known.try_emplace(std::string(phrase.substr(0, offset)), Symbol::other);
        }
      }
    }
    return known;
  }();
  return table;
}

}  // namespace

Cue match_cue(const Document& document, std::size_t word_index) {
  Cue cue{is_version_keyword(document.get_word(word_index)) ? Symbol::filler : Symbol::other};
  std::string phrase(document.get_word(word_index));
  for (std::size_t word_count = 1;; ++word_count) {
    const auto found = get_phrase_table().find(phrase);
    if (found == get_phrase_table().end()) return cue;
    if (found->second != Symbol::other) cue = {found->second, word_count};
    phrase.append(" ").append(document.get_word(word_index + word_count));
  }
}

bool is_version_keyword(std::string_view lower) {
  return is_one_of(
      lower,
      "version versions ver vers v release releases build builds revision rev firmware commit");
}

std::size_t count_qualifier_words(const Document& document, std::size_t word_index) {
  const auto first = document.get_word(word_index);
  const auto stem = first.substr(0, first.find_first_of("0123456789"));
  constexpr std::string_view labels = "update patch hotfix build mr sp hf cu fp rc beta alpha";
  if (stem != first) return is_one_of(stem, labels) || is_one_of(stem, "p u r q") ? 1 : 0;
  const bool two_words =
      is_one_of(first, "fix service feature patch maintenance cumulative hot") &&
      is_one_of(document.get_word(word_index + 1), "pack level release update fix");
  const std::size_t label_word_count = two_words ? 2 : 1;
  const auto number = document.get_word(word_index + label_word_count);
  const bool numbered =
      !number.empty() && is_digit(number.front()) && std::ranges::count(number, '.') < 2;
  return numbered && (two_words || is_one_of(first, labels)) ? label_word_count + 1 : 0;
}

}  // namespace vulnlore::extract
