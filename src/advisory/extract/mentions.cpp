#include "advisory/extract/mentions.hpp"

#include "base/text.hpp"

namespace vulnlore::extract {
namespace {

class MentionFinder {
  using enum Symbol;

 public:
  MentionFinder(const Tokens& tokens) : document_(tokens.document), tokens_(tokens) {}

  std::vector<Mention> scan_tokens() {
    for (std::size_t index = 0; index < tokens_.items.size(); ++index) {
      if (get_symbol(index) != version) {
        apply_cue(index);
        continue;
      }
      next_.token_index = index;
      next_.follows_as_of = follows_as_of(index);
      detect_other_name(index);
      apply_interval_bracket(index);
      const bool opened_between = between_;
      index = parse_suffix(index);
      mentions_.push_back(next_);
      next_ = {.polarity = next_.polarity, .covers_branch = lists_branches_, .joined = true};
      closes_between_ = opened_between;
      between_ = false;
    }
    return mentions_;
  }

 private:
  [[nodiscard]] Symbol get_symbol(std::size_t index) const { return tokens_.get_symbol(index); }
  [[nodiscard]] std::string_view get_word(std::size_t index) const {
    return tokens_.get_word(index);
  }
  [[nodiscard]] std::size_t skip_fillers(std::size_t index) const {
    while (get_symbol(index) == filler) ++index;
    return index;
  }

  void apply_cue(std::size_t index) {
    auto& cue = next_.cue;
    switch (get_symbol(index)) {
      case before:
        cue = get_word(index - 1) == "equal" ? Tag::last_affected
                                             : Tag::fixed;  // "equal to or below"
        break;
      case through:
        cue = Tag::last_affected;
        break;
      case to:
        if (cue == Tag::outside && closes_range(index)) cue = Tag::last_affected;
        if (cue == Tag::introduced) cue = Tag::last_affected;  // "from n/a to 2.0"
        break;
      case between:
      case from:
      case after:
        between_ = get_symbol(index) == between;
        next_.is_exclusive = get_symbol(index) == after;
        cue = Tag::introduced;
        break;
      case including:
        next_.is_exclusive = false;
        if (cue == Tag::fixed) cue = Tag::last_affected;
        break;
      case excluding:
      case except:
        if (cue == Tag::outside) next_.polarity = Polarity::exception;
        if (cue == Tag::last_affected) cue = Tag::fixed;
        break;
      case separator:
        apply_separator(index);
        break;
      case product:
        next_.after_product = true;
        break;
      case all:
        lists_branches_ = get_symbol(skip_fillers(index + 1)) == of &&
                          get_symbol(skip_fillers(index + 1) + 1) == version;
        next_.covers_branch = lists_branches_;
        break;
      case filler:
      case of:
        break;
      default:
        next_ = {};
        between_ = closes_between_ = lists_branches_ = false;
    }
  }

  /// Returns the brackets of the interval around token `comma`, or "". "(1.0, 2.0)" and
  /// "[1.0, 2.0]" are treated as lists; "[1.0,2.0]" without a space is an interval.
  [[nodiscard]] std::string get_interval_brackets(std::size_t comma) const {
    if (get_word(comma) != ",") return "";
    const bool has_start = get_symbol(comma - 1) == version;
    const bool has_end = get_symbol(comma + 1) == version;
    const auto brackets = std::string(get_word(comma - (has_start ? 2 : 1)))
                              .append(get_word(comma + (has_end ? 2 : 1)));
    const bool is_compact = document_.is_attached(tokens_.items[comma].words.end);
    const bool is_interval = is_one_of(brackets, "[) (]") || (brackets == "[]" && is_compact) ||
                             (brackets == "()" && has_start != has_end);
    return is_interval ? brackets : "";
  }

  /// Handles interval notation: "[1.0, 2.0)", "(1.0, 2.0]", "(,2.0)", "[1.0,)".
  void apply_interval_bracket(std::size_t index) {
    if (const auto brackets = get_interval_brackets(index + 1); !brackets.empty()) {
      next_.cue = Tag::introduced;
      next_.is_exclusive = brackets.front() == '(';
    }
    if (const auto brackets = get_interval_brackets(index - 1); !brackets.empty()) {
      next_.cue = brackets.back() == ')' ? Tag::fixed : Tag::last_affected;
    }
  }

  [[nodiscard]] bool follows_as_of(std::size_t index) const {
    --index;
    while (get_symbol(index) == filler || get_symbol(index) == product) --index;
    return get_word(index) == "of" && get_word(index - 1) == "as";
  }

  void apply_separator(std::size_t index) {
    if (closes_between_ && get_word(index) == "and") {
      next_.cue = Tag::last_affected;
    } else if (next_.cue == Tag::outside) {
      next_.separated = true;
      next_.starts_clause |= is_one_of(get_word(index), "; but");
    }
  }

  /// Whether the `to` cue at `index` ends a range, rather than a bullet dash or "upgrade to".
  [[nodiscard]] bool closes_range(std::size_t index) const {
    return next_.joined && !next_.separated && !next_.after_product && !tokens_.starts_line(index);
  }

  /// Whether the cue at `index` qualifies a following version.
  [[nodiscard]] bool leads_to_version(std::size_t index) const {
    const bool has_object = tokens_.items[index].words.end - tokens_.items[index].words.begin > 1 ||
                            is_one_of(get_word(index), "before after < >");
    auto next = index + 1;
    while (get_symbol(next) == filler ||
           (has_object && (get_symbol(next) == product || get_symbol(next) == including ||
                           is_one_of(get_word(next), "and or")))) {
      if (is_one_of(get_word(next), "and or") && get_symbol(next + 1) != including) return false;
      if (get_word(next++) == ")") return false;
    }
    return get_symbol(next) == version && !tokens_.starts_line(next);
  }

  /// Parses "and earlier", "or later", "(inclusive)" or "all versions"; returns the last token
  /// index.
  std::size_t parse_suffix(std::size_t version_index) {
    auto index = version_index + 1;
    bool separated = false;
    for (; get_symbol(index) == filler || get_symbol(index) == separator ||
           (separated && get_symbol(index) == all);
         ++index) {
      separated |= get_symbol(index) == separator;
    }
    const auto found = get_symbol(index);
    if (found == all && is_version_keyword(get_word(index + 1))) {
      const auto next_symbol = get_symbol(skip_fillers(index + 1));
      next_.covers_branch = next_symbol != before && next_symbol != through &&
                            next_symbol != from && next_symbol != after && next_symbol != version;
      return version_index;
    }
    next_.and_later = get_word(version_index + 1) == "+";
    if (index >= tokens_.items.size() || leads_to_version(index)) return version_index;
    if (found == before && (separated || is_one_of(get_word(index), "earlier below"))) {
      next_.and_earlier = true;
    } else if ((found == after && get_word(index) != "after") ||
               (separated && is_one_of(get_word(index), "up after"))) {
      next_.and_later = true;
    } else if (found == excluding && next_.cue == Tag::last_affected) {
      next_.cue = Tag::fixed;
    } else if (found == including && next_.cue == Tag::fixed && get_word(index) != "including") {
      next_.cue = Tag::last_affected;
    } else {
      return version_index;
    }
    return index;
  }

  void detect_other_name(std::size_t index) {
    const auto is_skipped = [](Symbol s) {
      return s == filler || s == before || s == through || s == after;
    };
    --index;
    while (is_skipped(get_symbol(index))) --index;
    next_.after_other_name = get_symbol(index) == other && get_symbol(index - 1) != sentence_end &&
                             is_upper(document_.get_text(tokens_.items[index].words).front());
    next_.after_environment = next_.after_other_name &&
                              is_one_of(get_word(index - 1), "on for with using under requires");
  }

  const Document& document_;
  const Tokens& tokens_;
  std::vector<Mention> mentions_;
  Mention next_;
  bool between_ = false;
  bool closes_between_ = false;
  /// True within a list such as "all versions of 5.2 and 5.4".
  bool lists_branches_ = false;
};

}  // namespace

std::vector<Mention> find_mentions(const Tokens& tokens) {
  auto mentions = MentionFinder(tokens).scan_tokens();
  set_polarities(tokens, mentions);
  return mentions;
}

}  // namespace vulnlore::extract
