#include "scan/marks/marks.hpp"

#include <rapidcheck.h>

#include "base/encoding.hpp"
#include "base/text.hpp"
#include "e2e/project_fixture.hpp"

namespace vulnlore::testing {
namespace {

using ::testing::UnorderedElementsAre;
using MarksTest = ProjectFixture;

TEST_F(MarksTest, HidesMarkedFunction) {
  run_command("cd net && vulnlore mark parse.c:4");
  EXPECT_THAT(scan_rows("", {"name"}), UnorderedElementsAre("width", "height"));
  EXPECT_THAT(scan_rows("--budget 10", {"name"}), UnorderedElementsAre("width", "height"));
  EXPECT_EQ(scan_rows("--no-marks", {"name"}).size(), 3);
}

TEST_F(MarksTest, ShowsVerdictAndNoteOnRequest) {
  run_command("vulnlore mark net/parse.c:4 --verdict unsure --note 'out has no size'");
  EXPECT_EQ(scan_rows("--show-marked --top 1", {"name", "mark", "verdict", "note"}),
            Rows{"parse holds unsure out has no size"});
}

TEST_F(MarksTest, PassesTopGateIfTopFunctionsAreMarked) {
  run_command("vulnlore mark net/parse.c:4");
  run_command("vulnlore scan --fail-on top:30");
  run_command("vulnlore scan --fail-on top:50", 1);
}

TEST_F(MarksTest, ReportsCoveredFractionOfRisk) {
  run_command("vulnlore mark net/parse.c:4 size.c:1 size.c:2");
  EXPECT_THAT(run_command("vulnlore scan").out,
              HasSubstr("3 functions, covering 100.0% of the total risk"));
}

TEST_F(MarksTest, ListsFunctionAgainAfterRemoval) {
  run_command("vulnlore mark net/parse.c:4 size.c:1 size.c:2 && vulnlore mark --remove size.c:2");
  EXPECT_EQ(scan_rows("", {"name"}), Rows{"height"});
}

TEST_F(MarksTest, KeepsNeedsFixFunctionListedAndFailsTopGate) {
  run_command("vulnlore mark size.c:1 size.c:2");
  for (const std::string verdict : {"needs-fix", "'Needs Fix'", "needs_fix"}) {
    run_command("vulnlore mark net/parse.c:4 --verdict " + verdict);
    EXPECT_EQ(scan_rows("", {"name", "mark"}), Rows{"parse holds"}) << verdict;
    EXPECT_THAT(run_command("vulnlore scan --fail-on top:100", 1).out,
                HasSubstr("Failed: 1 function marked needs-fix in the top 100%"));
  }
}

TEST_F(MarksTest, TracksMovedRenamedAndReformattedFunction) {
  run_command("vulnlore mark net/parse.c:1 && git rm -q net/parse.c");
  const auto reformatted =
      replace_all(replace_all(parser_source, "offset", "at"), ";\n", "; /* so */\r\n\n");
  write_project_file("wire/frames.c",
                     getters_source + replace_all(reformatted, "parse", "read_frames"));
  EXPECT_EQ(list_marks({"state", "path", "name", "line"}),
            Rows{"holds wire/frames.c read_frames 3"});
  run_command("vulnlore mark --prune");
  EXPECT_EQ(extract_fields(scratch_.read_file("r/" + marks_file_name), {"name"}),
            Rows{"read_frames"});
}

TEST_F(MarksTest, LapsesWhenFingerprintChanges) {
  run_command("vulnlore mark net/parse.c:1");
  for (const auto& [from, to] : {std::pair{"size >", "size >="},
                                 {"+ 2,", "+ 3,"},
                                 {"memcpy", "memmove"},
                                 {"length - offset", "offset - length"},
                                 {"    if (size", "    // if (size"},
                                 {"  return 0;", "#ifdef X\n  return 0;\n#endif"}}) {
    write_project_file("net/parse.c", replace_all(parser_source, from, to));
    EXPECT_EQ(scan_rows("--top 1", {"name", "mark"}), Rows{"parse lapsed"}) << to;
  }
  EXPECT_THAT(run_command("vulnlore scan").out, HasSubstr("mark lapsed"));
  run_command("vulnlore mark net/parse.c:1 --verdict unsure");
  EXPECT_EQ(list_marks({"state", "verdict"}), Rows{"holds unsure"});
}

TEST_F(MarksTest, LapsesOnDecoratorOrSignificantNewlineChange) {
  const std::string method = "class A {\n  @Auth()\n  f(a) {\n    return a;\n  }\n}\n";
  repository_.commit_files("add", {{"a.ts", method}});
  run_command("vulnlore mark a.ts:3");
  for (const auto& text :
       {replace_all(method, "Auth", "Public"), replace_all(method, "return", "return\n")}) {
    write_project_file("a.ts", text);
    EXPECT_EQ(list_marks({"state"}), Rows{"lapsed"}) << text;
    EXPECT_EQ(scan_rows("--since HEAD", {"name"}), Rows{"f"}) << text;
  }
}

TEST_F(MarksTest, IgnoresPreexistingDuplicateFunction) {
  repository_.commit_files("copy", {{"old/parse.c", parser_source}});
  run_command("vulnlore mark net/parse.c:1");
  EXPECT_EQ(scan_rows("--top 1", {"path"}), Rows{"old/parse.c"});
  run_command("git mv net wire");
  write_project_file("wire/parse.c", replace_all(parser_source, bounds_check, ""));
  EXPECT_EQ(list_marks({"state", "path"}), Rows{"lapsed wire/parse.c"});
  run_command("rm -r wire");
  EXPECT_EQ(list_marks({"state"}), Rows{"gone"});
  run_command("vulnlore mark --prune");
  EXPECT_EQ(list_marks({"state"}), Rows{});
}

TEST_F(MarksTest, IgnoresMarksOutsideScannedPaths) {
  run_command("vulnlore mark size.c:1");
  EXPECT_THAT(run_command("vulnlore scan net").out, Not(HasSubstr("Lapsed")));
}

TEST_F(MarksTest, TracksFunctionWithoutRepository) {
  run_command("rm -rf .git && vulnlore mark net/parse.c:1 && mv net/parse.c moved.c");
  EXPECT_EQ(scan_rows("", {"name"}).size(), 2);
}

TEST_F(MarksTest, MergesMarksFromTwoBranches) {
  repository_.commit_files("Merge marks by line",
                           {{".gitattributes", marks_file_name + " merge=union\n"}});
  run_command("git checkout -qb other && vulnlore mark size.c:1 net/parse.c:1");
  repository_.commit_files("one", {});
  run_command("git checkout -q main && vulnlore mark size.c:2 net/parse.c:1 --note too");
  repository_.commit_files("two", {});
  repository_.merge_branch("other");
  EXPECT_EQ(scan_rows("", {"name"}), Rows{});
  EXPECT_EQ(scan_rows("--rev HEAD~1", {"name"}), Rows{"width"});
}

TEST_F(MarksTest, KeepsConcurrentlyAddedMarks) {
  std::string source;
  for (int i = 0; i < 12; ++i) source += "int f" + std::to_string(i) + "(void) { return 1; }\n";
  write_project_file("many.c", source);
  run_command("for i in $(seq 12); do vulnlore mark many.c:$i & done; wait");
  EXPECT_EQ(list_marks({"state"}), Rows(12, "holds"));
}

TEST_F(MarksTest, ReportsInvalidLineWithoutModifyingFile) {
  run_command("vulnlore mark size.c:1");
  const auto valid_line = scratch_.read_file("r/" + marks_file_name);
  for (const auto& [invalid_line, message] :
       {std::pair<std::string, std::string>{"<<<<<<< HEAD\n", "a merge conflict"},
        {valid_line.substr(0, 30), ""},
        {replace_all(valid_line, "\"format\":1", "\"format\":2"), "mark format 2 needs a later"},
        {replace_all(valid_line, "size.c", "../size.c"), "'path' must"}}) {
    write_project_file(marks_file_name, valid_line + invalid_line);
    EXPECT_THAT(run_command("vulnlore mark size.c:2", 2).err, HasSubstr("jsonl:2: " + message));
    EXPECT_THAT(run_command("vulnlore scan", 3).err, HasSubstr("jsonl:2: " + message));
    run_command("vulnlore scan -o " + marks_file_name, 2);
    EXPECT_EQ(scratch_.read_file("r/" + marks_file_name), valid_line + invalid_line);
  }
  write_project_file(marks_file_name, "\xEF\xBB\xBF" + replace_all(valid_line, "\n", "\r\n\r\n"));
  EXPECT_EQ(list_marks({"state", "name"}), Rows{"holds width"});
}

TEST_F(MarksTest, RejectsSymlinkedMarksFile) {
  scratch_.write_file("outside", "");
  run_command("ln -s ../outside " + marks_file_name);
  EXPECT_THAT(run_command("vulnlore mark size.c:1", 2).err, HasSubstr("not a link"));
  EXPECT_EQ(scratch_.read_file("outside"), "");
}

TEST_F(MarksTest, RejectsInvalidLocation) {
  EXPECT_THAT(run_command("vulnlore mark size.c:1 size.c:9", 2).err,
              HasSubstr("size.c:9: there is no"));
  EXPECT_THAT(run_command("vulnlore mark size.c", 2).err, HasSubstr("not FILE:LINE"));
  EXPECT_EQ(list_marks({"state"}), Rows{});
}

TEST(MarksFileTest, RoundTripsArbitraryNote) {
  const ScratchDirectory scratch;
  EXPECT_TRUE(rc::check([&](const std::string& bytes, std::uint64_t code) {
    const std::vector<marks::Mark> marks = {{.path = "a b/c.c",
                                             .name = "f",
                                             .fingerprint = code,
                                             .verdict = "ok",
                                             .note = to_utf8(bytes)}};
    marks::edit_marks(scratch.get_path(), [&](auto& all) { all = marks; });
    RC_ASSERT((marks::parse_marks(
                   marks::read_project_file(marks::marks_file, scratch.get_path())) == marks));
  }));
}

TEST(CompletionTest, CompletesCommandsFlagsAndChoicesInBash) {
  const ScratchDirectory scratch;
  scratch.write_file("tab", R"script(source <(vulnlore completion bash)
COMP_WORDS=(vulnlore "$@") COMP_CWORD=$#
_vulnlore; echo -n "${COMPREPLY[*]}")script");
  EXPECT_EQ(scratch.run_shell("bash tab sca").out, "scan");
  EXPECT_EQ(scratch.run_shell("bash tab scan . --sin").out, "--since");
  EXPECT_EQ(scratch.run_shell("bash tab scan --format js").out, "json jsonl");
  EXPECT_EQ(scratch.run_shell("bash tab corpus sta").out, "stats");
  EXPECT_EQ(scratch.run_shell("bash tab scan --model ''").out, "");
}

TEST_F(MarksTest, PreservesTimestampWithoutTimeZone) {
  run_command("vulnlore mark size.c:1 && sed -i 's/\"time\":\"[^\"]*/\"time\":\"2024-05-01/' " +
              marks_file_name);
  EXPECT_EQ(list_marks({"state", "time"}), Rows{"holds 2024-05-01"});
}

}  // namespace
}  // namespace vulnlore::testing
