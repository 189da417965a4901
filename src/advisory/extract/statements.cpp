#include "advisory/extract/statements.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"

namespace vulnlore::extract {
namespace {

using version::compare;
using version::parse_branch;

bool is_upper_bound(Tag kind) { return kind == Tag::fixed || kind == Tag::last_affected; }

/// Turns one list of joined mentions into statements.
class ListParser {
 public:
  ListParser(const Tokens& tokens, std::span<const Mention> list)
      : document_(tokens.document), tokens_(tokens), list_(list) {}

  std::vector<Statement> parse() {
    for (index_ = 0; index_ < list_.size(); ++index_) {
      const auto& mention = list_[index_];
      if (mention.after_product && mention.separated) first_of_product_ = statements_.size();
      const auto role = determine_role(mention);
      if (role == Tag::introduced && mention.is_exclusive &&
          mention.polarity != Polarity::affected && mention.polarity != Polarity::exception) {
        start_statement().last_affected = make_value(Tag::last_affected);
        statements_.back().polarity = Polarity::affected;
      } else if (role == Tag::introduced) {
        remove_branch_heading();
        auto& introduced = start_statement().introduced = make_value(role);
        introduced.is_exclusive = mention.is_exclusive;
      } else if (is_upper_bound(role)) {
        add_upper_bound(role);
      } else {
        add_exact_version();
      }
    }
    for (auto& statement : statements_) apply_polarity(statement);
    std::erase_if(statements_, [](auto& s) { return s.claim.get_range() == version::Range{}; });
    return statements_;
  }

 private:
  [[nodiscard]] const Token& get_token() const { return tokens_.items[list_[index_].token_index]; }

  [[nodiscard]] ExtractedValue make_value(Tag role) const {
    auto bytes = document_.get_byte_span(get_token().words);
    const auto text = document_.get_text(get_token().words);
    const auto digit = text.find_first_of("0123456789");
    if (is_one_of(to_lower(text.substr(0, digit)), "v v. ver ver. version")) {
      bytes.begin += digit;
    } else if (text.starts_with("v.")) {
      bytes.begin += 2;
    }
    const auto& mention = list_[index_];
    return {.text = std::string(document_.text.substr(bytes.begin, bytes.end - bytes.begin)),
            .kind = role,
            .bytes = bytes,
            .probability = get_token().probabilities[role],
            .confirmed = mention.cue != Tag::outside || mention.and_earlier || mention.and_later};
  }

  Claim& start_statement() {
    const auto& mention = list_[index_];
    return statements_
        .emplace_back(Statement{.polarity = mention.polarity,
                                .tokens = {mention.token_index, mention.token_index + 1},
                                .sentence = tokens_.get_sentence_index(mention.token_index),
                                .adjacent_to_verb = mention.adjacent_to_verb})
        .claim;
  }

  /// Returns the previous claim if it refers to the same product, and nullptr otherwise.
  [[nodiscard]] Claim* get_previous_claim() {
    return statements_.size() > first_of_product_ ? &statements_.back().claim : nullptr;
  }

  [[nodiscard]] bool precedes_upper_bound() const {
    if (index_ + 1 == list_.size()) return false;
    const auto& next = list_[index_ + 1];
    return is_upper_bound(next.cue) && !next.separated;
  }

  Tag determine_role(const Mention& mention) {
    if (mention.and_earlier && mention.cue != Tag::fixed) return Tag::last_affected;
    if (mention.cue != Tag::outside) return mention.cue;
    if (mention.and_later) return Tag::introduced;
    if (precedes_upper_bound() || mention.covers_branch || mention.follows_as_of ||
        parse_branch(make_value(Tag::exact).text))
      return Tag::exact;
    const auto& probabilities = get_token().probabilities;
    // Inherit the previous bound's role in "before 1.2, 2.3", but not in "2.0 to 2.3 and 1.9".
    if (const auto* claim = get_previous_claim();
        claim != nullptr && !list_[index_ - 1].and_earlier) {
      const auto& upper = claim->fixed ? claim->fixed : claim->last_affected;
      const bool lists_ends =
          !claim->introduced ||
          (claim->fixed && (is_on_branch_of(claim->introduced) ||
                            probabilities[Tag::exact] < probabilities[Tag::fixed]));
      if (upper && lists_ends && probabilities[Tag::exact] < 0.9F) return upper.kind;
    }
    if (probabilities[Tag::fixed] > probability_threshold) return Tag::fixed;
    if (probabilities[Tag::last_affected] > 0.8F) return Tag::last_affected;
    return Tag::exact;
  }

  [[nodiscard]] bool is_on_branch_of(const ExtractedValue& start) const {
    // A letter prefix names an edition: "EL8.90.1620" is on branch 8.90.
    const auto strip_letter_prefix = [](const std::string& text) {
      return text.substr(text.find_first_of("0123456789"));
    };
    return version::is_on_branch(
        strip_letter_prefix(make_value(Tag::exact).text),
        strip_letter_prefix(parse_branch(start.text).value_or(start.text)));
  }

  /// Removes the leading branch name in "7.1.x from 7.1.3" and "7.1: 7.1.3 to 7.1.5".
  void remove_branch_heading() {
    const auto* claim = get_previous_claim();
    if (claim != nullptr && claim->exact && !list_[index_].separated &&
        is_on_branch_of(claim->exact))
      statements_.pop_back();
  }

  void add_exact_version() {
    remove_branch_heading();
    auto single = make_value(Tag::exact);
    if (!list_[index_].covers_branch) {
      start_statement().exact = single;
      statements_.back().is_start_if_fixed = list_[index_].follows_as_of;
      statements_.back().may_be_start =
          list_[index_].follows_as_of ||
          get_token().probabilities[Tag::introduced] > probability_threshold;
      return;
    }
    single.confirmed = true;
    auto& claim = start_statement();
    claim.introduced = claim.last_affected = single;
    claim.introduced.kind = Tag::introduced;
    claim.last_affected.kind = Tag::last_affected;
    claim.last_affected.text = parse_branch(single.text).value_or(single.text) + ".*";
    claim.last_affected.inferred = true;
  }

  /// Whether `start` and `upper` form a reversed range, such as "5.3.2 through 4.1.0".
  [[nodiscard]] bool is_written_backwards(const ExtractedValue& start,
                                          const ExtractedValue& upper) const {
    const auto& mention = list_[index_];
    const auto dot_count = std::ranges::count(upper.text, '.');
    return mention.cue == Tag::last_affected && !mention.separated && !mention.after_product &&
           !mention.and_earlier && dot_count > 0 &&
           std::ranges::count(start.text, '.') == dot_count && !parse_branch(start.text) &&
           !parse_branch(upper.text) && compare(start.text, upper.text) > 0;
  }

  /// Whether the preceding exact version `single` is the lower bound for `upper`.
  [[nodiscard]] bool is_range_start(const ExtractedValue& single,
                                    const ExtractedValue& upper) const {
    const auto& mention = list_[index_];
    if (!single) return false;
    if (get_token().is_qualifier || (!mention.separated && is_on_branch_of(single))) return true;
    if (compare(parse_branch(single.text).value_or(single.text), upper.text) > 0)
      return is_written_backwards(single, upper);
    if (mention.cue == Tag::outside) return is_on_branch_of(single) && parse_branch(single.text);
    return !mention.separated || is_on_branch_of(single) || parse_branch(single.text) ||
           tokens_.items[list_[index_ - 1].token_index].probabilities[Tag::exact] <
               probability_threshold;
  }

  void add_upper_bound(Tag role) {
    const auto& mention = list_[index_];
    auto upper = make_value(role);
    auto* claim = get_previous_claim();
    if (claim != nullptr && is_range_start(claim->exact, upper)) {
      claim = &convert_exact_to_lower_bound();
    } else if (claim != nullptr && claim->last_affected && role == Tag::fixed &&
               !mention.separated && !mention.after_product && !version::is_commit_id(upper.text)) {
      claim->alternative_end = std::exchange(claim->last_affected, {});  // "through 1.4 before 1.5"
    } else if (claim == nullptr || !claim->introduced || claim->fixed || claim->last_affected ||
               (!get_token().is_qualifier && compare(claim->introduced.text, upper.text) > 0 &&
                !version::is_commit_id(upper.text) && mention.separated)) {
      const bool continues = claim != nullptr && claim->introduced && mention.cue == Tag::outside &&
                             !mention.and_earlier && is_on_branch_of(claim->introduced);
      const auto shared_start = continues ? claim->introduced : ExtractedValue{};
      if (mention.and_earlier) distribute_suffix();
      const bool shared = mention.and_earlier && get_previous_claim() != nullptr &&
                          statements_.back().shares_suffix;
      claim = &start_statement();
      claim->introduced = shared_start;
      statements_.back().shares_suffix = shared;
    }
    if (get_token().is_qualifier && claim->introduced) {
      upper.text = claim->introduced.text + " " + upper.text;
      upper.inferred = true;
    }
    if (mention.and_earlier && mention.cue != Tag::outside) claim->introduced = {};

    if (claim->introduced && is_written_backwards(claim->introduced, upper)) {
      std::swap(claim->introduced.text, upper.text);
      std::swap(claim->introduced.bytes, upper.bytes);
    }
    (role == Tag::fixed ? claim->fixed : claim->last_affected) = upper;
    statements_.back().tokens.end = mention.token_index + 1;
  }

  /// Makes the previous exact version a lower bound: 2.1 in "2.1.x and 2.2.x through 2.2.30".
  Claim& convert_exact_to_lower_bound() {
    const auto is_branch = [&](std::size_t i) {
      return parse_branch(statements_[i].claim.exact.text).has_value();
    };
    for (auto last = statements_.size() - 1;
         last > first_of_product_ && is_branch(last) && is_branch(last - 1) &&
         compare(statements_[last - 1].claim.exact.text, statements_[last].claim.exact.text) < 0;
         --last) {
      statements_.pop_back();
    }
    auto& claim = statements_.back().claim;
    claim.introduced = std::exchange(claim.exact, {});
    claim.introduced.kind = Tag::introduced;
    claim.introduced.probability =
        tokens_.items[statements_.back().tokens.begin].probabilities[Tag::introduced];
    claim.introduced.confirmed = true;
    return claim;
  }

  /// Applies "and earlier" to the preceding exact versions: 28.6 in "28.6, 27.9.5 and earlier".
  void distribute_suffix() {
    for (auto i = statements_.size(); i-- > first_of_product_;) {
      auto& claim = statements_[i].claim;
      const auto& probabilities = tokens_.items[statements_[i].tokens.begin].probabilities;
      if (claim.last_affected && !claim.last_affected.confirmed)
        claim.exact = std::exchange(claim.last_affected, {});
      if (!claim.exact || parse_branch(claim.exact.text)) return;
      claim.last_affected = std::exchange(claim.exact, {});
      claim.last_affected.kind = Tag::last_affected;
      claim.last_affected.probability = probabilities[Tag::last_affected];
      claim.last_affected.confirmed = statements_[i].shares_suffix = true;
    }
  }

  /// A version that is fixed, or unaffected along with all later ones, becomes an upper bound.
  /// The end of an unaffected range becomes a lower bound.
  void apply_polarity(Statement& statement) const {
    auto& claim = statement.claim;
    const bool has_upper = claim.fixed.confirmed || claim.last_affected.confirmed;
    if (statement.polarity == Polarity::affected) {
      if (claim.fixed && !has_upper && !claim.introduced &&
          !statements_.front().claim.fixed.confirmed) {
        statement.polarity = Polarity::fix;
      }
      return;
    }
    if (statement.polarity == Polarity::unaffected && (has_upper || !claim.introduced.confirmed)) {
      auto start = claim.fixed ? claim.fixed : claim.last_affected;
      start.is_exclusive = !claim.fixed;
      claim = claim.introduced || !has_upper ? Claim{} : Claim{.introduced = start};
      claim.introduced.kind = Tag::introduced;
      return;
    }
    if (has_upper || claim.last_affected.inferred) {
      // An explicit upper bound states affected versions, as in "fixed in versions before 2.0".
      if (statement.polarity == Polarity::exception) claim = {};
      statement.polarity = Polarity::affected;
      return;
    }
    const auto bounds = claim.get_bounds();
    auto fix = **std::ranges::find_if(bounds, [](auto* bound) { return bool(*bound); });
    fix.kind = Tag::fixed;
    fix.probability = tokens_.items[statement.tokens.begin].probabilities[Tag::fixed];
    fix.confirmed = true;
    claim = {.fixed = parse_branch(fix.text) ? ExtractedValue{} : fix};
    if (statement.polarity == Polarity::unaffected) statement.polarity = Polarity::advice;
  }

  const Document& document_;
  const Tokens& tokens_;
  std::span<const Mention> list_;
  std::size_t index_ = 0;
  std::vector<Statement> statements_;
  std::size_t first_of_product_ = 0;
};

/// Uses the tagger's probability, unless cues are explicit and no other name precedes `list`.
bool refers_to_product(std::span<const Mention> list, const Tokens& tokens) {
  const auto is_tagged_version = [&](const Mention& m) {
    return tokens.items[m.token_index].probabilities.get_version_probability() >
           probability_threshold;
  };
  const auto has_explicit_cue = [](const Mention& m) {
    return is_upper_bound(m.cue) || m.cue == Tag::introduced || m.and_earlier || m.and_later ||
           m.covers_branch || m.adjacent_to_verb || m.follows_as_of;
  };
  return std::ranges::any_of(list, is_tagged_version) ||
         (!list.front().after_other_name && std::ranges::any_of(list, has_explicit_cue));
}

}  // namespace

std::vector<Statement> find_statements(const Tokens& tokens) {
  const auto mentions = find_mentions(tokens);
  std::vector<Statement> statements;
  std::span<const Mention> fallback_list;
  const auto score_list = [&](std::span<const Mention> list) {
    if (list.empty()) return 0.05F;
    const auto& first = list.front();
    const bool has_context = first.after_product || first.polarity == Polarity::fix;
    return tokens.items[first.token_index].probabilities.get_version_probability() +
           (has_context ? 0.1F : 0);
  };
  for (std::span rest = mentions; !rest.empty();) {
    const auto list = consume_list(rest);
    // In "Gate on Windows before 2.0", 2.0 is a Gate version unless the sentence has another.
    if (list.front().after_environment && !statements.empty() &&
        statements.back().sentence == tokens.get_sentence_index(list.front().token_index))
      continue;
    if (refers_to_product(list, tokens)) {
      std::ranges::move(ListParser(tokens, list).parse(), std::back_inserter(statements));
    } else if (score_list(list) > score_list(fallback_list)) {
      fallback_list = list;
    }
  }
  return statements.empty() ? ListParser(tokens, fallback_list).parse() : statements;
}

}  // namespace vulnlore::extract
