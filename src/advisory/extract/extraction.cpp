// Binds each statement to the products that it refers to.

#include "advisory/extract/extraction.hpp"

#include <algorithm>
#include <map>

#include "advisory/extract/language.hpp"
#include "advisory/extract/name_rules.hpp"
#include "advisory/extract/statements.hpp"
#include "advisory/extract/subjects.hpp"
#include "base/text.hpp"

namespace vulnlore::extract {
namespace {

/// Limits for input that is not an advisory, on which the quadratic rules would be slow.
constexpr std::size_t max_statement_count = 1000;
constexpr std::size_t max_name_count = 2000;
/// A statement counts as one binding for each product that it refers to.
constexpr std::size_t max_binding_count = 10'000;

/// The words allowed between the names in a product list.
constexpr std::string_view product_type_words =
    "device devices product products application applications app module modules library driver "
    "server client appliance appliances router routers edition editions theme models -";

using Subjects = std::vector<std::size_t>;

class StatementBinder {
 public:
  explicit StatementBinder(const Document& document)
      : document_(document),
        names_(find_names(document)),
        tokens_(tokenize_document(document, names_)) {
    if (names_.size() > max_name_count) {
      skip_reason_ = "only the text up to the 2,000th name was read";
      const auto end = names_[max_name_count].words.begin;
      std::erase_if(tokens_.items, [&](const Token& token) { return token.words.begin >= end; });
      names_.resize(max_name_count);
    }
    subjects_ = gather_subjects(document, names_);
    statements_by_subject_.resize(subjects_.size());
    for (std::size_t i = 0; i < subjects_.size(); ++i) {
      for (const auto word : subjects_[i].first_words) subject_at_word_[word] = i;
    }
  }

  Extraction bind_statements() {
    auto statements = find_statements(tokens_);
    Extraction extraction{.skip_reason = skip_reason_};
    if (statements.size() > max_statement_count) {
      extraction.skip_reason = "only the first 1,000 statements of versions were read";
      statements.resize(max_statement_count);
    }
    if (subjects_.empty()) {
      if (auto claims = combine_statements(statements); !claims.empty())
        extraction.products.push_back({.claims = claims});
      return extraction;
    }
    std::size_t binding_count = 0;
    for (const auto& statement : statements) {
      const auto subjects = resolve_subjects(statement);
      binding_count += subjects.size();
      if (binding_count > max_binding_count) {
        extraction.skip_reason = "only the first 10,000 pairs of a product and a range were read";
        break;
      }
      for (const auto subject : subjects) statements_by_subject_[subject].push_back(statement);
    }
    for (std::size_t i = 0; i < subjects_.size(); ++i) {
      auto claims = combine_statements(statements_by_subject_[i]);
      if (!claims.empty())
        extraction.products.push_back(make_product(subjects_[i], std::move(claims)));
    }
    if (!extraction.products.empty()) return extraction;
    // Without any version, a low-probability name is usually not a product.
    for (const auto subject : find_main_subjects()) {
      const auto& name = subjects_[subject].name;
      if (name.probability > 0.5F && !is_component_name(document_, name.words))
        extraction.products.push_back(make_product(subjects_[subject], find_all_versions_claim()));
    }
    return extraction;
  }

 private:
  [[nodiscard]] Symbol get_symbol(std::size_t index) const { return tokens_.get_symbol(index); }

  [[nodiscard]] std::size_t get_subject_index(std::size_t token) const {
    return subject_at_word_.at(tokens_.items[token].words.begin);
  }

  /// Returns the product at token `index` and the products listed directly before it.
  [[nodiscard]] Subjects collect_product_list(std::size_t index) const {
    Subjects list;
    bool separated = true;
    for (;; --index) {
      const auto found = get_symbol(index);
      if (found == Symbol::product && separated) {
        list.push_back(get_subject_index(index));
        separated = tokens_.starts_line(index);
      } else if (found == Symbol::separator) {
        separated = true;
      } else if (found != Symbol::filler &&
                 !is_one_of(tokens_.get_word(index), product_type_words)) {
        return list;
      }
    }
  }

  /// Returns the product with the highest weight and the products listed with it.
  [[nodiscard]] Subjects find_main_subjects() const {
    const std::size_t main_index =
        std::ranges::max_element(subjects_, {}, &Subject::weight) - subjects_.begin();
    Subjects longest = {main_index};
    for (std::size_t index = tokens_.items.size(); index-- > 0;) {
      if (get_symbol(index) != Symbol::product) continue;
      const auto list = collect_product_list(index);
      if (list.size() > longest.size() && std::ranges::count(list, main_index) == 1) longest = list;
    }
    std::ranges::reverse(longest);
    return longest;
  }

  /// Finds the product after `statement`, as in "versions 1.0 and 2.0 of Gate".
  [[nodiscard]] Subjects find_following_product(const Statement& statement) const {
    auto index = statement.tokens.end;
    const auto is_skipped = [](Symbol s) {
      return s != Symbol::other && s != Symbol::product && s != Symbol::of && s < Symbol::fix &&
             s != Symbol::sentence_end;
    };
    while (is_skipped(get_symbol(index))) ++index;
    if (get_symbol(index++) != Symbol::of) return {};
    while (get_symbol(index) == Symbol::filler) ++index;
    if (get_symbol(index) != Symbol::product) return {};
    return {get_subject_index(index)};
  }

  Subjects resolve_subjects(const Statement& statement) {
    auto found = find_following_product(statement);
    const bool is_fix =
        statement.polarity != Polarity::affected && statement.polarity != Polarity::exception;
    for (auto index = statement.tokens.end - 1;
         found.empty() && get_symbol(index) != Symbol::sentence_end; --index) {
      if (get_symbol(index) == Symbol::product) found = collect_product_list(index);
    }
    if (found.empty() && is_fix) found = find_fixed_subjects(statement);
    if (found.empty() && main_.empty()) main_ = find_main_subjects();
    return found.empty() ? main_ : found;
  }

  /// For a `fix` without a product, returns the products that have statements so far, preferring
  /// those with the same major version.
  [[nodiscard]] Subjects find_fixed_subjects(const Statement& fix) const {
    const auto major = std::string(split_text(fix.claim.fixed.text, '.').front());
    Subjects with_statements;
    Subjects with_same_major;
    for (std::size_t i = 0; i < subjects_.size(); ++i) {
      const auto& stated = statements_by_subject_[i];
      if (!stated.empty()) with_statements.push_back(i);
      const auto has_same_major = [&](const Statement& s) {
        return version::is_on_branch(version::get_upper_bound(s.claim.get_range()).version, major);
      };
      if (std::ranges::any_of(stated, has_same_major)) with_same_major.push_back(i);
    }
    return with_same_major.empty() ? with_statements : with_same_major;
  }

  /// Returns an unbounded claim if the description explicitly says "all versions".
  [[nodiscard]] std::vector<Claim> find_all_versions_claim() const {
    for (std::size_t i = 0; i < document_.words.size(); ++i) {
      if (!is_one_of(document_.get_word(i), "all every") ||
          !is_one_of(document_.get_word(i + 1), "version versions releases"))
        continue;
      const auto next_symbol = match_cue(document_, i + 2).symbol;
      const bool limited = next_symbol >= Symbol::before && next_symbol <= Symbol::except;
      if (limited || document_.get_word(i - 1) == "not" ||
          is_one_of(document_.get_word(i + 2), "that which with without"))
        continue;
      return {{.introduced = {"0", Tag::introduced, document_.get_byte_span({i, i + 2}),
                              /*inferred=*/true, 0.5F, true}}};
    }
    return {};
  }

  [[nodiscard]] ExtractedValue make_name_value(const NameMention& name, bool repeated) const {
    auto words = name.words;
    const bool ends_in_generic = words.end < document_.words.size() &&
                                 is_generic_word(document_.get_word(words.end)) &&
                                 is_upper(document_.get_text({words.end, words.end + 1}).front());
    if (ends_in_generic) ++words.end;
    ExtractedValue value{.kind = name.kind,
                         .bytes = document_.get_byte_span(words),
                         .probability = name.probability,
                         .confirmed = repeated};
    value.text = document_.get_text(words);
    return value;
  }

  /// The vendor is the last one named before `subject`, or else the first in the description.
  [[nodiscard]] ExtractedProduct make_product(const Subject& subject,
                                              std::vector<Claim> claims) const {
    ExtractedProduct product{.name = make_name_value(subject.name, subject.first_words.size() > 1),
                             .claims = std::move(claims)};
    for (const auto& name : names_) {
      if (name.kind != Tag::vendor ||
          (product.vendor && name.words.begin > subject.name.words.begin))
        continue;
      product.vendor = make_name_value(name, name.words.end == subject.name.words.begin);
    }
    return product;
  }

  const Document& document_;
  std::vector<NameMention> names_;
  Tokens tokens_;
  std::vector<Subject> subjects_;
  /// The statements of each element of `subjects_`.
  std::vector<std::vector<Statement>> statements_by_subject_;
  std::map<std::size_t, std::size_t> subject_at_word_;
  Subjects main_;
  std::string_view skip_reason_;
};

}  // namespace

version::Range Claim::get_range() const {
  return {introduced ? introduced.text : branch.text, fixed.text, last_affected.text, exact.text,
          introduced && introduced.is_exclusive};
}

float Claim::get_confidence() const {
  float min_confidence = 1;
  for (const auto* bound : get_bounds()) {
    // The confidence of an inferred lower bound is unrelated to the correctness of the range.
    const bool is_inferred_start =
        bound == &introduced && introduced.inferred && (fixed || last_affected);
    if (*bound && !is_inferred_start) min_confidence = std::min(min_confidence, bound->confidence);
  }
  return product_confidence * min_confidence;
}

Extraction extract_products(const Document& document) {
  if (document.words.empty()) return {.skip_reason = "the description is empty"};
  if (is_non_english(document)) return {.skip_reason = "the description is not in English"};
  return StatementBinder(document).bind_statements();
}

std::vector<record::Affected> convert_to_affected(const Extraction& extraction) {
  std::vector<record::Affected> affected;
  for (const auto& product : extraction.products) {
    auto& entry = affected.emplace_back(product.vendor.text, product.name.text);
    for (const auto& claim : product.claims) entry.ranges.push_back(claim.get_range());
  }
  return affected;
}

}  // namespace vulnlore::extract
