#include "source/syntax/c_header.hpp"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "base/words.hpp"
#include "source/syntax/c_macros.hpp"
#include "source/syntax/limits.hpp"
#include "source/syntax/parsed_file.hpp"

namespace vulnlore::syntax {
namespace {

class HeaderReader {
 public:
  HeaderReader(const BracketedTokens& tokens, std::size_t first)
      : tokens_(tokens), header_{.first = first}, index_(first) {}

  DeclarationHeader read() {
    while (index_ < tokens_.size() && !is_at_terminator()) {
      if (has_initializer_ || in_trailer_) {
        skip_token();
      } else if (tokens_[index_].is_word()) {
        read_word();
      } else {
        read_symbol();
      }
    }
    header_.terminator = index_;
    // Calls before `struct` are macro invocations, unless `struct` declares a K&R parameter.
    if (key_ && has_text("{")) {
      std::erase_if(declarators_,
                    [&](const Declarator& candidate) { return candidate.first < *key_; });
    }
    if (!declarators_.empty()) header_.declarator = select_declarator();
    if (has_text("{")) classify_brace();
    return std::move(header_);
  }

 private:
  [[nodiscard]] bool has_text(std::string_view text, std::ptrdiff_t lookahead = 0) const {
    return tokens_.has_text(index_ + lookahead, text);
  }

  [[nodiscard]] bool is_at_terminator() const {
    static const WordSet access_specifiers(
        "public protected private signals slots Q_SIGNALS Q_SLOTS");
    if (has_text(":")) return access_specifiers.contains(tokens_[index_ - 1].text);
    return has_text(";") || has_text("}") || (has_text("{") && !is_brace_inside_header());
  }

  /// True if the current `{` opens a member initializer or a requires-expression, not a body.
  [[nodiscard]] bool is_brace_inside_header() const {
    const auto next = tokens_[tokens_.get_next_index(index_)].text;
    const bool initializes = in_trailer_ && (tokens_[index_ - 1].is_word() || has_text(">", -1)) &&
                             (next == "," || next == "{" || next == ".");
    return initializes || index_ == requirements_brace_;
  }

  void skip_token() {
    if (has_text("requires") &&
        (has_text("requires", -1) || has_text("&&", -1) || has_text("||", -1))) {
      requirements_brace_ = has_text("(", 1) ? tokens_.get_next_index(index_ + 1) : index_ + 1;
    }
    if (has_text("=") && !has_text("operator", -1)) has_initializer_ = true;
    index_ = tokens_.get_next_index(index_);
  }

  void read_symbol() {
    if (has_text("(") && read_bracketed_declarator(index_)) return;
    if (has_text(",") && !declarators_.empty()) has_initializer_ = true;
    if (has_text(":") || (has_text("->") && !declarators_.empty())) in_trailer_ = true;
    skip_token();
  }

  void read_word() {
    const auto word = tokens_[index_].text;
    if (is_operand_keyword(word) || is_contract_specifier()) {
      if (word == "requires" && !declarators_.empty()) in_trailer_ = true;
      skip_token();
      if (has_text("(")) skip_token();
    } else if (word == "template" && has_text("<", 1)) {
      header_.is_cpp = true;
      declarators_.clear();
      index_ = tokens_.skip_template_arguments(index_ + 1).value_or(index_ + 1);
    } else if (!key_ && !has_text("(", 1) && is_scope_key(word)) {
      key_ = index_++;
    } else {
      read_name();
    }
  }

  /// True for C++26's `pre(...)` and `post(...)` after a parameter list.
  [[nodiscard]] bool is_contract_specifier() const {
    if ((!has_text("pre") && !has_text("post")) || declarators_.empty()) return false;
    const auto& previous = declarators_.back();
    // In `API(int) post(void)`, `post` is the function's name.
    return !is_macro_name(previous.name) &&
           (has_text(")", -1) || has_text("]", -1) || is_qualifier(tokens_[index_ - 1].text));
  }

  static bool is_scope_key(std::string_view word) {
    return word == "struct" || word == "class" || word == "union" || word == "enum" ||
           word == "namespace";
  }

  /// Reads a name such as `a::b<c>::~d` and its parameter list, if any.
  void read_name() {
    Declarator declarator{.first = has_text("~", -1) ? index_ - 1 : index_};
    if (key_ && !first_after_key_) first_after_key_ = declarator.first;
    while (!has_text("operator") || !read_operator(declarator.name)) {
      declarator.name = std::string(has_text("~", -1) ? "~" : "").append(tokens_[index_].text);
      index_ = tokens_.skip_template_arguments(index_ + 1).value_or(index_ + 1);
      const std::ptrdiff_t next_word = has_text("~", 1) ? 2 : 1;
      if (!has_text("::") || !tokens_[index_ + next_word].is_word()) break;
      if (declarator.qualifier.size() > max_name_bytes) break;
      header_.is_cpp = true;
      declarator.qualifier = qualify_name(declarator.qualifier, declarator.name);
      index_ += next_word;
    }
    if (!has_text("(")) {
      if (key_ && !is_qualifier(declarator.name)) tag_ = std::move(declarator);
      return;
    }
    const bool is_macro = is_macro_name(declarator.name);
    if (read_bracketed_declarator(is_macro ? declarator.first : index_)) return;
    if (is_c_keyword(declarator.name) || declarator.name == "catch") return skip_token();
    declarator.parameters = index_;
    declarator.end = index_ = tokens_.get_next_index(index_);
    declarators_.push_back(std::move(declarator));
  }

  bool read_operator(std::string& name) {
    constexpr std::size_t max_conversion_tokens = 32;
    auto parameters = index_ + (has_text("(", 1) && has_text(")", 2) && has_text("(", 3) ? 3 : 1);
    for (; !tokens_.has_text(parameters, "("); ++parameters) {
      if (parameters > index_ + max_conversion_tokens || tokens_.has_text(parameters, ";") ||
          tokens_.has_text(parameters, "{")) {
        return false;
      }
    }
    for (name.clear(); index_ < parameters; ++index_) {
      if (!name.empty() && tokens_[index_].is_word() && tokens_[index_ - 1].is_word()) name += ' ';
      name += tokens_[index_].text;
    }
    return true;
  }

  /// Reads a declarator whose name is parenthesized: `(*handler(int))(void)`, `(isalpha)(int)` or
  /// `PREFIX(open)(int)`.
  bool read_bracketed_declarator(std::size_t first) {
    const auto after_bracket = tokens_.get_next_index(index_);
    if (after_bracket == index_ + 1 ||
        (!tokens_.has_text(after_bracket, "(") && !tokens_.has_text(after_bracket, "[")))
      return false;
    // `[[` starts an attribute, not an array bound.
    if (tokens_.has_text(after_bracket, "[") && tokens_.has_text(after_bracket + 1, "["))
      return false;
    // In `API(int) (name)(void)` the name is in the next pair of parentheses.
    if (tokens_.has_text(tokens_.get_next_index(after_bracket), "(")) return false;
    auto name = index_ + 1;
    bool is_pointer = false;
    for (;
         name + 2 < after_bracket && !(tokens_[name].is_word() && tokens_.has_text(name + 1, "("));
         ++name) {
      is_pointer |= tokens_.has_text(name, "*") || tokens_.has_text(name, "&");
    }
    if (!tokens_[name].is_word()) return false;
    const bool has_inner_parameters = tokens_.has_text(name + 1, "(");
    index_ = tokens_.get_next_index(after_bracket);
    if (has_inner_parameters || !is_pointer) {
      declarators_.push_back({.name = std::string(tokens_[name].text),
                              .first = first,
                              .parameters = has_inner_parameters ? name + 1 : after_bracket,
                              .end = index_});
    }
    return true;
  }

  /// Selects the last declarator that is not an annotation macro, such as `LOCKS(mutex)`, on the
  /// previous declarator.
  [[nodiscard]] Declarator select_declarator() const {
    auto selected_index = declarators_.size() - 1;
    for (auto last = selected_index; last > 0 && is_macro_name(declarators_[last].name); --last) {
      const auto& previous = declarators_[last - 1];
      if (!has_only_qualifiers(previous.end, declarators_[last].first)) break;
      const bool has_type =
          previous.first > header_.first && !tokens_.has_text(previous.first - 1, ")");
      if (has_type || !is_macro_name(previous.name)) selected_index = last - 1;
    }
    auto declarator = declarators_[selected_index];
    // `name OF((int a))` wraps a prototype for pre-ANSI compilers.
    if (is_macro_name(declarator.name) && tokens_.has_text(declarator.parameters + 1, "(") &&
        declarator.first > header_.first + 1 && tokens_[declarator.first - 1].is_word()) {
      declarator.name = tokens_[--declarator.first].text;
      ++declarator.parameters;
    }
    return declarator;
  }

  [[nodiscard]] bool has_only_qualifiers(std::size_t begin, std::size_t end) const {
    for (auto index = begin; index <= end; index = tokens_.get_next_index(index)) {
      const auto text = tokens_[index].text;
      if (tokens_[index].follows_blank_line) return false;
      if (text != "(" && text != "[" && !is_qualifier(text) &&
          !(tokens_[index].is_word() && is_macro_name(text))) {
        return false;
      }
    }
    return true;
  }

  void classify_brace() {
    if (has_initializer_) return;
    if (!declarators_.empty() && defines_function(header_.declarator)) {
      header_.brace_kind = DeclarationHeader::BraceKind::function;
      header_.first = skip_leading_macros(tokens_, header_.first, header_.declarator.first);
    } else if (key_ ? !tokens_.has_text(*key_, "enum") : opens_unnamed_scope()) {
      header_.brace_kind = DeclarationHeader::BraceKind::scope;
      header_.declarator = tag_.value_or(Declarator{});
      header_.is_cpp |=
          key_ && (tokens_.has_text(*key_, "class") || tokens_.has_text(*key_, "namespace"));
    }
  }

  [[nodiscard]] bool defines_function(const Declarator& declarator) const {
    const bool is_macro = is_macro_name(declarator.name);
    if (key_) {
      // Distinguishes `struct tag *make(void)` from `struct PACKED(4) tag` and `namespace n
      // VISIBLE(x)`.
      const bool follows_tag = first_after_key_ && *first_after_key_ < declarator.first;
      const bool precedes_tag = tag_ && tag_->first > declarator.first;
      return follows_tag &&
             !(is_macro && (precedes_tag || tokens_.has_text(*key_, "namespace") || in_trailer_));
    }
    if (is_macro && declarator.name.contains("NAMESPACE")) return false;
    // Rejects a brace-initialized variable that follows a macro without a semicolon or is named by
    // a macro.
    const auto end = tokens_.get_next_index(index_);
    if (tokens_.has_text(end, ",")) return false;
    const bool is_list = tokens_.has_text(end, ";") && end > index_ + 2 &&
                         !tokens_.has_text(end - 2, ";") && !tokens_.has_text(end - 2, "}");
    const bool follows_name = tokens_[index_ - 1].is_word() && !in_trailer_ &&
                              !has_only_qualifiers(index_ - 1, index_ - 1);
    return !(is_macro && (is_list || (follows_name && tokens_.has_text(end, ";"))));
  }

  /// True for `extern "C" {`, and for a macro that expands to a linkage specification or a
  /// namespace.
  [[nodiscard]] bool opens_unnamed_scope() const {
    if (index_ == header_.first) return false;
    const auto& last = tokens_[index_ - 1];
    return last.category == NodeCategory::string || last.text == "export" ||
           header_.declarator.name.contains("NAMESPACE") ||
           (last.is_word() && is_macro_name(last.text));
  }

  const BracketedTokens& tokens_;
  DeclarationHeader header_;
  std::size_t index_;
  std::vector<Declarator> declarators_;
  /// The token index of `struct`, `class`, `union`, `enum` or `namespace`. `tag_` is the last plain
  /// name after it.
  std::optional<std::size_t> key_;
  std::optional<Declarator> tag_;
  std::optional<std::size_t> first_after_key_;
  /// The expected token index of a requires-expression's `{`.
  std::optional<std::size_t> requirements_brace_;
  bool has_initializer_ = false;
  /// True inside base classes, member initializers, a trailing return type or constraints.
  bool in_trailer_ = false;
};

}  // namespace

DeclarationHeader read_header(const BracketedTokens& tokens, std::size_t first) {
  return HeaderReader(tokens, first).read();
}

}  // namespace vulnlore::syntax
