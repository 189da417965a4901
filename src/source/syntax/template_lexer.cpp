#include "source/syntax/template_lexer.hpp"

#include <algorithm>
#include <bitset>
#include <span>
#include <string>

#include "base/text.hpp"
#include "base/words.hpp"
#include "source/syntax/masking.hpp"

namespace vulnlore::syntax {
namespace {

using Role = TemplateSyntax::Role;

class TemplateLexer {
 public:
  TemplateLexer(ParsedFile& source, Range markup, const TemplateSyntax& syntax)
      : source_(source),
        text_(source.get_text({0, markup.end})),
        syntax_(syntax),
        raw_markers_(syntax.raw_markers),
        escape_markers_(syntax.escape_markers),
        is_unterminated_(syntax.delimiters.size()),
        markup_begin_(markup.begin) {
    for (const auto& entry : syntax.delimiters) {
      first_bytes_.set(static_cast<unsigned char>(entry.open.front()));
    }
  }

  void tokenize() {
    for (auto offset = markup_begin_; offset < text_.size();) {
      const bool may_open = first_bytes_.test(static_cast<unsigned char>(text_[offset]));
      offset = may_open ? scan_expression(offset) : offset + 1;
    }
    add_markup(text_.size());
  }

 private:
  static Range make_range(std::size_t begin, std::size_t end) {
    return {static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
  }

  /// Tokenizes the expression at `begin`, if any. Returns the offset at which scanning resumes.
  std::size_t scan_expression(std::size_t begin) {
    for (std::size_t index = 0; index < syntax_.delimiters.size(); ++index) {
      const auto& entry = syntax_.delimiters[index];
      if (is_unterminated_[index] || !text_.substr(begin).starts_with(entry.open)) continue;
      const auto content = begin + entry.open.size();
      if (entry.role == Role::literal) return content;
      // The `@` of an e-mail address starts no expression.
      if (entry.close.empty() && begin > 0 && is_identifier_byte(text_[begin - 1])) break;
      const auto content_end =
          entry.close.empty() ? find_implicit_end(content) : find_close(content, entry.close);
      if (content_end == std::string_view::npos) is_unterminated_[index] = true;
      if (content_end == std::string_view::npos || (entry.close.empty() && content_end == content))
        continue;
      add_expression(entry.role, make_range(begin, content_end + entry.close.size()),
                     make_range(content, content_end));
      return markup_begin_;
    }
    return begin + 1;
  }

  /// Finds `close` from `offset`. Brackets match by depth only while `has_balanced_brackets_`,
  /// so that unmatched brackets cannot make the pass quadratic.
  std::size_t find_close(std::size_t offset, std::string_view close) {
    const auto bracket =
        close.size() == 1 ? std::string_view(")]}").find(close.front()) : std::string_view::npos;
    if (bracket != std::string_view::npos && has_balanced_brackets_) {
      int depth = 1;
      for (auto end = offset; end < text_.size(); ++end) {
        if (text_[end] == "([{"[bracket]) ++depth;
        if (text_[end] == close.front() && --depth == 0) return end;
      }
      has_balanced_brackets_ = false;
    }
    return text_.find(close, offset);
  }

  /// Returns the end of the Razor or Blade expression `name.name(...)[...]` at `offset`.
  std::size_t find_implicit_end(std::size_t offset) {
    for (const auto begin = offset; offset < text_.size(); ++offset) {
      const char c = text_[offset];
      if ((c == '(' || c == '[') && offset > begin && has_balanced_brackets_) {
        const auto close = find_close(offset + 1, c == '(' ? ")" : "]");
        if (close == std::string_view::npos) break;
        offset = close;
      } else if (!is_identifier_byte(c) &&
                 (c != '.' || offset + 1 == text_.size() || !is_letter(text_[offset + 1]))) {
        break;
      }
    }
    return offset;
  }

  /// Derives a depth from the indentation at `offset`, so that cuts fall between sibling elements.
  std::uint16_t get_depth(std::size_t offset) {
    constexpr std::size_t max_indentation = 200;
    const auto line_begin = source_.line_offsets[source_.get_line_number(offset) - 1];
    const auto prefix = text_.substr(line_begin, max_indentation);
    const auto indentation = std::min(prefix.find_first_not_of(" \t"), prefix.size());
    return 2 * indentation +
           (prefix.substr(indentation).starts_with("</") ? 2 * max_indentation : 0);
  }

  void add_markup(std::size_t end) {
    for (const auto line : split_nonblank_lines(source_, make_range(markup_begin_, end))) {
      source_.nodes.push_back(
          {.bytes = line, .depth = get_depth(line.begin), .category = NodeCategory::string});
    }
  }

  void add_expression(Role role, Range bytes, Range content) {
    const auto markup = text_.substr(markup_begin_, bytes.begin - markup_begin_);
    if (const auto tag = markup.find_last_of("<>"); tag != std::string_view::npos)
      tag_ = markup.substr(tag);
    add_markup(bytes.begin);
    markup_begin_ = bytes.end;
    auto& nodes = source_.nodes;
    const auto depth = get_depth(bytes.begin);
    const auto parent = nodes.size();
    nodes.push_back({.bytes = bytes, .depth = depth, .category = NodeCategory::comment});
    if (role == Role::comment) return;

    const auto child_depth = static_cast<std::uint16_t>(depth + 1);
    const auto add_delimiter = [&](Range delimiter) {
      if (delimiter.empty()) return;
      nodes.push_back(
          {.bytes = delimiter, .depth = child_depth, .category = NodeCategory::keyword});
    };
    add_delimiter({bytes.begin, content.begin});
    append_plain_tokens(source_, content, child_depth, nodes);
    // `//` is an operator or part of a URL in most template languages.
    for (auto& token : std::span(nodes).subspan(parent + 1)) {
      if (token.category == NodeCategory::comment) token.category = NodeCategory::string;
    }
    add_delimiter({content.end, bytes.end});
    nodes[parent].category = classify_expression(role, std::span(nodes).subspan(parent + 1));
  }

  NodeCategory classify_expression(Role role, std::span<const Node> tokens) {
    const auto has_marker = [&](const WordSet& markers) {
      return std::ranges::any_of(tokens, [&](const Node& token) {
        return markers.contains(source_.get_text(token.bytes));
      });
    };
    if (role == Role::statement) {
      static const WordSet autoescape_tags("autoescape endautoescape");
      static const WordSet off_values("false False off");
      if (has_marker(autoescape_tags)) is_autoescape_off_ = has_marker(off_values);
      return NodeCategory::other;
    }
    const bool in_escaping_tag =
        !syntax_.escaping_tag.empty() && tag_.starts_with(syntax_.escaping_tag);
    const bool is_escaped = role == Role::escaped_output && !is_autoescape_off_
                                ? !has_marker(raw_markers_)
                                : in_escaping_tag || has_marker(escape_markers_);
    return is_escaped ? NodeCategory::escaped_output : NodeCategory::raw_output;
  }

  ParsedFile& source_;
  std::string_view text_;
  const TemplateSyntax& syntax_;
  WordSet raw_markers_;
  WordSet escape_markers_;
  std::bitset<UINT8_MAX + 1> first_bytes_;
  /// Per entry of `syntax_.delimiters`: true once no closing delimiter remains in the text.
  std::vector<bool> is_unterminated_;
  /// The offset of the first byte that has not been tokenized.
  std::size_t markup_begin_;
  /// The markup from the most recent `<` or `>`.
  std::string_view tag_;
  bool has_balanced_brackets_ = true;
  bool is_autoescape_off_ = false;
};

}  // namespace

void tokenize_template(ParsedFile& source, Range markup, const TemplateSyntax& syntax) {
  TemplateLexer(source, markup, syntax).tokenize();
}

}  // namespace vulnlore::syntax
