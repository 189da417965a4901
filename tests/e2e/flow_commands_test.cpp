#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "support/git_repository.hpp"
#include "support/helpers.hpp"

namespace vulnlore::testing {
namespace {

using nlohmann::json;

const std::string store_source = R"(import sqlite3

def find_note(note_id):
    cursor = sqlite3.connect("notes.db").cursor()
    return cursor.execute("SELECT * FROM notes WHERE id = " + note_id)
)";

const std::string app_source = R"(import os
from flask import Flask, request
from flask_login import login_required
from store import find_note
app = Flask(__name__)

@app.route("/note")
@login_required
def show_note():
    find_note(request.args["id"])
    return "ok"
)";

const std::string shell_handler = R"(
@app.route("/export")
@login_required
def export_notes():
    os.system("tar cf " + request.args["name"])
    return "ok"
)";

std::string make_handler(const std::string& name, bool is_guarded) {
  return fmt::format("\n@app.route(\"/{0}\")\n{1}def {0}():\n    return \"ok\"\n", name,
                     is_guarded ? "@login_required\n" : "");
}

class FlowCommandsTest : public ::testing::Test {
 protected:
  FlowCommandsTest() {
    repository.commit_files("Start", {{"app.py", app_source}, {"store.py", store_source}});
  }

  ProcessResult run_command(const std::string& arguments) const {
    return scratch.run_shell("cd r && vulnlore " + arguments);
  }
  json read_rows(const std::string& arguments) const {
    return json::parse(run_command(arguments + " --format json").out);
  }

  ScratchDirectory scratch;
  GitRepository repository{scratch, "r"};
};

TEST_F(FlowCommandsTest, ListsEntryPointWithRouteAndGuards) {
  const auto rows = read_rows("entry-points");
  ASSERT_EQ(rows.size(), 1);
  EXPECT_EQ(rows[0]["name"], "show_note");
  EXPECT_THAT(rows[0]["route"].get<std::string>(), HasSubstr("/note"));
  EXPECT_EQ(rows[0]["guards"], json::array({"login_required"}));
  EXPECT_EQ(rows[0]["missing_guard"], nullptr);
}

TEST_F(FlowCommandsTest, NamesMissingGuardAndSiblingCount) {
  scratch.write_file("r/app.py", app_source + make_handler("archive", true) +
                                     make_handler("share", true) + make_handler("purge", false));
  EXPECT_THAT(run_command("entry-points").out,
              HasSubstr("missing guard login_required, present in 3 of 3 siblings"));
}

TEST_F(FlowCommandsTest, ListsFlowFromSourceToSink) {
  const auto rows = read_rows("flows");
  ASSERT_EQ(rows.size(), 1);
  EXPECT_EQ(rows[0]["cwe"], "CWE-89");
  EXPECT_EQ(rows[0]["source"]["path"], "app.py");
  EXPECT_EQ(rows[0]["source"]["line"], 10);
  EXPECT_EQ(rows[0]["sink"]["path"], "store.py");
  EXPECT_EQ(rows[0]["sink"]["line"], 5);
  EXPECT_EQ(rows[0]["steps"].back(), rows[0]["sink"]);
}

TEST_F(FlowCommandsTest, ShowsStepsAndResolvedCallsInTable) {
  EXPECT_THAT(
      run_command("flows").out,
      ::testing::AllOf(HasSubstr("1. CWE-89 SQL injection"), HasSubstr("  source  app.py:10"),
                       HasSubstr("  sink    store.py:5"), HasSubstr("Resolved ")));
}

TEST_F(FlowCommandsTest, FiltersByWeakness) {
  scratch.write_file("r/app.py", app_source + shell_handler);
  const auto rows = read_rows("flows --cwe command-injection");
  ASSERT_EQ(rows.size(), 1);
  EXPECT_EQ(rows[0]["cwe"], "CWE-78");
}

TEST_F(FlowCommandsTest, SaysHowManyFlowsTopOmits) {
  scratch.write_file("r/app.py", app_source + shell_handler);
  EXPECT_THAT(run_command("flows --top 1").out,
              HasSubstr("Found 2 flows and 2 entry points; listed the first 1"));
}

TEST_F(FlowCommandsTest, ListsCallPathsToALine) {
  const auto rows = read_rows("flows --to ./store.py:4");
  ASSERT_EQ(rows.size(), 1);
  EXPECT_EQ(rows[0]["cwe"], nullptr);
  EXPECT_EQ(rows[0]["source"]["name"], "show_note");
  EXPECT_EQ(rows[0]["sink"]["line"], 4);
}

TEST_F(FlowCommandsTest, WritesCodeFlowsAndCweTagsInSarif) {
  const auto run = json::parse(run_command("flows --format sarif").out)["runs"][0];
  EXPECT_THAT(run["tool"]["driver"]["rules"][0]["properties"]["tags"],
              ::testing::Contains("external/cwe/cwe-89"));
  const auto& steps = run["results"][0]["codeFlows"][0]["threadFlows"][0]["locations"];
  EXPECT_EQ(steps.front()["location"]["physicalLocation"]["artifactLocation"]["uri"], "app.py");
  EXPECT_EQ(steps.back()["location"]["physicalLocation"],
            run["results"][0]["locations"][0]["physicalLocation"]);
}

TEST_F(FlowCommandsTest, WritesSarifThatMatchesTheSchema) {
  const auto schema = find_reference_path("data/schemas/sarif-schema-2.1.0.json");
  if (!schema) GTEST_SKIP();
  scratch.write_file("r/app.py", app_source + shell_handler);
  for (const std::string command :
       {"flows", "flows --to store.py:4", "entry-points --since HEAD"}) {
    const auto result =
        run_command(command +
                    " --format sarif | python3 -c 'import json, jsonschema, sys; "
                    "jsonschema.validate(json.load(sys.stdin), json.load(open(sys.argv[1])))' " +
                    quote_for_shell(schema->string()));
    EXPECT_EQ(result.status, 0) << command << result.err;
  }
}

TEST_F(FlowCommandsTest, FailsGateOnlyForTheNewFlow) {
  scratch.write_file("r/app.py", app_source + shell_handler);
  const auto result = run_command("flows --since HEAD --fail-on new-flow --format json");
  EXPECT_EQ(result.status, 1);
  const auto rows = json::parse(result.out);
  ASSERT_EQ(rows.size(), 1);
  EXPECT_EQ(rows[0]["cwe"], "CWE-78");
  EXPECT_THAT(result.err, HasSubstr("/export: new entry point"));
}

TEST_F(FlowCommandsTest, FailsGateWhenBranchAddsGeneratedComment) {
  scratch.write_file("r/app.py",
                     "# Code generated by x. DO NOT EDIT.\n" + app_source + shell_handler);
  EXPECT_EQ(run_command("flows --since HEAD --fail-on new-flow").status, 1);
}

TEST_F(FlowCommandsTest, FailsGateWhenBranchAddsGeneratedAttribute) {
  scratch.write_file("r/app.py", app_source + shell_handler);
  scratch.write_file("r/.gitattributes", "app.py linguist-generated\n");
  EXPECT_EQ(run_command("flows --since HEAD --fail-on new-flow").status, 1);
}

TEST_F(FlowCommandsTest, PassesGateWhenLinesShift) {
  scratch.write_file("r/app.py", "# A comment.\n\n" + app_source);
  const auto result =
      run_command("flows --since HEAD --fail-on new-flow --fail-on removed-guard --format jsonl");
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_EQ(result.out, "");
}

TEST_F(FlowCommandsTest, FailsGateForRemovedGuard) {
  repository.commit_files("Add", {{"app.py", app_source + make_handler("purge", true)}});
  scratch.write_file("r/app.py", app_source + make_handler("purge", false));
  const auto result =
      run_command("entry-points --since HEAD --fail-on removed-guard --format json");
  EXPECT_EQ(result.status, 1);
  const auto rows = json::parse(result.out);
  ASSERT_EQ(rows.size(), 1);
  EXPECT_EQ(rows[0]["removed_guards"], json::array({"login_required"}));
}

TEST_F(FlowCommandsTest, RejectsInvalidArguments) {
  for (const auto& [arguments, message] :
       {std::pair{"--cwe CWE-9999", "no sink rules for 'CWE-9999'"},
        {"--to store.py", "expected FILE:LINE, got 'store.py'"},
        {"--to absent.py:1", "absent.py"},
        {"--fail-on new-flow", "--fail-on requires --since"}}) {
    const auto result = run_command(std::string("flows ") + arguments);
    EXPECT_EQ(result.status, 2) << arguments;
    EXPECT_THAT(result.err, HasSubstr(message));
  }
}

}  // namespace
}  // namespace vulnlore::testing
