#include <fmt/format.h>

#include "support/git_repository.hpp"
#include "support/helpers.hpp"
#include "support/rows.hpp"

namespace vulnlore::testing {
namespace {

using Rows = std::vector<std::string>;

std::string make_source(std::string_view bound) {
  return fmt::format(
      "int get(int i) {{\n  return i {} ? table[i] : 0;\n}}\nint other(void) {{ return 7; }}\n",
      bound);
}

/// Fixture history: a function is fixed, the fix is backported, and the function is fixed again.
class MineCommandTest : public ::testing::Test {
 protected:
  MineCommandTest() {
    repository_.commit_files(
        "start", {{"a.c", make_source("<= 9")}, {"copy/b.c", "int other(void) { return 7; }"}});
    repository_.run_git("branch stable");
    repository_.set_year(2017);
    fix_ = repository_.commit_files("Fix the bound", {{"a.c", make_source("< 9")}});
    repository_.run_git("checkout -q stable");
    backport_ = repository_.commit_files("Back-port", {{"a.c", make_source("< 9")}});
    repository_.run_git("checkout -q main");
    repository_.run_git("branch -q -D stable");
    second_fix_ = repository_.commit_files("Fix it again", {{"a.c", make_source("< 8")}});
    scratch_.write_file("fixes.csv",
                        fmt::format("repository,commit,advisory,cwe,split\n"
                                    "o/n,{0},A-1,CWE-125,train\nO/N,{0:.8},A-2,,train\n"
                                    "o/n,{1},A-1,,train\no/n,{2},A-3,,train\n",
                                    fix_, backport_, second_fix_));
  }

  ProcessResult run_mine(const std::string& extra_flags = "") const {
    return scratch_.run_shell(
        "vulnlore mine fixes.csv --repos repos --offline --format jsonl -o c.db " + extra_flags);
  }
  std::string export_corpus(const std::string& extra_flags = "") const {
    return scratch_.run_shell("vulnlore corpus export c.db --format jsonl " + extra_flags).out;
  }

  ScratchDirectory scratch_;
  GitRepository repository_{scratch_, "repos/o/n"};
  std::string fix_;
  std::string backport_;
  std::string second_fix_;
};

TEST_F(MineCommandTest, DeduplicatesFunctionsAndRecordsProvenance) {
  const auto outcome = run_mine();
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(extract_fields(export_corpus(), {"role", "commit", "path", "name", "start_line",
                                             "end_line", "advisory", "cwe", "split", "date"}),
            (Rows{"positive " + fix_ + " a.c get 1 3 A-1;A-2 CWE-125 train 2017-01-12T00:00:00Z",
                  "positive " + second_fix_ + " a.c get 1 3 A-3  train 2017-01-14T00:00:00Z",
                  "hard " + second_fix_ + " a.c get 1 3 A-3  train 2017-01-14T00:00:00Z",
                  "easy " + second_fix_ + " a.c other 4 4   train 2017-01-14T00:00:00Z"}));
  EXPECT_EQ(extract_fields(export_corpus("--role hard"), {"source"}),
            Rows{"int get(int i) {\n  return i < 8 ? table[i] : 0;\n}"});
  EXPECT_THAT(extract_fields(outcome.out, {"what", "count"}),
              ::testing::IsSupersetOf({"positives that are back-ports of another fix 1",
                                       "hard negatives in conflict with a positive (fixed again) 1",
                                       "easy negatives that a fix once changed 1",
                                       "easy negatives that are duplicates 1"}));
}

TEST_F(MineCommandTest, LabelsYearlySnapshotsWithLaterFixes) {
  run_mine();
  const auto rows = extract_fields(export_corpus("--snapshots"), {"as_of", "name", "start_line"});
  EXPECT_EQ(std::set(rows.begin(), rows.end()),
            (std::set<std::string>{"2016-01-01 get 1", "2017-01-01 get 1"}));
}

TEST_F(MineCommandTest, ResumedRunMatchesUninterruptedRun) {
  run_mine();
  const auto expected = export_corpus() + export_corpus("--snapshots");
  for (const auto* delay : {"0.01", "0.02", "0.03", "0.05"}) {
    scratch_.run_shell(fmt::format(
        "rm c.db; timeout -s KILL {} vulnlore mine fixes.csv --repos repos --offline -o c.db",
        delay));
    EXPECT_EQ(run_mine("--pairs-only").status, 0);
    EXPECT_EQ(run_mine("--threads 1").status, 0);
    EXPECT_EQ(export_corpus() + export_corpus("--snapshots"), expected);
  }
}

TEST_F(MineCommandTest, ReportsMissingObjectsAndContinues) {
  const auto blob = repository_.run_git("rev-parse HEAD:a.c");
  const auto object =
      fmt::format("repos/o/n/.git/objects/{}/{}", blob.substr(0, 2), blob.substr(2));
  scratch_.run_shell("mv " + object +
                     " held && printf 'o/n,1234567\\nno/such,1234567\\n' >>fixes.csv");
  const auto outcome = run_mine("--pairs-only");
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.err,
              HasSubstr("fixes.csv:5: o/n " + second_fix_ + ": a.c is missing from this clone"));
  EXPECT_THAT(outcome.err, HasSubstr("fixes.csv:6: o/n 1234567: no commit '1234567'"));
  EXPECT_THAT(outcome.err, HasSubstr("fixes.csv:7: no/such: no clone at repos/no/such"));
  EXPECT_EQ(extract_fields(export_corpus("--role positive"), {"commit"}), Rows{fix_});

  scratch_.run_shell("mv held " + object);
  run_mine("--pairs-only");
  EXPECT_EQ(extract_fields(export_corpus("--role positive"), {"commit"}),
            (Rows{fix_, second_fix_}));
}

TEST_F(MineCommandTest, RejectsInvalidCorpusWithoutModifyingIt) {
  run_mine();
  const auto expected = scratch_.read_file("c.db");
  for (const auto& bytes : {std::string("x"), std::string(4096, 'x'), expected.substr(0, 8192),
                            expected.substr(0, expected.size() - 1)}) {
    scratch_.write_file("c.db", bytes);
    for (const auto& outcome : {run_mine(), scratch_.run_vulnlore({"corpus", "stats", "c.db"})}) {
      EXPECT_EQ(outcome.status, 2);
      EXPECT_THAT(outcome.err, HasSubstr("c.db: not a vulnlore corpus"));
    }
    EXPECT_EQ(scratch_.read_file("c.db"), bytes);
  }
}

TEST_F(MineCommandTest, ClonesOverHttpsOnlyFromAllowedHosts) {
  const auto script =
      fmt::format("python3 {} repos ",
                  quote_for_shell(get_source_path("tests/support/https_forge.py").string()));
  repository_.run_git("config uploadpack.allowAnySHA1InWant true");
  const auto run_with_forge = [&](const std::string& flags) {
    return scratch_.run_shell(
        script +
        quote_for_shell(fmt::format("printf 'repository,commit\\nhttp://%s/o/n,%s\\n' $FORGE {} "
                                    ">far.csv && vulnlore mine far.csv --repos clones -o c.db {}",
                                    backport_, flags)));
  };
  const auto rejected = run_with_forge("");
  EXPECT_EQ(rejected.status, 3);
  EXPECT_THAT(rejected.err, HasSubstr("is not a well-known forge"));
  EXPECT_FALSE(exists(scratch_ / "clones"));

  const auto allowed = run_with_forge("--allow-host $FORGE");
  EXPECT_EQ(allowed.status, 0) << allowed.err;
  // The backport is unreachable from any branch, so it must have been fetched by hash.
  EXPECT_EQ(extract_fields(export_corpus("--role positive"), {"commit"}), Rows{backport_});
}

}  // namespace
}  // namespace vulnlore::testing
