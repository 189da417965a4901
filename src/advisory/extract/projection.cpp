#include "advisory/extract/projection.hpp"

#include <algorithm>

#include "advisory/extract/mentions.hpp"
#include "base/text.hpp"

namespace vulnlore::extract {
namespace {

constexpr std::size_t max_match_words = 40;

class LabelProjector {
 public:
  explicit LabelProjector(const Document& document)
      : document_(document), labels_(document.words.size(), Tag::outside) {
    for (std::size_t i = 0; i < document.words.size(); ++i)
      keys_.push_back(make_word_key(document, i));
  }

  std::optional<Labels> project(std::span<const record::Affected> affected) {
    // Longer names first, so that "Vault" does not take the start of "Vault Enterprise".
    std::vector<record::Affected> products(affected.begin(), affected.end());
    std::ranges::stable_sort(products, std::greater(),
                             [](auto& p) { return make_name_key(p.product).size(); });
    bool named = false;
    for (const auto& product : products) named |= label_product(product);
    if (!named) return std::nullopt;
    for (const auto& product : products) label_vendor(product.vendor);
    for (const auto& product : products) {
      for (const auto& range : product.ranges) {
        label_bound(range.exact, Tag::exact);
        label_bound(range.fixed, Tag::fixed);
        label_bound(range.last_affected, Tag::last_affected);
        if (range.introduced != "0") label_bound(range.introduced, Tag::introduced);
      }
    }
    apply_cue_roles();
    if (has_unmatched_bound_) mask_other_versions();
    return labels_;
  }

 private:
  [[nodiscard]] bool is_unlabeled(std::size_t word_index) const {
    return word_index < labels_.size() && labels_[word_index] == Tag::outside;
  }

  void label_span(Span span, std::optional<Tag> kind) {
    for (auto i = span.begin; i < span.end; ++i) labels_[i] = kind;
  }

  /// Finds the unlabeled word spans that match `key`, ignoring whitespace and punctuation.
  [[nodiscard]] std::vector<Span> find_key_matches(const std::string& key) const {
    std::vector<Span> found;
    for (std::size_t begin = 0; begin < keys_.size() && !key.empty(); ++begin) {
      if (keys_[begin].empty()) continue;
      std::string_view rest = key;
      auto end = begin;
      while (!rest.empty() && is_unlabeled(end) && rest.starts_with(keys_[end]) &&
             end < begin + max_match_words) {
        rest.remove_prefix(keys_[end++].size());
      }
      if (!rest.empty()) continue;
      const auto text = document_.get_text({begin, end});
      if (std::ranges::count(text, '(') > std::ranges::count(text, ')') &&
          document_.get_word(end) == ")")
        ++end;
      found.push_back({begin, end});
      begin = end - 1;
    }
    return found;
  }

  /// Labels the matches of `key`. A match that is a common word or path component gets nullopt.
  bool label_name(const std::string& key, Tag kind) {
    const auto spans = find_key_matches(key);
    const auto is_capitalized = [&](Span span) {
      return std::ranges::any_of(document_.get_text(span), is_upper);
    };
    const bool has_capitals = std::ranges::any_of(spans, is_capitalized);
    for (const auto span : spans) {
      const bool in_path = kind == Tag::product ? document_.get_word(span.end) == "/"
                                                : document_.get_word(span.begin - 1) == "/";
      const bool is_ambiguous =
          (has_capitals && !is_capitalized(span)) || (in_path && spans.size() > 1);
      label_span(span, is_ambiguous ? std::nullopt : std::optional(kind));
    }
    return !spans.empty();
  }

  static std::string make_first_word_key(std::string_view name) {
    return make_name_key(name.substr(0, name.find_first_of(" _")));
  }

  /// A vendor prefix of the name is labeled as the vendor, however the record splits the two.
  bool label_product(const record::Affected& product) {
    const auto key = make_name_key(product.product);
    for (const auto& vendor_key :
         {make_name_key(product.vendor), make_first_word_key(product.vendor)}) {
      if (vendor_key.empty() || key.size() < vendor_key.size() + 2 || !key.starts_with(vendor_key))
        continue;
      const auto unprefixed_key = key.substr(vendor_key.size());
      const auto full_matches = find_key_matches(key);
      bool divided = false;
      for (const auto span : find_key_matches(unprefixed_key)) {
        const auto full_match = std::ranges::find(full_matches, span.end, &Span::end);
        if (full_match == full_matches.end() && !full_matches.empty()) continue;
        divided = true;
        if (full_match == full_matches.end()) break;
        auto vendor_end = span.begin;
        while (document_.words[vendor_end - 1].is_punctuation) --vendor_end;
        label_span({full_match->begin, vendor_end}, Tag::vendor);
      }
      if (divided) return label_name(unprefixed_key, Tag::product);
    }
    return label_name(key, Tag::product) ||
           label_name(make_name_key(product.product.substr(0, product.product.find('('))),
                      Tag::product);
  }

  /// Labels the longest prefix of `vendor` that occurs: "Acme" for "Acme Systems, Inc.".
  void label_vendor(std::string_view vendor) {
    while (!label_name(make_name_key(vendor), Tag::vendor)) {
      const auto last = vendor.find_last_of(" _");
      if (last == std::string_view::npos) return;
      vendor = vendor.substr(0, last);
    }
  }

  void label_bound(const std::string& bound, Tag role) {
    const auto word_count = parse_document(bound).words.size();
    const auto expected = version::parse_branch(bound).value_or(bound);
    const auto previous_labels = labels_;
    for (std::size_t begin = 0; begin < labels_.size() && word_count > 0; ++begin) {
      if (document_.words[begin].is_punctuation ||
          is_one_of(document_.get_word(begin), "v ver version"))
        continue;
      for (auto end = begin + 1; end <= begin + word_count + 1 && is_unlabeled(end - 1); ++end) {
        const std::string text(document_.get_text({begin, end}));
        if (!has_digit(text) ||
            version::compare(version::parse_branch(text).value_or(text), expected) != 0)
          continue;
        // A lone "1" is rarely version 1.0.
        if (text.size() > 2 || text == bound || is_version_keyword(document_.get_word(begin - 1)))
          label_span({begin, end}, role);
        break;
      }
    }
    has_unmatched_bound_ |= word_count > 0 && labels_ == previous_labels;
  }

  /// Clears the labels of other numbers, since an unmatched bound may be formatted differently.
  void mask_other_versions() {
    for (std::size_t i = 0; i < labels_.size(); ++i) {
      if (is_unlabeled(i) && has_digit(document_.get_word(i))) labels_[i].reset();
    }
  }

  void apply_cue_roles() {
    auto gold_document = document_;
    set_gold_probabilities(gold_document, labels_);
    const auto tokens = tokenize_document(gold_document, find_names(gold_document));
    for (const auto& mention : find_mentions(tokens)) {
      const auto words = tokens.items[mention.token_index].words;
      const auto recorded = labels_[words.begin];
      auto cue_role = mention.cue;
      if (mention.and_earlier && cue_role == Tag::outside) cue_role = Tag::last_affected;
      if (recorded == Tag::outside || cue_role == Tag::outside ||
          mention.polarity != Polarity::affected)
        continue;
      for (auto i = words.begin; i < words.end; ++i) {
        if (labels_[i] == recorded) labels_[i] = cue_role;
      }
    }
  }

  const Document& document_;
  std::vector<std::string> keys_;
  Labels labels_;
  bool has_unmatched_bound_ = false;
};

}  // namespace

std::optional<Labels> project_labels(const Document& document,
                                     std::span<const record::Affected> affected) {
  return LabelProjector(document).project(affected);
}

void set_gold_probabilities(Document& document, const Labels& labels) {
  for (std::size_t i = 0; i < labels.size(); ++i) {
    document.words[i].probabilities = {{}};
    document.words[i].probabilities[labels[i].value_or(Tag::outside)] = 1;
  }
}

}  // namespace vulnlore::extract
