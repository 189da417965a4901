#include <nlohmann/json.hpp>

#include "support/browser.hpp"
#include "support/helpers.hpp"
#include "support/scratch_directory.hpp"

namespace vulnlore::testing {
namespace {

std::string make_record(const std::string& id, const std::string& bound,
                        const std::string& description_suffix = "") {
  const nlohmann::json product = {{"product", "Larkspur"}, {"ranges", {{{bound, "2.4.1"}}}}};
  return nlohmann::json{
             {"id", id},
             {"description", "Larkspur before 2.4.1 allows XSS" + description_suffix + "."},
             {"affected", nlohmann::json::array({product})}}
             .dump() +
         "\n";
}

TEST(CheckCommandTest, ExitsWithOneOnDisagreementAndQuotesDescription) {
  const ScratchDirectory scratch;
  scratch.write_file("right.jsonl", make_record("A", "fixed"));
  scratch.write_file("wrong.jsonl", make_record("B", "last_affected"));
  scratch.write_file("broken.json", "{\"id\"");
  const auto agreeing = scratch.run_vulnlore({"check", "right.jsonl"});
  EXPECT_EQ(agreeing.status, 0);
  EXPECT_EQ(agreeing.out, "");
  const auto disagreeing = scratch.run_vulnlore({"check", "right.jsonl", "wrong.jsonl"});
  EXPECT_EQ(disagreeing.status, 1);
  EXPECT_THAT(disagreeing.out, HasSubstr("B  overclaim  Larkspur"));
  EXPECT_THAT(disagreeing.out, HasSubstr("«Larkspur» before «2.4.1»"));
  EXPECT_EQ(scratch.run_vulnlore({"check", "wrong.jsonl", "broken.json"}).status, 3);
}

TEST(CheckCommandTest, ComparesAliasedAdvisoriesAcrossSources) {
  const ScratchDirectory scratch;
  scratch.write_file("cve.jsonl", make_record("CVE-2020-0001", "fixed"));
  scratch.write_file("osv.json", R"({"id": "GHSA-1", "modified": "", "aliases": ["CVE-2020-0001"],
    "affected": [{"package": {"name": "larkspur", "ecosystem": "npm"},
      "ranges": [{"type": "SEMVER", "events": [{"introduced": "0"}, {"fixed": "2.3.0"}]}]}]})");
  const auto outcome = scratch.run_vulnlore({"check", "cve.jsonl", "osv.json", "--format", "csv"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out,
              ::testing::ContainsRegex(
                  "GHSA-1,underclaim,larkspur,< 2.3.0,< 2.4.1,.*,osv.json:1,cve.jsonl:1"));
}

TEST(CheckCommandTest, HtmlReportFiltersRowsAndEscapesMarkup) {
  const ScratchDirectory scratch;
  scratch.write_file("a.jsonl", make_record("first", "fixed") +
                                    make_record("second", "last_affected", " <img src=x>") +
                                    make_record("<b>third", "exact"));
  scratch.run_vulnlore({"check", "a.jsonl", "--all", "--format", "html", "-o", "queue.html"});
  Browser browser;
  browser.open_page(scratch / "queue.html");
  const std::string visible_verdicts_script =
      "[...document.querySelectorAll('article:not([hidden])')].map(a => a.dataset.verdict).join()";
  EXPECT_EQ(browser.evaluate_expression(visible_verdicts_script), "conflict,overclaim,agreement");
  EXPECT_EQ(browser.evaluate_expression("document.querySelectorAll('img, b').length"), "0");
  EXPECT_EQ(browser.evaluate_expression("document.querySelector('mark').textContent"), "Larkspur");
  browser.type_text("#search", "second");
  EXPECT_EQ(browser.evaluate_expression(visible_verdicts_script), "overclaim");
}

}  // namespace
}  // namespace vulnlore::testing
