#include <rapidcheck.h>

#include <cmath>

#include "app/html/plot.hpp"
#include "support/browser.hpp"
#include "support/helpers.hpp"

namespace vulnlore::testing {
namespace {

using namespace html;

TEST(HtmlTest, EscapesMarkupCharacters) {
  EXPECT_EQ(html::escape_html("a<b>\n\"c\" & 'd'"), "a&#60;b&#62;\n&#34;c&#34; &#38; &#39;d&#39;");
  EXPECT_TRUE(rc::check([](const std::string& text) {
    RC_ASSERT(html::escape_html(text).find_first_of("<>\"'\x1b") == std::string::npos);
  }));
}

TEST(HtmlTest, LinksOnlyHttpUrls) {
  EXPECT_EQ(html::make_link("javascript:go()", "here").get_markup(), "here");
  EXPECT_THAT(html::make_link("https://example.org/", "here").get_markup(), HasSubstr("href="));
}

TEST(PlotTest, HandlesDegenerateSeries) {
  for (const auto& points : {std::vector<html::Point>{}, {{3, 0.5}}, {{1, NAN}, {2, 7}, {2, 7}}}) {
    const auto svg = html::draw_plot({"title", "x", "y", {{"series", points}}}).get_markup();
    EXPECT_THAT(svg, Not(HasSubstr("nan")));
    EXPECT_THAT(svg, Not(HasSubstr("inf")));
  }
}

TEST(PageTest, RendersInBrowser) {
  const std::string text = "</td><script>document.title='ran'</script><b id=\"x\">";
  const std::vector<std::vector<html::Html>> rows{{text}};
  const html::Plot plot{text, "x", "y", {{text, {{0, 0}, {10, 1}}}}};
  const ScratchDirectory scratch;
  Browser browser;
  browser.open_page(scratch.write_file(
      "page.html",
      html::render_page(
          {.title = "A & B",
           .body = html::make_table({}, rows) + html::draw_plot(plot) +
                   html::make_element("input", {}) + html::make_element("button", "Copy"),
           .script = "const [field, button] = document.querySelectorAll('input, button');"
                     "button.onclick = () => button.textContent = field.value"})));

  EXPECT_EQ(browser.evaluate_expression("document.title"), "A & B");
  EXPECT_EQ(browser.evaluate_expression("document.querySelector('td').textContent"), text);
  EXPECT_EQ(browser.evaluate_expression("document.querySelectorAll('b, script').length"), "1");
  EXPECT_EQ(browser.evaluate_expression(
                "(([a, b]) => b.x > a.x + 400 && b.y < a.y - 200)([...document"
                ".querySelectorAll('circle')].map(c => c.getBoundingClientRect()))"),
            "true");
  browser.type_text("input", "typed");
  browser.click_element("button");
  EXPECT_EQ(browser.evaluate_expression("document.querySelector('button').textContent"), "typed");
}

}  // namespace
}  // namespace vulnlore::testing
