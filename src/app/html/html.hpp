#pragma once

// Self-contained HTML pages. The Html type guarantees that text is escaped before it becomes
// markup.

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace vulnlore::html {

/// Escapes `text` for element content and quoted attributes, including control and bidirectional
/// characters.
std::string escape_html(std::string_view text);

class Html {
 public:
  Html() = default;
  /// The implicit conversions escape `text`.
  Html(std::string_view text) : markup_(escape_html(text)) {}
  Html(const std::string& text) : Html(std::string_view(text)) {}
  Html(const char* text) : Html(std::string_view(text)) {}

  /// Does not escape `markup`, which must not contain untrusted text.
  static Html from_trusted_markup(std::string markup);

  Html& operator+=(const Html& other);
  [[nodiscard]] const std::string& get_markup() const { return markup_; }

 private:
  std::string markup_;
};

Html operator+(Html left, const Html& right);

using Attributes = std::initializer_list<std::pair<std::string_view, std::string>>;

Html make_element(std::string_view name, const Html& content, Attributes attributes = {});

/// Returns only `label` unless the scheme of `url` is http or https.
Html make_link(std::string_view url, const Html& label);

/// Right-aligns cells that start and end with a digit.
Html make_table(std::span<const Html> header, std::span<const std::vector<Html>> rows);

struct Page {
  std::string title;
  Html body;
  /// Trusted CSS that follows the shared rules, and trusted JavaScript that runs after `body`.
  std::string_view style;
  std::string_view script;
};

/// The page's Content-Security-Policy blocks every network request.
std::string render_page(const Page& page);

}  // namespace vulnlore::html
