#include <fmt/format.h>

#include <algorithm>

#include "app/html/html.hpp"
#include "app/report/check_report.hpp"

namespace vulnlore::report {
namespace {

using html::Html;
using html::make_element;
using report::Html;
using report::make_element;

constexpr std::string_view style = R"(
nav { display: flex; flex-wrap: wrap; gap: .8rem; align-items: center; position: sticky; top: 0;
  padding: .6rem 0; background: var(--paper); }
article { margin: .8rem 0; padding: .2rem 1rem; border-left: 4px solid var(--c7);
  background: var(--shade); }
article[data-verdict=conflict] { border-color: var(--c1); }
article[data-verdict=overclaim] { border-color: var(--c4); }
article[data-verdict=underclaim] { border-color: var(--c3); }
article[data-verdict=agreement] { border-color: var(--c2); }
article:has(:checked) > :not(h3) { display: none; }
h3 { margin: .5rem 0; font-size: 1rem; }
h3 label { float: right; font-weight: normal; }
dl { display: grid; grid-template-columns: fit-content(45%) 1fr; gap: .2rem 1rem; }
dt { color: var(--faint); overflow-wrap: anywhere; }
dd, blockquote { margin: 0; }
blockquote { margin-bottom: .7rem; }
)";

constexpr std::string_view script = R"(
const search = document.querySelector('#search'), verdict = document.querySelector('#verdict');
const findings = [...document.querySelectorAll('article')];
function applyFilters() {
  const query = search.value.toLowerCase();
  for (const finding of findings) {
    finding.hidden = !finding.textContent.toLowerCase().includes(query) ||
        (verdict.value !== '' && finding.dataset.verdict !== verdict.value);
  }
  document.querySelector('output').value = findings.filter(f => !f.hidden).length + ' shown';
}
search.addEventListener('input', applyFilters);
verdict.addEventListener('change', applyFilters);
applyFilters();
)";

Html render_filters(const std::vector<CheckRow>& rows) {
  auto options = make_element("option", "every verdict", {{"value", ""}});
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const auto verdict = rows[i].finding.verdict;
    if (i == 0 || verdict != rows[i - 1].finding.verdict)
      options += make_element("option", check::get_name(verdict));
  }
  return make_element(
      "nav",
      Html::from_trusted_markup(
          R"(<input id="search" type="search" aria-label="Search" placeholder="Id, product or file">)") +
          make_element("select", options, {{"id", "verdict"}, {"aria-label", "Verdict"}}) +
          make_element("output", {}));
}

Html render_article(const CheckRow& row) {
  const auto& finding = row.finding;
  const std::string verdict(check::get_name(finding.verdict));
  const auto id = row.id.starts_with("CVE-")
                      ? html::make_link("https://www.cve.org/CVERecord?id=" + row.id, row.id)
                      : Html(row.id);
  auto body = make_element(
      "h3", id + fmt::format(" · {} · {}", verdict, finding.product) +
                Html::from_trusted_markup(R"(<label><input type="checkbox"> fold</label>)"));
  if (!finding.reason.empty()) body += make_element("p", finding.reason);
  const auto render_ranges = [](const std::string& location,
                                const std::vector<version::Range>& ranges) {
    return make_element("dt", location) +
           make_element("dd", make_element("code", format_ranges(ranges)));
  };
  body += make_element("dl", render_ranges(row.location, finding.recorded) +
                                 render_ranges(row.against, finding.stated));
  Html quotation;
  for (std::size_t i = 0; i < row.quotation.size(); ++i) {
    quotation += i % 2 == 0 ? Html(row.quotation[i]) : make_element("mark", row.quotation[i]);
  }
  if (!row.quotation.empty()) body += make_element("blockquote", quotation);
  return make_element("article", body, {{"data-verdict", verdict}});
}

}  // namespace

std::string render_check_page(std::vector<CheckRow> rows, const VerdictCounts& counts) {
  const std::string title = "Advisories checked against their prose and their sources";
  std::ranges::stable_sort(rows, std::greater(),
                           [](const CheckRow& row) { return row.finding.verdict; });
  auto body =
      make_element("p", format_verdict_counts(counts)) +
      make_element("p",
                   "An overclaim takes in versions that the other side does not call affected, an "
                   "underclaim leaves some out, and a conflict does both.",
                   {{"class", "faint"}}) +
      render_filters(rows);
  for (const auto& row : rows) body += render_article(row);
  return html::render_page({title, body, style, script});
}

}  // namespace vulnlore::report
