// Tests how commands that operate on units process top-level code, templates and handlers.

#include "e2e/project_fixture.hpp"
#include "support/browser.hpp"

namespace vulnlore::testing {
namespace {

using ::testing::Contains;
using ::testing::UnorderedElementsAre;

const std::string ping_source = "<?php\n$host = $_GET['host'];\nexec('ping ' . $host);\n";
const std::string page_source = "<h1>{{ title|raw }}</h1>\n";
const std::string routes_source =
    R"(app.get('/download', authenticate, function (request, response) {
  response.sendFile(root + request.query.name);
});
app.get('/health', function (request, response) {
  response.json({ healthy: true });
});
)";

class UnitsTest : public ProjectFixture {
 protected:
  UnitsTest() {
    run_command("git rm -qr net size.c");
    repository_.commit_files("Add pages", {{"ping.php", ping_source}, {"page.twig", page_source}});
  }

  void commit_fix() {
    repository_.set_year(2020);
    repository_.commit_files(
        "Fix CVE-2020-0001",
        {{"ping.php", replace_all(ping_source, ". $host", ". escapeshellarg($host)")},
         {"page.twig", replace_all(page_source, "|raw", "")}});
  }
};

TEST_F(UnitsTest, ListsEachUnitWithItsKind) {
  EXPECT_THAT(
      scan_rows("", {"kind", "name", "path", "end_line"}),
      UnorderedElementsAre("top_level (top level) ping.php 3", "template (template) page.twig 1"));
}

TEST_F(UnitsTest, MarksTopLevelCodeAndTemplate) {
  run_command("vulnlore mark ping.php:3 page.twig:1 && vulnlore scan --fail-on top:100");
}

TEST_F(UnitsTest, LapsesMarksWhenUnitsChange) {
  run_command("vulnlore mark ping.php:3 page.twig:1");
  commit_fix();
  EXPECT_EQ(list_marks({"state"}), Rows(2, "lapsed"));
}

TEST_F(UnitsTest, PassesGateAfterMarkingStartLineOfEachRow) {
  write_project_file("routes.js", routes_source);
  for (const auto& location : scan_rows("--all", {"path", "start_line"})) {
    run_command("vulnlore mark " + replace_all(location, " ", ":"));
  }
  run_command("vulnlore scan --fail-on top:100");
}

TEST_F(UnitsTest, KeepsSarifFingerprintsWhenRouteIsInserted) {
  const auto list_fingerprints = [&] {
    return run_command("vulnlore scan --format sarif routes.js | grep -o '[0-9a-f]\\{16\\}:1'").out;
  };
  write_project_file("routes.js", routes_source);
  const auto before = list_fingerprints();
  write_project_file(
      "routes.js", "app.get('/a', function (request, response) {\n  end();\n});\n" + routes_source);
  const auto after = list_fingerprints();
  for (const auto line : split_text(before, '\n')) EXPECT_THAT(after, HasSubstr(std::string(line)));
}

TEST_F(UnitsTest, MinesPairsOfEachKind) {
  commit_fix();
  run_command("vulnlore mine . -o ../corpus.db");
  EXPECT_THAT(extract_fields(run_command("vulnlore corpus export ../corpus.db --format jsonl").out,
                             {"role", "kind"}),
              ::testing::IsSupersetOf(
                  {"positive top_level", "hard top_level", "positive template", "hard template"}));
}

TEST_F(UnitsTest, OmitsOtherKindsFromRepresentations) {
  commit_fix();
  run_command("vulnlore mine . -o ../corpus.db");
  EXPECT_THAT(extract_fields(
                  run_command("vulnlore corpus export ../corpus.db --metrics --format jsonl").out,
                  {"kind"}),
              ::testing::Each("function"));
}

TEST_F(UnitsTest, BacktestsFixOutsideFunctions) {
  commit_fix();
  scratch_.write_file("fixes.csv", "commit\n" + repository_.run_git("rev-parse HEAD"));
  const auto output =
      run_command("vulnlore backtest --fixes ../fixes.csv --snapshots 1 --format jsonl");
  EXPECT_THAT(extract_fields(output.out, {"fixes", "functions"}), Contains("1 2"));
}

TEST_F(UnitsTest, LabelsSnapshotUnitWhoseFirstLineChangedBeforeFix) {
  const std::string prefix = "<?php\nstart();\nfunction f() {}\n";
  const std::string suffix = "connect();\nexec($host);\n";
  repository_.commit_files("Add", {{"a.php", prefix + suffix}});
  repository_.set_year(2020);
  repository_.commit_files("Log", {{"a.php", prefix + "write_log();\n" + suffix}});
  repository_.commit_files("Fix CVE-2020-0002",
                           {{"a.php", prefix + "write_log();\nvalidate($host);\n" + suffix}});
  run_command("vulnlore mine . -o ../corpus.db");
  EXPECT_THAT(extract_fields(
                  run_command("vulnlore corpus export ../corpus.db --snapshots --format jsonl").out,
                  {"as_of", "path", "start_line"}),
              Contains("2020-01-01 a.php 4"));
}

TEST_F(UnitsTest, ShowsSourceOfTopLevelCodeInHtmlReport) {
  run_command("vulnlore scan ping.php --format html -o ../page.html");
  Browser browser;
  browser.open_page(scratch_ / "page.html");
  EXPECT_THAT(browser.evaluate_expression("document.querySelector('#source').textContent"),
              HasSubstr("exec('ping ' . $host);"));
}

}  // namespace
}  // namespace vulnlore::testing
