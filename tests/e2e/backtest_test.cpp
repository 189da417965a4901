#include <fmt/format.h>

#include "support/git_repository.hpp"
#include "support/helpers.hpp"
#include "support/rows.hpp"

namespace vulnlore::testing {
namespace {

using Rows = std::vector<std::string>;
using ::testing::IsSupersetOf;
using ::testing::StartsWith;

/// A repository with 10 functions. The longest and 1 of 9 short functions are fixed a year later.
class BacktestTest : public ::testing::Test {
 protected:
  BacktestTest() {
    repository_.commit_files("start", {{"a.c", make_source(1, 1)}});
    repository_.set_year(2016);
    long_fix_ = repository_.commit_files("Fix CVE-2016-0001, a heap overflow",
                                         {{"a.c", make_source(2, 1)}});
    short_fix_ = repository_.commit_files("Adjust", {{"a.c", make_source(2, 2)}});
    scratch_.write_file("fixes.csv", fmt::format("commit\n{}\n{}\n", long_fix_, short_fix_));
  }

  static std::string make_source(int long_version, int short_version) {
    auto text = fmt::format(
        "int parse(char *p, int n) {{\n  while (n > {})\n    memcpy(p, p + n, p[n--]);\n  return "
        "n;\n}}\n",
        long_version);
    for (int i = 0; i < 9; ++i)
      text += fmt::format("int f{}(void) {{ return {}; }}\n", i, i == 0 ? short_version : 0);
    return text;
  }

  ScratchDirectory scratch_;
  GitRepository repository_{scratch_, "r"};
  std::string long_fix_;
  std::string short_fix_;
};

TEST_F(BacktestTest, CountsLaterFixesPerBudget) {
  const auto outcome = scratch_.run_shell("vulnlore backtest r --fixes fixes.csv --format jsonl");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  // Ranked by length, the second decile is one of 9 tied functions, so the expected recall is (1 +
  // 1/9) / 2.
  EXPECT_THAT(extract_fields(outcome.out, {"effort", "budget", "ranker", "recall", "fixes"}),
              IsSupersetOf({"functions 0.1 model 0.5 2", "functions 0.1 length 0.5 2",
                            "functions 0.2 length 0.555556 2", "functions 0.1 churn 0.1 2",
                            "functions 0.1 chance 0.1 2"}));
}

TEST_F(BacktestTest, PrintsValidityWarningsFirst) {
  EXPECT_THAT(scratch_.run_shell("vulnlore backtest r").out,
              StartsWith("Too few fixes for a reliable estimate: got 1,"));
  const auto self_trained = scratch_.run_shell(
      "vulnlore mine r -o c.db >&2 && vulnlore train c.db -o m && vulnlore backtest r --model m");
  EXPECT_THAT(self_trained.out, StartsWith("The model was trained on this repository"))
      << self_trained.err;
}

TEST_F(BacktestTest, MinesFixesFromMessagesAndAdvisories) {
  const auto mine_positives = [&](const std::string& input) {
    return extract_fields(
        scratch_
            .run_shell("rm -f c.db; vulnlore mine " + input +
                       " --repos . --offline -o c.db >&2; "
                       "vulnlore corpus export c.db --role positive --format jsonl")
            .out,
        {"name", "advisory", "listed_by"});
  };
  EXPECT_EQ(mine_positives("r"), Rows{"parse CVE-2016-0001 commit-message"});

  scratch_.run_shell("mkdir o && ln -s ../r o/n");
  scratch_.write_file(
      "records/a.json",
      fmt::format(R"({{"id": "EX-1", "modified": "2016-02-01T00:00:00Z", "details": "Bad.",
      "references": [{{"type": "FIX", "url": "https://github.com/o/n/commit/{}"}}]}})",
                  short_fix_));
  EXPECT_EQ(mine_positives("records"), Rows{"f0 EX-1 osv"});
  EXPECT_EQ(mine_positives("records/a.json"), Rows{"f0 EX-1 osv"});
}

}  // namespace
}  // namespace vulnlore::testing
