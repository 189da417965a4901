#include "app/html/html.hpp"

#include <fmt/format.h>

#include "base/hash.hpp"
#include "base/text.hpp"

namespace vulnlore::html {
namespace {

constexpr std::string_view shared_style = R"(
:root { color-scheme: light dark; --ink: #1c2128; --faint: #59636e; --paper: #fff; --rule: #d5dbe1;
  --shade: #f4f6f8; --mark: #fff1a8; --c0: #0072b2; --c1: #d55e00; --c2: #009e73; --c3: #b8508a;
  --c4: #b88600; --c5: #56b4e9; --c6: #6f4fb8; --c7: #8c959f; }
@media (prefers-color-scheme: dark) {
  :root { --ink: #e6edf3; --faint: #9aa5b1; --paper: #12161c; --rule: #353c45; --shade: #1b212a;
    --mark: #5c4d00; --c0: #4aa8e8; --c6: #a58be8; } }
body { margin: 0 auto; padding: 1.5rem; max-width: 72rem; color: var(--ink);
  background: var(--paper); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: break-word; }
h2 { margin-top: 2.2rem; border-bottom: 1px solid var(--rule); }
a { color: var(--c0); }
mark { background: var(--mark); color: inherit; }
code, pre { font: 13px/1.4 ui-monospace, monospace; }
pre, .table { overflow-x: auto; }
.faint { color: var(--faint); }
table { border-collapse: collapse; margin: .6rem 0; font-variant-numeric: tabular-nums; }
th, td { padding: .3rem .7rem; text-align: left; vertical-align: top;
  border-bottom: 1px solid var(--rule); }
th { background: var(--shade); }
td.number { text-align: right; white-space: nowrap; }
svg.plot { width: 34rem; max-width: 100%; margin: .5rem .5rem 0 0; font-size: 12px; }
svg.plot text { fill: var(--ink); }
)";

}  // namespace

std::string escape_html(std::string_view text) {
  std::string escaped;
  // Line breaks and tabs are harmless in HTML, so they bypass `escape_control_characters`.
  for (std::size_t offset = 0; offset < text.size();) {
    const auto end = std::min(text.find_first_of("\n\t\r", offset), text.size());
    for (const char c : escape_control_characters(text.substr(offset, end - offset))) {
      if (!std::string_view("&<>\"'").contains(c)) {
        escaped += c;
      } else {
        escaped += fmt::format("&#{};", static_cast<int>(c));
      }
    }
    escaped += text.substr(end, 1);
    offset = end + 1;
  }
  return escaped;
}

Html Html::from_trusted_markup(std::string markup) {
  Html html;
  html.markup_ = std::move(markup);
  return html;
}

Html& Html::operator+=(const Html& other) {
  markup_ += other.markup_;
  return *this;
}

Html operator+(Html left, const Html& right) {
  left += right;
  return left;
}

Html make_element(std::string_view name, const Html& content, Attributes attributes) {
  auto markup = fmt::format("<{}", name);
  for (const auto& [key, value] : attributes)
    markup += fmt::format(" {}=\"{}\"", key, escape_html(value));
  if (name == "input" || name == "br") return Html::from_trusted_markup(markup + '>');
  return Html::from_trusted_markup(fmt::format("{}>{}</{}>", markup, content.get_markup(), name));
}

Html make_link(std::string_view url, const Html& label) {
  if (!url.starts_with("https://") && !url.starts_with("http://")) return label;
  return make_element("a", label, {{"href", std::string(url)}, {"rel", "noreferrer"}});
}

Html make_table(std::span<const Html> header, std::span<const std::vector<Html>> rows) {
  Html header_cells;
  for (const auto& cell : header) header_cells += make_element("th", cell, {{"scope", "col"}});
  Html body;
  for (const auto& row : rows) {
    Html cells;
    for (const auto& cell : row) {
      const auto& markup = cell.get_markup();
      const bool is_number = !markup.empty() && is_digit(markup.front()) && is_digit(markup.back());
      cells +=
          is_number ? make_element("td", cell, {{"class", "number"}}) : make_element("td", cell);
    }
    body += make_element("tr", cells) + "\n";
  }
  const auto parts =
      make_element("thead", make_element("tr", header_cells)) + make_element("tbody", body);
  return make_element("div", make_element("table", parts), {{"class", "table"}});
}

std::string render_page(const Page& page) {
  // Only scripts with `nonce` may run. The nonce is the body's hash, so the body cannot contain it.
  const auto nonce = fmt::format("{:016x}", hash_bytes(page.body.get_markup()));
  const auto script = page.script.empty()
                          ? ""
                          : fmt::format("<script nonce=\"{}\">{}</script>\n", nonce, page.script);
  return fmt::format(R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'nonce-{0}'; base-uri 'none'; form-action 'none'">
<title>{1}</title>
<style>{2}{3}</style>
</head>
<body>
<h1>{1}</h1>
{4}
{5}</body>
</html>
)",
                     nonce, escape_html(page.title), shared_style, page.style,
                     page.body.get_markup(), script);
}

}  // namespace vulnlore::html
