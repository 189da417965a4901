#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "analysis/dataflow/analysis.hpp"
#include "support/framework_fixture.hpp"
#include "support/program.hpp"

namespace vulnlore::testing {
namespace {

using Files = std::map<std::string, std::string>;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

const rules::RuleSet& get_rule_set() {
  static const auto rule_set = rules::load_rules();
  return rule_set;
}

dataflow::FlowResults find_flows_in(const Files& files, bool include_exported = false,
                                    rules::WeaknessSet weaknesses = rules::all_weaknesses) {
  const auto program = make_program(files);
  return dataflow::find_flows(
      program, get_rule_set(),
      entry_points::find_entry_points(program, get_rule_set(), include_exported), weaknesses);
}

std::vector<std::string> format_steps(const std::vector<dataflow::Step>& steps) {
  std::vector<std::string> lines;
  lines.reserve(steps.size());
  for (const auto& step : steps)
    lines.push_back(fmt::format("{}:{} {}", step.path, step.line, step.name));
  return lines;
}

std::vector<std::string> list_applications() {
  std::vector<std::string> names;
  for (const auto& name : list_frameworks()) names.push_back(name);
  for (const auto& entry :
       std::filesystem::directory_iterator(get_source_path("tests/fixtures/flows"))) {
    names.push_back("../flows/" + entry.path().filename().string());
  }
  return names;
}

class ApplicationFlowsTest : public ::testing::TestWithParam<std::string> {};

TEST_P(ApplicationFlowsTest, ReportsExactlyTheMarkedSinks) {
  const auto files = read_framework_files(GetParam());
  std::set<std::string> expected;
  for (const auto& [path, line, text] : find_expectations(files, "flow")) {
    expected.insert(fmt::format("{}:{} CWE-{}", path, line, text.substr(0, text.find(' '))));
  }
  std::set<std::string> actual;
  for (const auto& flow : find_flows_in(files).flows) {
    actual.insert(fmt::format("{}:{} {}", flow.steps.back().path, flow.steps.back().line,
                              rules::get_weakness_info(flow.weakness).id));
  }
  EXPECT_EQ(actual, expected);
}

INSTANTIATE_TEST_SUITE_P(Fixtures, ApplicationFlowsTest, ::testing::ValuesIn(list_applications()),
                         [](const auto& application) {
                           return std::filesystem::path(application.param).filename().string();
                         });

const Files flask_application = {
    {"app.py",
     "from flask import Flask, request\nfrom jobs import run_job\napp = Flask(__name__)\n"
     "@app.get('/run')\ndef run():\n  name = request.args['name']\n  run_job(name)\n"},
    {"jobs.py",
     "import os\ndef run_job(name):\n  command = 'run ' + name\n  os.system(command)\n"}};

TEST(FlowsTest, ListsStepsFromSourceToSink) {
  const auto flows = find_flows_in(flask_application).flows;
  ASSERT_EQ(flows.size(), 1);
  EXPECT_THAT(format_steps(flows[0].steps),
              ElementsAre("app.py:6 run", "app.py:7 run", "jobs.py:2 run_job", "jobs.py:3 run_job",
                          "jobs.py:4 run_job"));
  EXPECT_EQ(flows[0].steps.front().expression, "request.args.name");
}

TEST(FlowsTest, FiltersByWeakness) {
  EXPECT_THAT(
      find_flows_in(flask_application, false, rules::parse_weakness_filter("sql-injection")).flows,
      IsEmpty());
}

TEST(FlowsTest, KeepsFingerprintWhenLinesMove) {
  auto shifted = flask_application;
  for (auto& [path, text] : shifted) text.insert(0, "\n\n");
  EXPECT_EQ(find_flows_in(shifted).flows.at(0).fingerprint,
            find_flows_in(flask_application).flows.at(0).fingerprint);
}

TEST(FlowsTest, UsesExportedParametersOnlyOnRequest) {
  const Files library = {*flask_application.find("jobs.py")};
  EXPECT_THAT(find_flows_in(library).flows, IsEmpty());
  EXPECT_EQ(find_flows_in(library, true).flows.size(), 1);
}

TEST(FlowsTest, ReportsEachCallerOfSharedWrapper) {
  const auto flows = find_flows_in({{"a.php",
                                     "<?php function run($sql) { mysql_query($sql); }\n"
                                     "run('SELECT a FROM t WHERE b = ' . $_GET['b']);\n"
                                     "run('DELETE FROM t WHERE c = ' . $_GET['c']);\n"}})
                         .flows;
  std::set<std::uint32_t> source_lines;
  for (const auto& flow : flows) source_lines.insert(flow.steps.front().line);
  EXPECT_EQ(flows.size(), 2);
  EXPECT_THAT(source_lines, ElementsAre(2, 3));
}

TEST(FlowsTest, FollowsTopLevelReturn) {
  EXPECT_EQ(find_flows_in({{"a.php", "<?php return $_GET['a'];"},
                           {"b.php", "<?php system(include 'a.php');"}})
                .flows.size(),
            1);
}

TEST(FlowsTest, ReportsNestingLimit) {
  const auto results =
      find_flows_in({{"a.js", "\nx = " + std::string(900, '[') + std::string(900, ']')}});
  ASSERT_EQ(results.bounds.size(), 1);
  EXPECT_EQ(results.bounds[0].line, 2);
  EXPECT_EQ(results.bounds[0].description, "code nested more than 250 deep was not analyzed");
}

TEST(FlowsTest, ReportsLimitOnValuesPerInput) {
  std::string text = "<?php $a = $_GET['a'];\n";
  for (int index = 0; index < 21'000; ++index) text += fmt::format("$b{} = $a;\n", index);
  const auto results = find_flows_in({{"a.php", text}});
  ASSERT_EQ(results.bounds.size(), 1);
  EXPECT_EQ(results.bounds[0].description, "this input was followed to only 20000 values");
}

RC_GTEST_PROP(FlowsTest, AnalyzesFilesWithDeletedRanges, (std::uint32_t seed)) {
  static const auto applications = list_applications();
  auto files = read_framework_files(applications[seed % applications.size()]);
  for (auto& [path, text] : files) {
    if (path.ends_with(".html")) continue;
    text.erase(*rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, text.size())),
               *rc::gen::inRange(1, 40));
  }
  const auto flows = find_flows_in(files, true).flows;
  RC_ASSERT(std::ranges::is_sorted(flows, std::greater(), &dataflow::Flow::score));
}

std::vector<dataflow::CallPath> find_paths_to(std::string_view path, std::uint32_t line) {
  const auto program = make_program(flask_application);
  return dataflow::find_call_paths(
      program, entry_points::find_entry_points(program, get_rule_set(), false), path, line);
}

TEST(CallPathsTest, LeadsFromEntryPointToLine) {
  const auto paths = find_paths_to("jobs.py", 3);
  ASSERT_EQ(paths.size(), 1);
  EXPECT_EQ(paths[0].route, "GET /run");
  EXPECT_THAT(format_steps(paths[0].steps),
              ElementsAre("app.py:4 run", "app.py:7 run", "jobs.py:3 run_job"));
}

TEST(CallPathsTest, RejectsUnknownLocation) {
  EXPECT_EQ(get_error_message([] { find_paths_to("jobs.py", 9); }),
            "'jobs.py' has no line 9: expected 1 to 4");
  EXPECT_EQ(get_error_message([] { find_paths_to("a.py", 1); }),
            "'a.py' is not among the analyzed files");
}

}  // namespace
}  // namespace vulnlore::testing
