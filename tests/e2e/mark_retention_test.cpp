// Tests that a mark and its note persist across every change except deletion of the marked code.

#include <fmt/format.h>

#include "e2e/project_fixture.hpp"

namespace vulnlore::testing {
namespace {

using ::testing::UnorderedElementsAre;
using MarkRetentionTest = ProjectFixture;

const std::string callbacks_source =
    "first.forEach(function (item) {\n  open(item);\n});\n"
    "second.forEach(function (item) {\n  close(item);\n});\n";

TEST_F(MarkRetentionTest, PruneKeepsMarkOfUnparsableFile) {
  run_command("vulnlore mark net/parse.c:1");
  for (const auto& text : {std::string("/* \0 */", 7) + parser_source,
                           parser_source + std::string(std::size_t{11} << 20, '\n'),
                           "int parse(char *packet {\n/* " + parser_source}) {
    write_project_file("net/parse.c", text);
    run_command("vulnlore mark --prune");
    write_project_file("net/parse.c", parser_source);
    ASSERT_EQ(list_marks({"state"}), Rows{"holds"}) << text.substr(0, 40);
  }
}

TEST_F(MarkRetentionTest, PruneKeepsMarkOfFunctionHiddenBySyntaxError) {
  write_project_file("a.py", "def check(token):\n    return token\n");
  run_command("vulnlore mark a.py:1");
  write_project_file("a.py", "values = [(\n<<<<<<< HEAD\ndf check(token:\n");
  run_command("vulnlore mark --prune");
  EXPECT_EQ(list_marks({"state", "name"}), Rows{"left out check"});
}

TEST_F(MarkRetentionTest, PruneKeepsMarkBehindDanglingSymlink) {
  run_command("vulnlore mark size.c:1 && ln -sf absent size.c && vulnlore mark --prune");
  EXPECT_EQ(list_marks({"state"}), Rows{"left out"});
}

TEST_F(MarkRetentionTest, PruneKeepsMarkInUninitializedSubmodule) {
  GitRepository library(scratch_, "library");
  library.commit_files("start", {{"src/a.c", "int a(void) { return 1; }\n"}});
  repository_.run_git("-c protocol.file.allow=always submodule -q add ../library library");
  repository_.commit_files("Add the library", {});
  run_command("vulnlore mark --root . library/src/a.c:1 && git submodule -q deinit -f library");
  run_command("vulnlore mark --prune");
  EXPECT_EQ(list_marks({"state", "name"}), Rows{"left out a"});
}

TEST_F(MarkRetentionTest, PruneRemovesMarkOfDeletedFile) {
  run_command("vulnlore mark net/parse.c:1 && rm net/parse.c && vulnlore mark --prune");
  EXPECT_EQ(list_marks({"state"}), Rows{});
}

TEST_F(MarkRetentionTest, KeepsLapsedMarkOnItsOwnAnonymousFunction) {
  repository_.commit_files("Add", {{"a.js", callbacks_source}});
  run_command("vulnlore mark a.js:5");
  write_project_file("a.js", replace_all(callbacks_source, "close", "shut"));
  EXPECT_EQ(list_marks({"state", "line"}), Rows{"lapsed 4"});
}

TEST_F(MarkRetentionTest, KeepsNoteWhenAnotherAnonymousFunctionIsMarked) {
  repository_.commit_files("Add", {{"a.js", callbacks_source}});
  run_command("vulnlore mark a.js:2 --note first && sed -i 1,3d a.js");
  run_command("vulnlore mark a.js:2 --note second");
  EXPECT_THAT(list_marks({"state", "note"}), UnorderedElementsAre("gone first", "holds second"));
}

TEST_F(MarkRetentionTest, ResolvesHandlerMarkStoredAsAnonymous) {
  write_project_file("a.js", "app.get('/a', function (request, response) {\n  send(1);\n});\n");
  run_command("vulnlore mark a.js:2 && sed -i 's|GET /a|(anonymous)|' " + marks_file_name);
  EXPECT_EQ(list_marks({"state", "name"}), Rows{"holds GET /a"});
}

struct MemberCase {
  std::string path;
  /// Line 2 is in a function in which `guest` is both a local variable and a member.
  std::string source;
};

TEST_F(MarkRetentionTest, LapsesWhenMemberIsRenamedWithLocal) {
  for (const auto& [path, source] : std::vector<MemberCase>{
           {"a.go", "package a\nfunc F(guest, token bool) A { return A{guest: guest, x: token} }"},
           {"a.rs", "\nfn f(guest: bool, token: u8) -> A { use_it(token); A { guest } }"},
           {"b.rs", "\nfn f(guest: bool, token: A) { check!(guest, token.guest); }"},
           {"a.cs",
            "class C {\nA F(bool guest, int token) { return new A(token) { guest = guest }; } }"},
           {"b.cs",
            "class C {\nobject F(bool guest, int token) { G(token); return new { guest }; } }"},
           {"a.ts", "class A {\nconstructor(private guest: boolean, token: T) { g(token); } }"},
           {"a.php", "<?php\nfunction f($guest, $token) { A::$guest = $guest + $token; }"},
           {"b.php", "<?php\nfunction f($token) { global $guest; $guest = $token; }"},
           {"a.cpp", "struct A {\nA(int guest, int token) : guest(guest) { g(token); } };"}}) {
    write_project_file(path, source);
    run_command(fmt::format("rm -f {} && vulnlore mark {}:2", marks_file_name, path));
    write_project_file(path, replace_all(source, "token", "credential"));
    EXPECT_EQ(list_marks({"state"}), Rows{"holds"}) << path;
    write_project_file(path, replace_all(source, "guest", "admin"));
    EXPECT_EQ(list_marks({"state"}), Rows{"lapsed"}) << path;
  }
}

TEST_F(MarkRetentionTest, ResolvesMarkStoredWithoutMemberNames) {
  write_project_file("a.rs", "fn f(guest: bool) -> A { A { guest } }\n");
  write_project_file(
      marks_file_name,
      R"({"path":"a.rs","scope":"","name":"f","verdict":"ok","note":"","time":"2027-01-08T14:10:49Z","commit":"","signature":"d9aff3dc","code":"de6fcc02eff11830","format":1})");
  EXPECT_EQ(list_marks({"state"}), Rows{"holds"});
}

}  // namespace
}  // namespace vulnlore::testing
