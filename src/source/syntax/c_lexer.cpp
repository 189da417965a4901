#include "source/syntax/c_lexer.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/words.hpp"

namespace vulnlore::syntax {
namespace {

constexpr bool is_word_byte(char c) {
  return is_letter(c) || is_digit(c) || c == '_' || c == '$' || static_cast<unsigned char>(c) > 127;
}

class Lexer {
 public:
  explicit Lexer(std::string_view text) : text_(text) {}

  std::vector<CToken> tokenize() {
    constexpr std::size_t mean_token_bytes = 5;
    std::vector<CToken> tokens;
    tokens.reserve(text_.size() / mean_token_bytes);
    CToken next{.starts_line = true};
    while (skip_whitespace(next)) {
      const auto begin = offset_;
      if (next.starts_line && peek_byte() == '#') next.in_directive = true;
      next.category = scan_token();
      offset_ = std::min(offset_, text_.size());
      next.text = text_.substr(begin, offset_ - begin);
      tokens.push_back(next);
      if (next.category != NodeCategory::comment)
        next.starts_line = next.follows_blank_line = false;
    }
    return tokens;
  }

 private:
  [[nodiscard]] char peek_byte(std::size_t lookahead = 0) const {
    return offset_ + lookahead < text_.size() ? text_[offset_ + lookahead] : '\0';
  }

  /// The byte length of the backslash-newline line splice at `offset_`, or 0.
  [[nodiscard]] std::size_t get_splice_length() const {
    if (peek_byte() != '\\') return 0;
    const auto end = text_.find_first_not_of(" \t\r", offset_ + 1);
    return end != std::string_view::npos && text_[end] == '\n' ? end + 1 - offset_ : 0;
  }

  bool skip_whitespace(CToken& next) {
    for (int newline_count = 0; offset_ < text_.size(); ++offset_) {
      const char c = text_[offset_];
      if (c == '\n') {
        next.starts_line = true;
        next.in_directive = false;
        if (++newline_count == 2) next.follows_blank_line = true;
      } else if (const auto splice = get_splice_length()) {
        offset_ += splice - 1;
      } else if (static_cast<unsigned char>(c) > ' ') {
        return true;
      }
    }
    return false;
  }

  NodeCategory scan_token() {
    const char first = peek_byte();
    const char second = peek_byte(1);
    if (is_digit(first) || (first == '.' && is_digit(second))) return scan_number();
    if (is_word_byte(first)) return scan_word();
    if (first == '"' || first == '\'') return scan_quoted();
    if (first == '/' && second == '/') {
      scan_line_until('\n');
      return NodeCategory::comment;
    }
    if (first == '/' && second == '*') {
      offset_ = std::min(text_.find("*/", offset_ + 2), text_.size()) + 2;
      return NodeCategory::comment;
    }
    // `>>` is lexed as two tokens, since it may close two template argument lists.
    const bool is_doubled = first == second && std::string_view(":<&|+-").contains(first);
    const bool ends_in_equals = second == '=' && std::string_view("=!<>+-/%|^").contains(first);
    offset_ += is_doubled || ends_in_equals || (first == '-' && second == '>') ? 2 : 1;
    return NodeCategory::symbol;
  }

  NodeCategory scan_number() {
    while (is_word_byte(peek_byte()) || peek_byte() == '.' ||
           (peek_byte() == '\'' && is_word_byte(peek_byte(1))))
      ++offset_;
    return NodeCategory::number;
  }

  NodeCategory scan_word() {
    const auto begin = offset_;
    while (is_word_byte(peek_byte())) ++offset_;
    if (peek_byte() != '"') return NodeCategory::name;
    static const WordSet raw_prefixes("R LR uR UR u8R");
    constexpr std::size_t max_delimiter_length = 16;
    const auto head = text_.substr(offset_ + 1, max_delimiter_length + 1);
    const auto delimiter = head.substr(0, head.find_first_of("() \t\n\\\""));
    if (!raw_prefixes.contains(text_.substr(begin, offset_ - begin)) ||
        peek_byte(1 + delimiter.size()) != '(') {
      return NodeCategory::name;
    }
    const auto closer = std::string(")").append(delimiter).append("\"");
    offset_ = std::min(text_.find(closer, offset_), text_.size()) + closer.size();
    return NodeCategory::string;
  }

  NodeCategory scan_quoted() {
    if (is_text_block_delimiter() && (peek_byte(3) == '\n' || peek_byte(3) == '\r'))
      return scan_text_block();
    const char quote = text_[offset_++];
    scan_line_until(quote);
    if (peek_byte() == quote) ++offset_;
    return quote == '"' ? NodeCategory::string : NodeCategory::number;
  }

  [[nodiscard]] bool is_text_block_delimiter() const {
    return text_.substr(offset_, 3) == R"(""")";
  }

  /// Scans a Java text block. The syntax is never valid C.
  NodeCategory scan_text_block() {
    for (offset_ += 3; offset_ < text_.size() && !is_text_block_delimiter();)
      offset_ += peek_byte() == '\\' ? 2 : 1;
    offset_ += 3;
    return NodeCategory::string;
  }

  void scan_line_until(char terminator) {
    while (offset_ < text_.size() && text_[offset_] != terminator && text_[offset_] != '\n') {
      const std::size_t step = text_[offset_] == '\\' && terminator != '\n' ? 2 : 1;
      offset_ += std::max(step, get_splice_length());
    }
  }

  std::string_view text_;
  std::size_t offset_ = 0;
};

}  // namespace

std::vector<CToken> tokenize_c(std::string_view text) { return Lexer(text).tokenize(); }

bool is_c_keyword(std::string_view word) {
  static const WordSet keywords(
      "auto bool break case char const constexpr continue default do double else enum extern float "
      "for goto if inline int long register restrict return short signed sizeof static struct "
      "switch typedef union unsigned void volatile while");
  return keywords.contains(word);
}

}  // namespace vulnlore::syntax
