#include "e2e/project_fixture.hpp"

namespace vulnlore::testing {
namespace {

class BranchGateTest : public ProjectFixture {
 protected:
  /// Commits `files` on a new branch from main.
  void commit_on_branch(const std::map<std::string, std::string>& files) {
    repository_.run_git("checkout -qfB topic main");
    repository_.commit_files("work", files);
  }
  ProcessResult run_gate(const std::string& flags, int status) const {
    return run_command("vulnlore scan --since main " + flags, status);
  }
};

TEST_F(BranchGateTest, ListsChangedFunctionsWithGlobalRank) {
  commit_on_branch(
      {{"size.c", replace_all(getters_source, "return h", "return h + 1")},
       {"net/parse.c", "// A header.\n" + replace_all(parser_source, "offset", "at")}});
  repository_.run_git("checkout -q main");
  repository_.commit_files("meanwhile", {{"later.c", getters_source}});
  repository_.run_git("checkout -q topic");
  EXPECT_EQ(scan_rows("--since main", {"name", "change"}), Rows{"height changed"});
  EXPECT_THAT(scan_rows("--all", {"name", "rank"}),
              ::testing::IsSupersetOf(scan_rows("--since main", {"name", "rank"})));
  write_project_file("new.c", "int depth(int d) { return d; }\n");
  EXPECT_THAT(scan_rows("--since main", {"name", "change"}), ::testing::Contains("depth added"));
  EXPECT_EQ(scan_rows("--since main --rev HEAD", {"name"}), Rows{"height"});
  EXPECT_EQ(scan_rows("net --since main", {"name"}), Rows{});
  run_gate("--fail-on top:20", 0);
  run_gate("--fail-on top:100", 1);
  run_gate("--fail-on top:none", 2);
  run_command("vulnlore scan --since ''", 2);
}

TEST_F(BranchGateTest, ListsNewTopLevelCodeAndTemplates) {
  commit_on_branch({{"ping.php", "<?php\nexec('ping ' . $_GET['host']);\n"},
                    {"page.twig", "<p>{{ name|raw }}</p>\n"}});
  EXPECT_THAT(scan_rows("--since main", {"kind", "change"}),
              ::testing::UnorderedElementsAre("top_level added", "template added"));
  run_gate("--fail-on top:100", 1);
}

TEST_F(BranchGateTest, ListsFieldThatIsRenamedWithLocal) {
  const std::string source =
      "package a\nfunc make(guest bool) Account {\n\treturn Account{guest: guest}\n}\n";
  repository_.commit_files("add", {{"a.go", source}});
  commit_on_branch({{"a.go", replace_all(source, "guest", "admin")}});
  EXPECT_EQ(scan_rows("--since main", {"name", "change"}), Rows{"make changed"});
}

TEST_F(BranchGateTest, ReportsRevertedFix) {
  for (const auto& replacement :
       {std::string(), "//" + bounds_check, replace_all(bounds_check, " - offset", "")}) {
    commit_on_branch({{"net/parse.c", replace_all(parser_source, bounds_check, replacement)}});
    EXPECT_THAT(run_gate("--fail-on reverted-fix", 1).out,
                HasSubstr(fix_commit_.substr(0, 10) + " 'Fix a heap overflow'"));
  }
  run_command("git mv net wire");
  EXPECT_THAT(run_gate("--format jsonl", 0).out, HasSubstr("\"reverted_fixes\":[\"" + fix_commit_));
}

TEST_F(BranchGateTest, ReadsFilesOutsideSparseCheckout) {
  run_command("vulnlore mark net/parse.c:2 && git add . && git commit -qm mark");
  commit_on_branch({{"net/parse.c", replace_all(parser_source, bounds_check, "")}});
  for (const std::string index : {"--no-sparse-index", "--sparse-index"}) {
    run_command("git sparse-checkout set other " + index + " && test ! -e net");
    run_gate("--fail-on reverted-fix", 1);
    EXPECT_EQ(scan_rows("--since main", {"name", "change"}), Rows{"parse changed"});
    run_command("vulnlore mark --prune");
    EXPECT_EQ(list_marks({"name", "state"}), Rows{"parse lapsed"});
    EXPECT_EQ(scan_rows("--all", {"path"}), (Rows{"size.c", "size.c"}));
  }
}

TEST_F(BranchGateTest, DetectsFixFromMergeMessage) {
  const auto guarded = "int limit = 9;\n" + getters_source;
  repository_.commit_files("plain", {{"size.c", "int plain = 1;\n" + getters_source}});
  commit_on_branch({{"size.c", "int plain = 1;\n" + guarded}});
  repository_.run_git("checkout -q main");
  repository_.run_git("merge -q --no-ff -m 'Merge the fix for CVE-2021-0001' topic");
  commit_on_branch({{"size.c", "int plain = 1;\n" + getters_source}});
  run_gate("--fail-on reverted-fix", 1);
  commit_on_branch({{"size.c", guarded}});
  run_gate("--fail-on reverted-fix", 0);
}

TEST_F(BranchGateTest, DetectsFixBeforeFileRename) {
  run_command("git mv net wire");
  repository_.commit_files("move", {});
  commit_on_branch({{"wire/parse.c", replace_all(parser_source, bounds_check, "")}});
  run_gate("--fail-on reverted-fix", 1);
}

TEST_F(BranchGateTest, AcceptsRefactoringThatPreservesFix) {
  const auto edited = replace_all(parser_source, "return 0", "return 1");
  for (const auto& text : {replace_all(edited, "offset) return", "offset)\n      return"),
                           replace_all(edited, "offset", "at"),
                           replace_all(parser_source, bounds_check, "    fits();\n") +
                               "int fits(void) {\n" + bounds_check + "}\n",
                           std::string()}) {
    commit_on_branch({{"net/parse.c", text}});
    run_gate("--fail-on reverted-fix", 0);
  }
}

TEST_F(BranchGateTest, DistinguishesRenamedConstantFromChangedLimit) {
  const auto make_file = [](const std::string& constants, const std::string& used) {
    return std::map<std::string, std::string>{
        {"limit.c", constants + "int fits(int n) {\n  return n < " + used + ";\n}\n"}};
  };
  repository_.commit_files("add", make_file("int wide = 9;\n", "wide"));
  repository_.commit_files("Fix an overflow", make_file("int narrow = 3;\n", "narrow"));
  repository_.commit_files("tune", make_file("int other;\nint narrow = 4;\nint more;\n", "narrow"));
  commit_on_branch(make_file("int other;\nint most = 4;\nint more;\n", "most"));
  run_gate("--fail-on reverted-fix", 0);
  for (const auto& [constants, used] : {std::pair{"int narrow = 4;\nint most = 99;\n", "most"},
                                        {"int most = 99;\n", "most"},
                                        {"", "INT_MAX"},
                                        {"int wide = 9;\n", "wide"}}) {
    commit_on_branch(make_file(constants, used));
    run_gate("--fail-on reverted-fix", 1);
  }
}

TEST_F(BranchGateTest, DistinguishesRenamedFunctionFromReplacement) {
  const auto make_file = [](const std::string& name, const std::string& body) {
    return "void " + name + "(char *s) { " + body + " }\n";
  };
  const auto make_show_function = [](const std::string& call) {
    return "void show(char *s) {\n" + call + "  puts(s);\n}\n";
  };
  repository_.commit_files("add",
                           {{"show.c", make_file("escape", "quote(s);") + make_show_function("")}});
  repository_.commit_files("Fix XSS", {{"show.c", make_file("escape", "quote(s);") +
                                                      make_show_function("  escape(s);\n")}});
  commit_on_branch(
      {{"show.c", make_file("clean", "quote(s);") + make_show_function("  clean(s);\n")}});
  run_gate("--fail-on reverted-fix", 0);
  commit_on_branch(
      {{"show.c", make_file("count", "strlen(s);") + make_show_function("  count(s);\n")}});
  run_gate("--fail-on reverted-fix", 1);
}

TEST_F(BranchGateTest, ProtectsOnlyFixedPartOfLine) {
  const std::string fixed =
      "int copy(char *to, int n) {\n  int got = read_all(in, to, n - 1);\n}\n";
  repository_.commit_files("add", {{"copy.c", replace_all(fixed, " - 1", "")}});
  repository_.commit_files("Fix an overflow", {{"copy.c", fixed}});
  commit_on_branch({{"copy.c", replace_all(fixed, "int got", "long got")}});
  run_gate("--fail-on reverted-fix", 0);
  for (const auto& [from, to] : {std::pair{" - 1", ""},
                                 {" - 1", " + 1"},
                                 {" - 1", " - 1 + 9"},
                                 {"n - 1", "2 * n - 1"},
                                 {"int got", "// int got"}}) {
    commit_on_branch({{"copy.c", replace_all(fixed, from, to)}});
    run_gate("--fail-on reverted-fix", 1);
  }
}

TEST_F(BranchGateTest, IgnoresRevisionStampsAndQuoteStyle) {
  const std::string fixed =
      "ID = '$Id: a.py,v 1.2 $'\ndef get(path):\n    assert '..' not in path\n    return 0\n";
  repository_.commit_files("Fix a path traversal", {{"a.py", fixed}});
  commit_on_branch({{"a.py", replace_all(replace_all(fixed, "1.2", "1.3"), "'..' not in path",
                                         "\"..\" not in path\n    log(path)")}});
  run_gate("--fail-on reverted-fix", 0);
}

TEST_F(BranchGateTest, DetectsListedFixOutsideFunctions) {
  write_project_file("../known.csv",
                     "commit\n" + repository_.commit_files(
                                      "Tune", {{"size.c", "#define MAX 9\n" + getters_source}}));
  commit_on_branch({{"size.c", getters_source}});
  run_gate("--fail-on reverted-fix", 0);
  EXPECT_THAT(run_gate("--fail-on reverted-fix --fixes ../known.csv", 1).out,
              HasSubstr("#define MAX 9"));
}

TEST_F(BranchGateTest, ReportsRevertedFixDespiteOldMark) {
  const auto unfixed = replace_all(parser_source, bounds_check, "");
  write_project_file("net/parse.c", unfixed);
  run_command("vulnlore mark net/parse.c:1");
  repository_.commit_files("marks", {{"net/parse.c", parser_source}});
  commit_on_branch({{"net/parse.c", unfixed}});
  EXPECT_EQ(scan_rows("--since main", {"name"}), Rows{"parse"});
}

TEST_F(BranchGateTest, PreventsBranchFromDisablingGate) {
  repository_.commit_files("gate", {{".vulnlore.yaml", "fail-on: top:50\n"}});
  const auto changed = replace_all(parser_source, "return 0", "return 1");
  for (const auto* settings : {"exclude: [net/]\n", "{{{"}) {
    commit_on_branch({{"net/parse.c", changed}, {".vulnlore.yaml", settings}});
    EXPECT_THAT(run_gate("", 1).out, HasSubstr("Changes '.vulnlore.yaml'"));
  }
  commit_on_branch({{"net/parse.c", changed}});
  run_command("vulnlore mark net/parse.c:1");
  repository_.commit_files("mark", {});
  EXPECT_THAT(run_gate("", 1).out, HasSubstr("Changes '" + marks_file_name));

  commit_on_branch({{"net/parse.c", "// @generated\n" + changed}});
  EXPECT_THAT(run_gate("", 1).out, HasSubstr("net/parse.c:2"));
  commit_on_branch({{"net/parse.c", changed}});
  run_command("git mv net vendor");
  EXPECT_THAT(run_gate("", 1).out, HasSubstr("Takes 'vendor/parse.c' out of the scan"));
}

TEST_F(BranchGateTest, FailsClosedInShallowClone) {
  commit_on_branch({{"net/parse.c", replace_all(parser_source, "return 0", "return 1")}});
  repository_.run_git("clone -q --depth 2 file://$PWD ../shallow");
  EXPECT_THAT(run_command("vulnlore scan ../shallow --since HEAD~1 --fail-on reverted-fix", 2).err,
              HasSubstr("needs the whole history"));
}

}  // namespace
}  // namespace vulnlore::testing
