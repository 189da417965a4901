#include "e2e/project_fixture.hpp"
#include "support/browser.hpp"

namespace vulnlore::testing {
namespace {

const std::string markup = "</script><img src=x>[a](b)|`@all{0}\x1b[31m";

/// A branch that reverts a fix, with markup in the path, the source and the commit message.
class ReviewFormatsTest : public ProjectFixture {
 protected:
  ReviewFormatsTest() {
    const auto source =
        replace_all(parser_source, "return 0;", "return 0; // " + markup + "\u202e");
    const auto other_check = replace_all(bounds_check, "-1", "-2");
    repository_.run_git("remote add origin https://name:word@github.com/owner/name.git");
    repository_.commit_files("add", {{path_, replace_all(source, bounds_check, "")}});
    repository_.commit_files("Fix XSS " + markup,
                             {{path_, replace_all(source, bounds_check, other_check)}});
    repository_.run_git("checkout -qb topic");
    head_ = repository_.commit_files("undo",
                                     {{path_, replace_all(source, bounds_check, "    size++;\n")}});
  }

  /// Evaluates the Python `expression` with `r` bound to the SARIF results.
  std::string query_sarif(const std::string& flags, const std::string& expression) const {
    const auto program =
        "import json, sys; r = json.load(sys.stdin)['runs'][0]['results']; "
        "at = lambda x: x['locations'][0]['physicalLocation']; print(" +
        expression + ", end='')";
    return run_command("vulnlore scan --format sarif " + flags + " | python3 -c " +
                       quote_for_shell(program))
        .out;
  }

  std::string path_ = "=" + markup + "\n.c";
  std::string head_;
};

TEST_F(ReviewFormatsTest, EscapesControlCharactersAndFormulas) {
  for (const std::string format : {"table", "csv", "jsonl", "markdown", "sarif", "html"}) {
    const auto outcome = run_command(
        "NO_COLOR=1 python3 -c 'import pty, sys; pty.spawn(sys.argv[1:])' "
        "vulnlore scan --since main --format " +
        format);
    EXPECT_THAT(outcome.out, HasSubstr("Undoes")) << format;
    EXPECT_THAT(outcome.out + outcome.err, Not(HasSubstr("\x1b"))) << format;
    EXPECT_THAT(outcome.out, Not(HasSubstr("word@"))) << format;
  }
  EXPECT_THAT(run_command("vulnlore scan --format csv").out, HasSubstr("'=</script>"));
}

TEST_F(ReviewFormatsTest, PutsRepositoryTextInMarkdownCodeSpans) {
  const auto text =
      run_command("vulnlore scan --since main --format markdown --fail-on reverted-fix", 1).out;
  EXPECT_THAT(text, HasSubstr("**Failed: the branch undoes"));
  EXPECT_THAT(text, HasSubstr("(https://github.com/owner/name/blob/" + head_ + "/%3D%3C/script"));
  std::string outside;
  bool is_inside = false;
  for (const char c : text) {
    is_inside ^= c == '`';
    if (!is_inside) outside += c;
    EXPECT_FALSE(is_inside && (c == '\n' || c == '|'));
  }
  for (const auto* part : {"<img", "@all", "[a]"}) EXPECT_THAT(outside, Not(HasSubstr(part)));
}

TEST_F(ReviewFormatsTest, KeepsSarifFingerprintsWhenLinesMove) {
  EXPECT_EQ(query_sarif("--since main",
                        "[(x['ruleId'], x['level'], at(x)['region']['startLine']) for x in r]"),
            "[('reverted-fix', 'note', 5), ('review-priority', 'note', 5)]");
  EXPECT_EQ(query_sarif("net", "at(r[0])['artifactLocation']['uri']"), "net/parse.c");
  const std::string fingerprints = "sorted({str(x['partialFingerprints']) for x in r})";
  const auto before = query_sarif("", fingerprints);
  write_project_file("net/parse.c", "\n\n" + replace_all(parser_source, "return 0", "return 1"));
  EXPECT_EQ(query_sarif("", fingerprints), before);
  EXPECT_EQ(query_sarif("", "len(" + fingerprints + ")"), "4");
}

TEST_F(ReviewFormatsTest, WritesSchemaValidSarif) {
  const auto schema = find_reference_path("data/schemas/sarif-schema-2.1.0.json");
  if (!schema) GTEST_SKIP() << "no reference data";
  for (const std::string flags : {"--all", "--since main", "--since HEAD"}) {
    run_command(
        "vulnlore scan --format sarif " + flags +
        " | python3 -c 'import json, jsonschema, sys; jsonschema.validate(json.load(sys.stdin), "
        "json.load(open(sys.argv[1])), format_checker=jsonschema.FormatChecker())' " +
        quote_for_shell(schema->string()));
  }
}

TEST_F(ReviewFormatsTest, TruncatesOutputToGitHubLimits) {
  run_command(
      "for f in $(seq 26); do seq 1000 | sed 's/.*/int f&(void) { return &; }/' > $f.c; done");
  EXPECT_EQ(query_sarif("--all", "len(r)"), "25000");
  const auto comment = run_command("vulnlore scan --all --format markdown").out;
  EXPECT_LT(comment.size(), 65'536);
  EXPECT_THAT(comment, HasSubstr(" more.\n"));
}

TEST_F(ReviewFormatsTest, SupportsReviewWorkflowInHtmlReport) {
  write_project_file("tool.py", "def main():\n    pass\n");
  run_command("vulnlore mark size.c:2");
  write_project_file("size.c", replace_all(getters_source, "return h", "return 0"));
  run_command("vulnlore scan --format html -o ../page.html");
  Browser browser;
  browser.open_page(scratch_ / "page.html");
  const auto get_texts = [&](const std::string& selector) {
    return browser.evaluate_expression("[...document.querySelectorAll('" + selector +
                                       "')].map(e => e.textContent).join(' ')");
  };
  const auto filter_rows = [&](const std::string& id, const std::string& value) {
    browser.click_element("#" + id + " option[value='" + value + "']");
    auto names = get_texts(".row code");
    browser.click_element("#" + id + " option");
    return names;
  };
  const std::string enter = "\uE007";
  const std::string home = "\uE011";
  const std::string end = "\uE010";

  EXPECT_EQ(filter_rows("language", "Python"), "main");
  EXPECT_THAT(filter_rows("topic", "size"), ::testing::AnyOf("parse", "parse parse"));
  EXPECT_EQ(filter_rows("state", "lapsed"), "height");
  browser.type_text("#budget", home);
  EXPECT_THAT(get_texts("#count"), HasSubstr("10 lines: "));
  EXPECT_THAT(get_texts(".row code"), Not(HasSubstr("parse parse")));
  browser.type_text("#budget", end);

  browser.type_text("#list", "/IMG" + enter);
  EXPECT_EQ(get_texts(".row code"), "parse");
  EXPECT_THAT(get_texts("#source .c"),
              HasSubstr("</script><img src=x>[a](b)|`@all{0}\\u001b[31m\\u202e"));
  EXPECT_THAT(get_texts("#fixes"), HasSubstr("Fix XSS </script><img src=x>"));
  EXPECT_EQ(browser.evaluate_expression("document.images.length"), "0");
  browser.type_text("#list", "m" + enter);

  browser.open_page(scratch_ / "page.html");
  browser.click_element("#map button[title^='net/']");
  EXPECT_EQ(get_texts(".row code"), "parse");
  EXPECT_EQ(get_texts("#source .fixed") + '\n', bounds_check);
  EXPECT_THAT(get_texts("#source .evidence"), HasSubstr("while (offset"));
  EXPECT_EQ(browser.evaluate_expression("document.querySelector('#facts a').href"),
            "https://github.com/owner/name/blob/" + head_ + "/net/parse.c#L1-L10");
  browser.type_text("#list", "mread twice" + enter);
  EXPECT_THAT(get_texts("#progress"), HasSubstr("2 reviewed"));
  EXPECT_THAT(get_texts("#scanned"), HasSubstr("Left out"));

  const auto toggle_theme = [&] {
    browser.click_element("#theme");
    return browser.evaluate_expression("getComputedStyle(document.body).backgroundColor");
  };
  const auto dark = toggle_theme();
  EXPECT_NE(toggle_theme(), dark);

  scratch_.write_file(
      "exported", browser.evaluate_expression("decodeURIComponent(document.querySelector('#export')"
                                              ".href.split(',')[1])"));
  run_command("vulnlore mark --import ../exported && vulnlore mark --import ../exported");
  EXPECT_THAT(
      list_marks({"state", "name", "note"}),
      ::testing::UnorderedElementsAre("lapsed height ", "holds parse ", "holds parse read twice"));
}

}  // namespace
}  // namespace vulnlore::testing
