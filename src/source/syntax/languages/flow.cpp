// Flow is parsed with the TSX grammar, which accepts most of its annotations.

#include <string_view>
#include <utility>
#include <vector>

#include "base/words.hpp"
#include "source/syntax/c_lexer.hpp"
#include "source/syntax/grammar.hpp"
#include "source/syntax/languages/languages.hpp"
#include "source/syntax/masking.hpp"

namespace vulnlore::syntax {
namespace {

class FlowRewriter {
 public:
  explicit FlowRewriter(std::string& text)
      : text_(text), original_(text), tokens_(tokenize_c(original_)) {
    std::erase_if(tokens_,
                  [](const CToken& token) { return token.category == NodeCategory::comment; });
  }

  void rewrite() {
    for (std::size_t index = 0; index < tokens_.size(); ++index) {
      if (is_type_declaration(index)) {
        index = mask_tokens(index, find_declaration_end(index));
      } else if (get_token(index) == "%" && get_token(index + 1) == "checks") {
        index = mask_tokens(index, index + 2);
      } else if (is_variance_sigil(index)) {
        mask_tokens(index, index + 1);
      } else if (get_token(index) == ":" && is_annotation(index)) {
        index = mask_annotation(index);
      } else {
        track_bracket(index);
      }
    }
  }

 private:
  struct Bracket {
    char symbol;
    /// The number of `?` operators and `case` labels in this bracket without a matching `:` yet.
    int conditional_count = 0;
    bool is_class_body = false;
  };

  [[nodiscard]] std::string_view get_token(std::size_t index) const {
    return index < tokens_.size() ? tokens_[index].text : "";
  }
  [[nodiscard]] bool is_word(std::size_t index) const {
    return index < tokens_.size() && tokens_[index].is_word();
  }
  [[nodiscard]] bool is_arrow(std::size_t index) const {
    return get_token(index) == "=" && get_token(index + 1) == ">";
  }
  [[nodiscard]] std::size_t get_offset(std::size_t index) const {
    return tokens_[index].text.data() - original_.data();
  }

  /// Masks the tokens [begin, end) and returns `end - 1`.
  std::size_t mask_tokens(std::size_t begin, std::size_t end) {
    mask_code(text_, get_offset(begin), get_offset(end - 1) + tokens_[end - 1].text.size());
    return end - 1;
  }

  [[nodiscard]] bool is_type_declaration(std::size_t index) const {
    if (!tokens_[index].starts_line) return false;
    if (get_token(index) == "export") ++index;
    const auto keyword = get_token(index);
    if (!is_word(index + 1) || tokens_[index + 1].starts_line) return false;
    if (keyword == "type") return get_token(index + 2) == "=" || get_token(index + 2) == "<";
    return keyword == "declare" || keyword == "interface" ||
           (keyword == "opaque" && get_token(index + 1) == "type");
  }

  /// Returns 1 if token `index` opens a bracket in a type, -1 if it closes one, otherwise 0.
  [[nodiscard]] int get_depth_change(std::size_t index) const {
    const auto token = get_token(index);
    if (token == "(" || token == "[" || token == "{" || token == "<") return 1;
    return token == ")" || token == "]" || token == "}" || (token == ">" && !is_arrow(index - 1))
               ? -1
               : 0;
  }

  /// True if the token at `index` is an operator that requires a right operand.
  [[nodiscard]] bool is_incomplete(std::size_t index) const {
    static const WordSet operators("= | & : ? . , % typeof");
    return operators.contains(get_token(index)) || is_arrow(index - 1);
  }

  /// True if a line break before `index` ends the statement.
  [[nodiscard]] bool starts_statement(std::size_t index) const {
    static const WordSet continuations("| & = .");
    return tokens_[index].starts_line && !is_incomplete(index - 1) &&
           !continuations.contains(get_token(index));
  }

  [[nodiscard]] std::size_t find_declaration_end(std::size_t index) const {
    for (int depth = 0; ++index < tokens_.size();) {
      if (depth == 0 && starts_statement(index)) break;
      depth += get_depth_change(index);
      if (depth < 0) break;
      if (depth == 0 && get_token(index) == ";") return index + 1;
    }
    return index;
  }

  /// True if token `index` is a variance sigil: `+name: T` in a class body, or `<+T, -U>`.
  [[nodiscard]] bool is_variance_sigil(std::size_t index) const {
    if ((get_token(index) != "+" && get_token(index) != "-") || !is_word(index + 1)) return false;
    const auto previous = get_token(index - 1);
    const auto next = get_token(index + 2);
    return (brackets_.back().is_class_body && (next == ":" || next == "?")) ||
           (in_class_header_ && (previous == "<" || previous == ","));
  }

  void track_bracket(std::size_t index) {
    const auto token = get_token(index);
    const auto next = get_token(index + 1);
    if (token == "class" && (is_word(index + 1) || next == "{")) in_class_header_ = true;
    if (token == "case" && get_token(index - 1) != ".") ++brackets_.back().conditional_count;
    if (token == "?" && next != "." && next != "?" && next != ":" && get_token(index - 1) != "?") {
      ++brackets_.back().conditional_count;
    }
    if (token == ";") brackets_.back().conditional_count = 0;
    if (token == "(" || token == "[" || token == "{") {
      const bool is_class_body = token == "{" && get_token(index - 1) != "<" &&
                                 get_token(index - 1) != "," &&
                                 std::exchange(in_class_header_, false);
      brackets_.push_back({.symbol = token.front(), .is_class_body = is_class_body});
    } else if ((token == ")" || token == "]" || token == "}") && brackets_.size() > 1) {
      brackets_.pop_back();
    }
  }

  /// True if the `:` at `index` starts a type annotation, not a ternary branch, case or value.
  bool is_annotation(std::size_t index) {
    static const WordSet declaration_keywords("const let var");
    auto& bracket = brackets_.back();
    if (bracket.conditional_count > 0) {
      --bracket.conditional_count;
      return false;
    }
    return !in_class_header_ &&
           (bracket.symbol == '(' || bracket.is_class_body || get_token(index - 1) == ")" ||
            declaration_keywords.contains(get_token(index - 2)));
  }

  /// Masks the type after the `:` at `colon`, and returns the index of its last token.
  std::size_t mask_annotation(std::size_t colon) {
    const bool is_return_type = get_token(colon - 1) == ")";
    auto end = colon + 1;
    for (int depth = 0; end < tokens_.size(); ++end) {
      const auto token = get_token(end);
      if (depth == 0 && !is_incomplete(end - 1)) {
        // After a return type, `=>` starts the body unless it follows a function type's parameters.
        const bool is_function_type =
            is_arrow(end) && (!is_return_type || get_token(end - 1) == ")");
        const bool continues =
            is_function_type || is_arrow(end - 1) || token == "|" || token == "&" || token == "%" ||
            token == "." ||
            (!tokens_[end].starts_line &&
             (token == "<" || token == "[" || (token == "(" && get_token(end - 1) == ">")));
        if (!continues) break;
      }
      depth += get_depth_change(end);
      if (depth < 0) break;
    }
    return mask_tokens(get_token(colon - 1) == "?" ? colon - 1 : colon, end);
  }

  std::string& text_;
  std::string original_;
  std::vector<CToken> tokens_;
  std::vector<Bracket> brackets_ = {{'{'}};
  bool in_class_header_ = false;
};

}  // namespace

void rewrite_flow(TSNode root, std::string& text) {
  if (ts_node_has_error(root)) FlowRewriter(text).rewrite();
}

}  // namespace vulnlore::syntax
