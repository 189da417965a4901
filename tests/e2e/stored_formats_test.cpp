// Backward compatibility of stored formats. The fixtures were written by a released version and are
// never regenerated: a change that fails these tests needs a migration.

#include <nlohmann/json.hpp>

#include "support/helpers.hpp"
#include "support/rows.hpp"
#include "support/scratch_directory.hpp"

namespace vulnlore::testing {
namespace {

using Rows = std::vector<std::string>;

class StoredFormatV1Test : public ::testing::Test {
 protected:
  StoredFormatV1Test() {
    std::filesystem::copy(get_source_path("tests/fixtures/stored/1"), scratch_.get_path(),
                          std::filesystem::copy_options::recursive);
  }

  [[nodiscard]] std::string run_vulnlore(const std::string& arguments) const {
    const auto outcome = scratch_.run_shell("vulnlore " + arguments);
    EXPECT_EQ(outcome.status, 0) << arguments << '\n' << outcome.err;
    return outcome.out;
  }

  ScratchDirectory scratch_;
};

TEST_F(StoredFormatV1Test, OpensCorpus) {
  const std::string export_command = "corpus export corpus.db --format jsonl ";
  EXPECT_EQ(
      extract_fields(run_vulnlore(export_command + "--role positive"),
                     {"repository", "path", "name", "advisory", "cwe", "split", "date", "source"}),
      Rows{"a/lark a.c copy CVE-2016-0001 CWE-787 train 2016-06-01T00:00:00Z "
           "int copy(char *to, char *from, int n) {\n"
           "  while (n--) to[n] = from[n];\n  return 0;\n}"});
  EXPECT_EQ(extract_fields(run_vulnlore(export_command + "--role hard"), {"name", "end_line"}),
            Rows{"copy 5"});
  EXPECT_EQ(extract_fields(run_vulnlore(export_command + "--role easy"), {"name"}).size(), 20);
  EXPECT_EQ(extract_fields(run_vulnlore(export_command + "--snapshots"), {"as_of", "name"}),
            Rows{"2016-01-01 copy"});
}

TEST_F(StoredFormatV1Test, LoadsScanModels) {
  for (const auto& [model, score] : std::map<std::string, double>{{"ranker.model", 0.282469},
                                                                  {"linear.model", 0.814646},
                                                                  {"forest.model", 0.47954},
                                                                  {"linevul", 0.343658}}) {
    const auto top_row = nlohmann::json::parse(
        run_vulnlore("scan code --no-marks --top 1 --format jsonl --model " + model));
    EXPECT_NEAR(top_row["score"].get<double>(), score, 1e-3) << model;
  }
}

TEST_F(StoredFormatV1Test, LoadsLocatorWeights) {
  scratch_.write_file("a.txt", "An overflow in copy in a.c.");
  scratch_.run_shell(
      "cd code && git init -q && git add . &&"
      "git -c user.name=test -c user.email=test@example.org commit -q -m Start");
  EXPECT_THAT(run_vulnlore("locate code a.txt --weights locator.model"), HasSubstr("changes a.c"));
}

TEST_F(StoredFormatV1Test, LoadsTagger) {
  scratch_.write_file("a.txt", "lark before 3 crashes\n");
  EXPECT_THAT(run_vulnlore("tagger tag a.txt --model tagger --format conll"),
              ::testing::StartsWith("lark SN\nbefore O\n3 SV\ncrashes O\n"));
}

TEST_F(StoredFormatV1Test, ReadsMarks) {
  EXPECT_EQ(extract_fields(run_vulnlore("mark --list --root code --format jsonl"),
                           {"state", "name", "verdict", "note"}),
            Rows{"holds copy needs-fix n may be negative"});
}

TEST_F(StoredFormatV1Test, ReusesStudyResults) {
  EXPECT_EQ(
      extract_fields(run_vulnlore("study study.yaml -o study --dry-run --format jsonl"), {"state"}),
      Rows{"done"});
  EXPECT_EQ(run_vulnlore("study study.yaml -o study --max-cells 0"), "");
  EXPECT_THAT(scratch_.read_file("study/data.csv"), HasSubstr("20,1,1"));
}

}  // namespace
}  // namespace vulnlore::testing
