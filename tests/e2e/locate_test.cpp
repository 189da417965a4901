#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "support/git_repository.hpp"
#include "support/helpers.hpp"
#include "support/rows.hpp"

namespace vulnlore::testing {
namespace {

using nlohmann::json;
using Rows = std::vector<std::string>;

constexpr auto advisory_text =
    "The read_chunk function in chunk.c in Larkspur before 1.2 has a heap-based buffer overflow "
    "via a crafted chunk length.";

std::string make_chunk_reader(std::string_view guard, int size) {
  return fmt::format(
      "int read_chunk(char *to, const char *from, int length) {{\n{}"
      "  memcpy(to, from, length);\n  return length + {};\n}}\n",
      guard, size);
}

/// `read_chunk` changes before each of three releases. The change before 1.2 is the fix, returned
/// in `fix`.
void make_history(GitRepository& fixture, std::string& fix) {
  constexpr auto guard = "  if (length > MAX_CHUNK_LENGTH || length < 0) return -1;\n";
  const auto create_release = [&](const std::string& version) {
    for (const auto* topic : {"colours", "menus", "fonts"}) {
      fixture.commit_files(fmt::format("Tidy the {} for {}", topic, version),
                           {{fmt::format("{}.c", topic),
                             fmt::format("int {}(void) {{\n  return {};\n}}\n", topic, version)}});
    }
    fixture.run_git("tag v" + version);
  };
  fixture.commit_files("Start", {{"chunk.c", make_chunk_reader("", 0)}});
  create_release("1.0");
  fixture.commit_files("Count the chunk's header", {{"chunk.c", make_chunk_reader("", 4)}});
  create_release("1.1");
  fix =
      fixture.commit_files("Check the chunk's length", {{"chunk.c", make_chunk_reader(guard, 4)}});
  create_release("1.2");
  fixture.commit_files("Count the chunk's trailer", {{"chunk.c", make_chunk_reader(guard, 8)}});
  create_release("1.3");
}

class LocateTest : public ::testing::Test {
 protected:
  LocateTest() { make_history(fixture_, fix_); }

  json locate_record(json record, const std::string& repository = "larkspur") {
    record.emplace("id", "A");
    scratch_.write_file("a.jsonl", record.dump());
    const auto outcome =
        scratch_.run_vulnlore({"locate", repository, "a.jsonl", "--format", "jsonl"});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return json::parse(outcome.out);
  }

  json locate_description(const std::string& description,
                          const std::string& repository = "larkspur") {
    return locate_record({{"description", description}}, repository);
  }

  /// Returns the verdict of `check` on an advisory that links `commits` and states that `version`
  /// is fixed.
  std::string get_verdict(const std::string& version, const Rows& commits,
                          const std::string& product = "Larkspur") {
    auto text = fmt::format("{} before {} has a buffer overflow.", product, version);
    for (const auto& commit : commits) text += fmt::format(" It is fixed in commit {}.", commit);
    scratch_.write_file("a.txt", text);
    const auto rows = scratch_.run_shell("vulnlore check a.txt --repo larkspur --format jsonl").out;
    return extract_fields(rows, {"verdict"}).back();
  }

  ScratchDirectory scratch_;
  GitRepository fixture_{scratch_, "larkspur"};
  std::string fix_;
};

TEST_F(LocateTest, FindsFixFromDescriptionWithEvidence) {
  const auto found = locate_description(advisory_text);
  EXPECT_EQ(found["convincing"], true);
  const auto& first = found["commits"][0];
  EXPECT_EQ(first["commit"], fix_);
  EXPECT_EQ(first["releases"], json({"v1.2"}));
  EXPECT_EQ(first["functions"][0]["name"], "read_chunk");
  EXPECT_THAT(first["evidence"].get<Rows>(),
              ::testing::IsSupersetOf(
                  {"changes chunk.c", "changes the function read_chunk", "between v1.1 and v1.2"}));
}

TEST_F(LocateTest, PrefersLinkOrIdToDescription) {
  const auto linked =
      fixture_.commit_files("Something else", {{"b.c", "int b(void) { return 1; }\n"}});
  const auto named =
      fixture_.commit_files("Fix CVE-2015-0007", {{"b.c", "int b(void) { return 2; }\n"}});
  const json link = {{"type", "FIX"}, {"url", "https://github.com/o/larkspur/commit/" + linked}};
  const auto by_link = locate_record(
      {{"modified", "2015-02-01T00:00:00Z"}, {"details", advisory_text}, {"references", {link}}});
  EXPECT_EQ(by_link["commits"][0]["commit"], linked);
  EXPECT_LT(by_link["commits"][1]["score"], 0.5);
  const auto by_id = locate_record({{"id", "CVE-2015-0007"}, {"description", "Larkspur crashes."}});
  EXPECT_EQ(by_id["commits"][0]["commit"], named);
  EXPECT_EQ(by_id["convincing"], true);
}

TEST_F(LocateTest, RanksFixAboveItsMerge) {
  fixture_.run_git("checkout -q -b glyph_at-overflow");
  const auto fix = fixture_.commit_files(
      "Adjust", {{"fonts.c", "int glyph_at(int n) {\n  return n < GLYPHS ? table[n] : 0;\n}\n"}});
  fixture_.run_git("checkout -q -");
  fixture_.commit_files("Other work", {{"NEWS", "none"}});
  const auto merge = fixture_.merge_branch("glyph_at-overflow");
  const auto found =
      locate_description("Larkspur 1.3 has an overflow in glyph_at in fonts.c.")["commits"];
  EXPECT_EQ(found[0]["commit"], fix);
  EXPECT_EQ(found[1]["commit"], merge);
}

TEST_F(LocateTest, ListsFixWithoutItsMergeInCsv) {
  fixture_.run_git("checkout -q -b glyph_at-overflow");
  const auto fix = fixture_.commit_files(
      "Adjust", {{"fonts.c", "int glyph_at(int n) {\n  return n < GLYPHS ? table[n] : 0;\n}\n"}});
  fixture_.run_git("checkout -q -");
  fixture_.commit_files("Other work", {{"NEWS", "none"}});
  const auto merge = fixture_.merge_branch("glyph_at-overflow");
  scratch_.write_file("a.txt", "Larkspur 1.3 has an overflow in glyph_at in fonts.c.");
  const auto rows =
      scratch_.run_shell("vulnlore locate larkspur a.txt --format csv --min-confidence 0").out;
  EXPECT_THAT(rows, HasSubstr(fix));
  EXPECT_THAT(rows, ::testing::Not(HasSubstr(merge)));
}

TEST_F(LocateTest, LowersConfidenceForOtherProduct) {
  const auto found = locate_description(
      "Quillwort before 1.2 has a buffer overflow in chunk.c via a chunk length.");
  EXPECT_EQ(found["convincing"], false);
  EXPECT_THAT(found["doubts"].dump(), HasSubstr("Quillwort, which does not seem to be this"));
}

TEST_F(LocateTest, MatchesProductToReadmeTitle) {
  fixture_.commit_files("Add a README", {{"README.md", "# Apache Delphinium\n"}});
  const auto get_warnings = [&](const std::string& product) {
    return locate_description(product + " before 1.2 has a buffer overflow.")["doubts"].dump();
  };
  EXPECT_EQ(get_warnings("Apache Delphinium Server"), "[]");
  EXPECT_THAT(get_warnings("Apache Quillwort"), HasSubstr("does not seem to be this project"));
}

TEST_F(LocateTest, WarnsAboutMissingTagsAndHistory) {
  EXPECT_THAT(locate_description("Larkspur before 7.7 has a buffer overflow.")["doubts"].dump(),
              HasSubstr("no tag matches 7.7"));
  scratch_.run_shell("git clone -q --depth 5 file://$PWD/larkspur shallow/larkspur");
  const auto shallow = locate_description(advisory_text, "shallow/larkspur");
  EXPECT_EQ(shallow["convincing"], false);
  EXPECT_THAT(shallow["doubts"].dump(), HasSubstr("shallow"));
  fixture_.run_git("tag -d v1.0 v1.1 v1.2 v1.3");
  EXPECT_THAT(locate_description(advisory_text)["doubts"].dump(), HasSubstr("no release tags"));
}

TEST_F(LocateTest, UpdatesCacheForNewAndDeletedBranches) {
  const auto before = locate_description(advisory_text);
  fixture_.run_git("checkout -q -b topic");
  const auto late =
      fixture_.commit_files("Reject huge glyphs", {{"glyph.c", "int glyph_at(void) {}\n"}});
  fixture_.run_git("checkout -q -");
  const std::string glyphs = "Larkspur crashes on huge glyphs in glyph_at in glyph.c.";
  EXPECT_EQ(locate_description(glyphs)["commits"][0]["commit"], late);
  fixture_.run_git("branch -D topic");
  EXPECT_THAT(locate_description(glyphs).dump(), Not(HasSubstr(late)));
  EXPECT_EQ(locate_description(advisory_text), before);
}

TEST_F(LocateTest, WritesOnlyConfidentFixesToCsv) {
  scratch_.write_file("a.csv", fmt::format("id,description\nCVE-2015-0001,{}\nCVE-2015-0002,{}\n",
                                           advisory_text, "Quillwort 9 has XSS."));
  const auto chain = scratch_.run_shell(
      "vulnlore locate larkspur a.csv --format csv -o fixes.csv &&"
      "vulnlore mine fixes.csv --offline -o c.db >&2 &&"
      "vulnlore backtest larkspur --fixes fixes.csv >&2 &&"
      "vulnlore scan larkspur --fixes fixes.csv >&2 &&"
      "vulnlore corpus export c.db --role positive --format jsonl");
  ASSERT_EQ(chain.status, 0) << chain.err;
  EXPECT_EQ(extract_fields(chain.out, {"advisory", "commit", "name"}),
            Rows{fmt::format("CVE-2015-0001 {} read_chunk", fix_)});
  EXPECT_THAT(chain.err, HasSubstr("CVE-2015-0002: nothing is convincing"));
}

TEST_F(LocateTest, CheckReportsFixedVersionWithoutFix) {
  const auto run_check = [&](const std::string& version) {
    scratch_.write_file("a.txt",
                        fmt::format("Larkspur before {} has a buffer overflow. It is fixed in "
                                    "commit {}.",
                                    version, fix_));
    return scratch_.run_vulnlore({"check", "a.txt", "--repo", "larkspur"});
  };
  EXPECT_EQ(run_check("1.2").status, 0);
  const auto early = run_check("1.1");
  EXPECT_EQ(early.status, 1);
  EXPECT_THAT(early.out, HasSubstr("v1.1 contains neither the fix"));
  EXPECT_THAT(early.out, HasSubstr("v1.2"));
}

TEST_F(LocateTest, CheckHandlesRevertsTestsAndOtherProducts) {
  const auto test =
      fixture_.commit_files("Add a test", {{"tests/glyph_test.c", "int t(void) {}\n"}});
  const auto make_reader = [](const std::string& name, const std::string& guard) {
    return fmt::format("int {}(int n) {{\n{}  return table[n];\n}}\n", name, guard);
  };
  const std::string guard = "  if (n < 0 || n >= NUMBER_OF_ENTRIES_IN_THE_TABLE)\n    return -1;\n";
  fixture_.commit_files("Add two",
                        {{"g.c", make_reader("glyph", "")}, {"k.c", make_reader("kern", "")}});
  fixture_.commit_files("The same guard elsewhere", {{"k.c", make_reader("kern", guard)}});
  fixture_.run_git("tag v2.0");
  const auto fix = fixture_.commit_files("Guard", {{"g.c", make_reader("glyph", guard)}});
  fixture_.commit_files("Revert\n\nThis reverts commit " + fix + ".",
                        {{"g.c", make_reader("glyph", "")}});
  fixture_.run_git("tag v2.1");
  fixture_.commit_files(
      "On one line",
      {{"g.c",
        make_reader("glyph", "if (n<0 || n>=NUMBER_OF_ENTRIES_IN_THE_TABLE) return -1;\n")}});
  fixture_.run_git("tag v2.2");
  EXPECT_EQ(get_verdict("2.0", {test, fix}), "underclaim");
  EXPECT_EQ(get_verdict("2.1", {fix}), "underclaim");
  EXPECT_EQ(get_verdict("2.2", {fix}), "agreement");
  EXPECT_EQ(get_verdict("2.0", {fix_, fix}), "cant_tell");
  EXPECT_EQ(get_verdict("2.0", {fix}, "Quillwort"), "cant_tell");
}

TEST_F(LocateTest, AssignsRevertedFixToWindowOfReapplication) {
  const std::string unguarded = "int glyph_at(int n) {\n  return table[n];\n}\n";
  const std::string guarded =
      "int glyph_at(int n) {\n  if (n < 0 || n >= NUMBER_OF_ENTRIES_IN_THE_TABLE) return -1;\n"
      "  return table[n];\n}\n";
  fixture_.commit_files("Add glyphs", {{"g.c", unguarded}});
  fixture_.run_git("tag v2.0");
  const auto fix = fixture_.commit_files("Check the glyph's bounds", {{"g.c", guarded}});
  fixture_.commit_files("Revert\n\nThis reverts commit " + fix + ".", {{"g.c", unguarded}});
  fixture_.run_git("tag v2.1");
  fixture_.commit_files("Check the glyph's bounds again", {{"g.c", guarded}});
  fixture_.run_git("tag v2.2");
  const auto get_evidence = [&](const std::string& version) {
    const auto found =
        locate_description("Larkspur before " + version + " has an overflow in glyph_at.");
    for (const auto& candidate : found["commits"]) {
      if (candidate["commit"] == fix) return candidate["evidence"].back().get<std::string>();
    }
    return std::string();
  };
  EXPECT_EQ(get_evidence("2.2"), "between v2.1 and v2.2");
  EXPECT_EQ(get_evidence("2.1"), "but not between v2.0 and v2.1");
}

TEST_F(LocateTest, CheckEvaluatesDeletionOnlyFix) {
  const std::string safe = "int run(void) {\n  return serve();\n}\n";
  const std::string unsafe = "int run(void) {\n  enable_debug_shell();\n  return serve();\n}\n";
  fixture_.commit_files("Add a server", {{"run.c", unsafe}});
  fixture_.run_git("tag v2.0");
  const auto fix = fixture_.commit_files("Drop the shell", {{"run.c", safe}});
  fixture_.run_git("tag v2.1");
  fixture_.run_git("checkout -q -b old v2.0");
  fixture_.commit_files("Spell it otherwise",
                        {{"run.c", "int run(void) {\n  return serve(SHELL);\n}\n"}});
  fixture_.run_git("tag v2.0.1");
  EXPECT_EQ(get_verdict("2.0", {fix}), "underclaim");
  EXPECT_EQ(get_verdict("2.1", {fix}), "agreement");
  EXPECT_EQ(get_verdict("2.0.1", {fix}), "cant_tell");
}

TEST_F(LocateTest, DoesNotTreatIdMentionAsStatedFix) {
  fixture_.commit_files("Release 1.4, with a note on CVE-2015-0007",
                        {{"version.h", "int minor = 4;\n"}});
  fixture_.commit_files("NEWS: CVE-2015-0007", {{"NEWS", "CVE-2015-0007"}});
  scratch_.run_shell("git clone -q --depth 1 file://$PWD/larkspur shallow/larkspur");
  scratch_.write_file("a.csv", fmt::format("id,description\nCVE-2015-0007,{}\n", advisory_text));
  for (const auto* clone : {"larkspur", "shallow/larkspur"}) {
    EXPECT_THAT(scratch_.run_vulnlore({"locate", clone, "a.csv", "--format", "csv"}).out,
                Not(HasSubstr("stated")));
  }
}

TEST_F(LocateTest, ReindexesCommitsAfterBlobsAreFetched) {
  fixture_.run_git("config uploadpack.allowFilter true");
  scratch_.run_shell("git clone -q --bare --filter=blob:none file://$PWD/larkspur thin/larkspur");
  EXPECT_THAT(locate_description(advisory_text, "thin/larkspur")["doubts"].dump(),
              HasSubstr("lacks the content"));
  scratch_.run_shell("git -C thin/larkspur log -p");
  EXPECT_EQ(locate_description(advisory_text, "thin/larkspur"), locate_description(advisory_text));
}

TEST_F(LocateTest, RejectsInvalidRepositoryAndModel) {
  scratch_.write_file("plain/a.txt", advisory_text);
  const auto plain = scratch_.run_vulnlore({"locate", "plain", "plain/a.txt"});
  EXPECT_EQ(plain.status, 2);
  EXPECT_THAT(plain.err, HasSubstr("plain: not a git repository"));
  const auto wrong =
      scratch_.run_vulnlore({"locate", "larkspur", "plain/a.txt", "--weights", "plain/a.txt"});
  EXPECT_EQ(wrong.status, 2);
  EXPECT_THAT(wrong.err, HasSubstr("plain/a.txt"));
}

TEST_F(LocateTest, TrainsWeightsThatFindFix) {
  std::string cases = "repository,fix_commits,description\n";
  for (int copy = 0; copy < 5; ++copy) {
    scratch_.run_shell(fmt::format("git clone -q larkspur clones/o{}/larkspur", copy));
    cases += fmt::format("o{}/larkspur,{},{}\n", copy, fix_, advisory_text);
  }
  scratch_.write_file("cases.csv", cases);
  scratch_.write_file("a.txt", advisory_text);
  const auto outcome = scratch_.run_shell(
      "vulnlore train-locator cases.csv --repos clones --offline -o w &&"
      "vulnlore locate larkspur a.txt --weights w --top 1 --format jsonl");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(json::parse(outcome.out)["commits"][0]["commit"], fix_);
}

}  // namespace
}  // namespace vulnlore::testing
