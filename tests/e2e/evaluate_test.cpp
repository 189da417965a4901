#include <nlohmann/json.hpp>

#include "support/helpers.hpp"
#include "support/scratch_directory.hpp"

namespace vulnlore::testing {
namespace {

using nlohmann::json;

constexpr auto predictions =
    "label,score,role,lines\n"
    "1,0.9,positive,40\n0,0.8,hard,45\n1,0.6,positive,5\n0,0.4,hard,6\n"
    "0,0.5,easy,2\n0,0.1,easy,1\n0,0.1,easy,1\n";

ProcessResult run_evaluate(std::string_view text,
                           std::vector<std::string> flags = {"--format", "json"}) {
  const ScratchDirectory scratch;
  scratch.write_file("p.csv", text);
  flags.insert(flags.begin(), {"evaluate", "p.csv"});
  return scratch.run_vulnlore(flags);
}

TEST(EvaluateCommandTest, ReportsMetricsPerNegativeRoleWithLengthBaseline) {
  const auto result = json::parse(run_evaluate(predictions).out);
  EXPECT_EQ(result["precision"], 0.5);
  EXPECT_EQ(result["recall"], 1);
  EXPECT_DOUBLE_EQ(result["f1"], 2.0 / 3);
  EXPECT_DOUBLE_EQ(result["mcc"], 6 / std::sqrt(120));
  EXPECT_EQ(result["auc"], 0.9);
  EXPECT_EQ(result["recall_in_budget"], 0.25);
  std::map<std::string, double> aucs;
  for (const auto& row : result["results"]) {
    aucs[row["against"].get<std::string>() + ' ' + row["ranker"].get<std::string>()] = row["auc"];
  }
  const std::map<std::string, double> expected = {{"all model", 0.9},   {"all length", 0.7},
                                                  {"hard model", 0.75}, {"hard length", 0.25},
                                                  {"easy model", 1},    {"easy length", 1}};
  EXPECT_EQ(aucs, expected);
}

TEST(EvaluateCommandTest, WidensIntervalsWhenResamplingProjects) {
  std::string csv_text = "label,score,project\n";
  for (int i = 0; i < 600; ++i) {
    const int project = i / 100;
    csv_text += std::to_string(i % 2) + ',' + std::to_string(project < 4 ? i % 2 : 1 - i % 2) +
                ",p" + std::to_string(project) + '\n';
  }
  const auto by_project = json::parse(run_evaluate(csv_text).out);
  const auto by_row = json::parse(run_evaluate(csv_text.replace(12, 7, "comment")).out);
  EXPECT_EQ(by_project["resampled"], "projects");
  EXPECT_NEAR(by_row["auc_low"], 0.63, 0.01);
  EXPECT_LT(by_project["auc_low"], 0.4);
}

TEST(EvaluateCommandTest, ReportsUndefinedMetricsAsNull) {
  const auto result =
      json::parse(run_evaluate(predictions, {"--threshold", "2", "--format", "json"}).out);
  EXPECT_TRUE(result["precision"].is_null());
  EXPECT_TRUE(result["mcc"].is_null());
  EXPECT_THAT(run_evaluate(predictions, {"--threshold", "2"}).out, HasSubstr("undefined"));
}

TEST(EvaluateCommandTest, ParsesSpreadsheetExports) {
  EXPECT_EQ(
      run_evaluate("My model\r\nScore;Label\r\n0,75;TRUE\r\n\r\n40%;false\r\n6E-1;no\r\n").out,
      run_evaluate("{\"label\":1,\"score\":0.75}\n{\"label\":0,\"score\":0.4}\n"
                   "{\"label\":false,\"score\":0.6}\n")
          .out);
}

TEST(EvaluateCommandTest, ReportsCauseOfInvalidInput) {
  const std::map<std::string, std::string> causes = {
      {"label,score\n1,0.5\n0,high\n", "p.csv:3: the score 'high' is not a number"},
      {"label,score\n1,nan\n", "p.csv:2: the score 'nan'"},
      {"label,score\n2,0.5\n", "p.csv:2: the label '2'"},
      {"label,score\n1,0.5\n1,0.2\n", "one class only"},
      {"label,score,role\n0,0.5,positive\n", "contradicts"},
      {"label,score,lines\n0,0.5,3\n1,0.5,\n", "p.csv:3: 'lines'"},
      {"label,guess\n1,1\n", "'score'"}};
  for (const auto& [text, cause] : causes) {
    const auto outcome = run_evaluate(text);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
}

}  // namespace
}  // namespace vulnlore::testing
