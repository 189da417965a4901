// Tests input files that are spreadsheet exports, manually edited, or over a size limit.

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "support/helpers.hpp"
#include "support/scratch_directory.hpp"

namespace vulnlore::testing {
namespace {

using nlohmann::json;

class InputFilesTest : public ::testing::Test {
 protected:
  InputFilesTest() {
    scratch_.write_file("a.c", "int kept(int n) {\n  return n + 1;\n}\n");
    scratch_.write_file("gen/b.c", "int made(int n) {\n  return n + 2;\n}\n");
  }

  ProcessResult run_with_file(const std::string& command, std::string_view name,
                              std::string_view text) {
    scratch_.write_file(name, text);
    return scratch_.run_shell("vulnlore " + command);
  }

  ProcessResult scan_with_settings(std::string_view text) {
    return run_with_file("scan . --format csv", ".vulnlore.yaml", text);
  }

  ScratchDirectory scratch_;
};

TEST_F(InputFilesTest, AppliesSettingsWithCarriageReturns) {
  const auto listed = scan_with_settings("# Ours\rexclude: gen/\r").out;
  EXPECT_THAT(listed, HasSubstr("kept"));
  EXPECT_THAT(listed, Not(HasSubstr("made")));
}

TEST_F(InputFilesTest, RejectsInvalidSettings) {
  EXPECT_THAT(scan_with_settings("exclude: gen/, docs/").err,
              HasSubstr(":1: exclude: write several patterns"));
  EXPECT_THAT(scan_with_settings("exclude: [gen\\b.c]").err,
              HasSubstr("use / as the path separator"));
  EXPECT_THAT(scan_with_settings("budget: 5.000").err,
              HasSubstr("budget: expected a whole number"));
}

TEST_F(InputFilesTest, KeepsLatestMarkAcrossTimeZones) {
  scratch_.run_vulnlore({"mark", "a.c:1"});
  auto mark = json::parse(scratch_.read_file(".vulnlore-marks.jsonl"));
  mark["time"] = "2021-12-10T06:30:00Z";
  scratch_.write_file(".vulnlore-marks.jsonl", mark.dump());
  mark.update(
      {{"time", "2021-12-10 02:00:00.5-05:00"}, {"verdict", " Needs-Fix"}, {"format", 1.0}});
  ASSERT_EQ(run_with_file("mark --import new", "new", "```json\r" + mark.dump() + "\r```").status,
            0);
  const auto stored = scratch_.read_file(".vulnlore-marks.jsonl");
  EXPECT_EQ(json::parse(stored)["time"], "2021-12-10T07:00:00Z");
  EXPECT_EQ(json::parse(stored)["verdict"], "needs-fix");
}

TEST_F(InputFilesTest, RejectsMarkWithAmbiguousTime) {
  scratch_.run_vulnlore({"mark", "a.c:1"});
  const auto stored = scratch_.read_file(".vulnlore-marks.jsonl");
  auto mark = json::parse(stored);
  mark["time"] = "10/12/2021";
  EXPECT_THAT(run_with_file("mark --import new", "new", mark.dump()).err,
              HasSubstr("new:1: invalid time '10/12/2021'"));
  EXPECT_EQ(scratch_.read_file(".vulnlore-marks.jsonl"), stored);
}

TEST_F(InputFilesTest, ParsesCommitHashOrReportsRow) {
  const auto mined = run_with_file("mine f.csv --functions plain --language c -o c.db", "f.csv",
                                   "project,commit,date,label,before\n"
                                   "p,abc1234?w=1,2021/03/14,1,int\u00a0f(int n) { return g(n); }\n"
                                   "p,1.23E+39,,1,int h(int n) { return n; }\n");
  EXPECT_EQ(mined.status, 3);
  EXPECT_THAT(mined.err, HasSubstr("f.csv:3: '1.23E+39' is neither a commit hash"));
  const auto row =
      json::parse(scratch_.run_shell("vulnlore corpus export c.db --format jsonl").out);
  EXPECT_EQ(row["name"], "f");
  EXPECT_THAT(row["commit"].get<std::string>(), HasSubstr("abc1234"));
  EXPECT_THAT(row.dump(), HasSubstr("2021-03-14"));
}

TEST_F(InputFilesTest, ImportsProjectNamesCaseInsensitively) {
  run_with_file(
      "mine f.csv --functions plain --language c -o c.db", "f.csv",
      "project,label,before\nAcme,1,int f(int n) { return g(n); }\nacme,1,int h() { return 1; }\n");
  const auto rows =
      json::parse(scratch_.run_shell("vulnlore corpus export c.db --format json").out);
  ASSERT_EQ(rows.size(), 2);
  for (const auto& row : rows) EXPECT_EQ(row["repository"], "Acme");
}

TEST_F(InputFilesTest, EvaluatesProjectNamesCaseInsensitively) {
  const auto evaluation =
      run_with_file("evaluate p.csv --format json", "p.csv",
                    "project,label,score\na,1,1\nA,0,0\nb,1,1\nB,0,0\nc,1,1\nC,0,0\n");
  EXPECT_NE(json::parse(evaluation.out)["resampled"], "projects");
}

TEST_F(InputFilesTest, RejectsScoresWithAmbiguousSeparators) {
  EXPECT_THAT(run_with_file("evaluate p.csv", "p.csv", "label,score\n0,980.5\n1,\"1,200\"\n").err,
              HasSubstr("p.csv:3: at '1,200' the scores have both points and commas"));
}

TEST_F(InputFilesTest, RejectsOversizedDesignBeforeExpansion) {
  std::string values = "0";
  for (int i = 1; i < 300; ++i) values += fmt::format(", {}", i);
  const auto design = fmt::format("experiments:\n- {{name: a, b: [{0}], c: [{0}], d: {1}}}", values,
                                  std::string(100'000, 'x'));
  EXPECT_THAT(run_with_file("study d.yaml --dry-run -o out", "d.yaml", design).err,
              HasSubstr("d.yaml:2: the cells' settings take more than 512 MiB"));
}

}  // namespace
}  // namespace vulnlore::testing
