// Imports function tables into a corpus, then tests export, audit, studies and training on it.

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "support/helpers.hpp"
#include "support/scratch_directory.hpp"
#include "support/tagging.hpp"

namespace vulnlore::testing {
namespace {

using nlohmann::json;

/// Returns a statement sequence that is unique to `number`.
std::string make_filler_statements(int number) {
  std::string text;
  for (int i = 0; i < number % 7; ++i) text += "  a++;\n";
  for (int i = 0; i < number / 7 % 7; ++i) text += "  if (a) g();\n";
  for (int i = 0; i < number / 49; ++i) text += "  int b;\n";
  return text;
}

/// Returns JSON Lines for twelve projects: positives copy in a loop, and fixes add a bounds check.
std::string make_function_table() {
  std::string rows;
  const auto add_row = [&](int number, int label, const std::string& before,
                           const std::string& after) {
    const auto make_function_text = [&](const std::string& body) {
      return fmt::format("void f{}_{}(int a) {{\n{}{}}}", label, number, body,
                         make_filler_statements(number));
    };
    rows += json{{"project", fmt::format("p{}", number % 12)},
                 {"commit", fmt::format("{:040x}", number % 60 + 1)},
                 {"before", make_function_text(before)},
                 {"after", make_function_text(after)},
                 {"label", label},
                 {"language", "C"}}
                .dump() +
            '\n';
  };
  const std::string copy = "  while (a--) to[a] = from[a];\n";
  for (int i = 0; i < 60; ++i) add_row(i, 1, copy, "  if (a > 9) return;\n" + copy);
  for (int i = 0; i < 420; ++i) add_row(i, 0, "", "");
  return rows;
}

class FunctionImportTest : public ::testing::Test {
 protected:
  /// Runs vulnlore with `arguments` and returns the parsed JSON output.
  json run_for_rows(const std::string& arguments, int expected_status = 0) const {
    const auto outcome = scratch.run_shell("vulnlore " + arguments + " --format json");
    EXPECT_EQ(outcome.status, expected_status) << outcome.err;
    return json::parse(outcome.out);
  }

  void import_synthetic_functions() const {
    scratch.write_file("functions.jsonl", make_function_table());
    run_for_rows("mine functions.jsonl --functions plain -o c.db");
  }

  [[nodiscard]] std::string export_names_and_roles(const std::string& flags = "") const {
    std::string text;
    for (const auto& row : run_for_rows("corpus export c.db " + flags)) {
      text +=
          fmt::format("{} {}; ", row["name"].get<std::string>(), row["role"].get<std::string>());
    }
    return text;
  }

  ScratchDirectory scratch;
};

TEST_F(FunctionImportTest, ImportsBigVulIdempotently) {
  scratch.write_file(
      "msr.csv",
      ",CVE ID,commit_id,func_after,func_before,lang,project,vul\n"
      "0,CVE-1,abcdef1234,\"int f(int a) {\n return a + 1; }\",\"int f(int a) {\n return "
      "a; }\",C,x,1\n"
      "1,CVE-1,abcdef1234,void A::g() { h(); },void A::g() { h(); },CPP,x,0\n"
      "2,CVE-1,abcdef1234,;,;,C,x,0\n");
  EXPECT_THAT(scratch.run_shell("vulnlore mine msr.csv --functions bigvul -o c.db").err,
              HasSubstr("msr.csv:6: no C function"));
  run_for_rows("mine msr.csv --functions bigvul -o c.db", 3);
  EXPECT_EQ(export_names_and_roles(), "f positive; f hard; g easy; ");
  EXPECT_EQ(run_for_rows("corpus export c.db")[0]["advisory"], "CVE-1");
}

class PrimeVulImportTest : public FunctionImportTest {
 protected:
  void SetUp() override {
    const auto make_row = [](const char* commit, int target, const char* text) {
      return json{{"project", "x"},
                  {"commit_id", commit},
                  {"target", target},
                  {"func", text},
                  {"cwe", {"CWE-1", "CWE-2"}}}
                 .dump() +
             '\n';
    };
    scratch.write_file("train.jsonl", make_row("aaaaaaa", 1, "int f() { return 1; }") +
                                          make_row("aaaaaaa", 0, "int f() { return g(); }") +
                                          make_row("aaaaaaa", 1, "void lone() { for (;;); }"));
    scratch.write_file("test.jsonl", make_row("bbbbbbb", 0, "int other() { return 2; }"));
    run_for_rows("mine train.jsonl --functions primevul --split train -o c.db");
    run_for_rows("mine test.jsonl --functions primevul --split test -o c.db");
  }
};

TEST_F(PrimeVulImportTest, PairsRows) {
  EXPECT_EQ(export_names_and_roles(), "f positive; f hard; lone positive; other easy; ");
  EXPECT_EQ(export_names_and_roles("--split test"), "other easy; ");
  EXPECT_EQ(export_names_and_roles("--ngrams"), "f positive; f hard; lone positive; ");
  EXPECT_EQ(export_names_and_roles("--ngrams --keep-duplicates"), export_names_and_roles());
}

TEST_F(PrimeVulImportTest, AuditsLeakageBetweenSplits) {
  std::map<std::string, int> counts;
  for (const auto& finding : run_for_rows("corpus audit c.db")) {
    counts[finding["by"].get<std::string>() + '/' + finding["what"].get<std::string>()] =
        finding["count"];
  }
  EXPECT_EQ(counts.at("listed splits/projects in more than one split"), 1);
  EXPECT_EQ(counts.at("tokens/functions in more than one split"), 0);
  EXPECT_EQ(counts.at("ngrams/functions in more than one split"), 1);
  EXPECT_EQ(counts.at("ngrams/easy: in conflict with a positive"), 1);
}

TEST_F(FunctionImportTest, ParsesEveryCommitOfPublishedFixLists) {
  scratch.write_file(
      "reis.csv",
      "cve_id,cwe_id,code_refs\nCVE-1,{'CWE-79'},"
      "\"{'https://github.com/o/a/commit/1111111', 'https://github.com/o/b/commit/2222222'}\"\n");
  scratch.write_file(
      "links.csv",
      "codeLink,project\n"
      "https://github.com/o/c/commit/3333333https://github.com/o/d/commit/4444444,c\n");
  scratch.write_file(
      "bigvul.csv",
      "commit_id,project,ref_link\n5555555,e,https://github.com/o/e/commit/5555555\n");
  scratch.write_file("secbench.csv", "owner,project,sha\no,f,6666666\n");
  const auto outcome = scratch.run_shell("vulnlore mine *.csv --offline -o c.db");
  for (const auto* name : {"o/a:", "o/b:", "o/c:", "o/d:", "o/e:", "o/f:"}) {
    EXPECT_THAT(outcome.err, HasSubstr(name));
  }
}

TEST_F(FunctionImportTest, ComputesSameFeaturesFromFileAndCorpus) {
  std::string text = "void f(int a) {\n";
  for (int i = 0; i < 300; ++i) text += "  a++;\n";
  scratch.write_file("src/a.c", text + "}\n");
  scratch.write_file("t.jsonl",
                     json{{"project", "x"}, {"before", text + "}"}, {"label", 1}}.dump());
  run_for_rows("mine t.jsonl --functions plain --language c -o c.db");
  const auto listed = run_for_rows("functions src --metrics --ngrams")[0];
  EXPECT_EQ(listed["ngrams"]["update_expression identifier"], 300);
  EXPECT_EQ(listed["CountLine"], 302);
  for (int cached = 0; cached < 2; ++cached) {
    const auto exported = run_for_rows("corpus export c.db --metrics --ngrams")[0];
    for (const auto* name : {"ngrams", "CountLine", "CountInput"})
      EXPECT_EQ(exported[name], listed[name]);
  }
}

TEST_F(FunctionImportTest, ExportsMetricsAsParquet) {
  import_synthetic_functions();
  ASSERT_EQ(scratch.run_shell("vulnlore corpus export c.db --metrics --format parquet -o p").status,
            0);
  const auto parquet = scratch.read_file("p");
  EXPECT_TRUE(parquet.starts_with("PAR1") && parquet.ends_with("PAR1"));
  EXPECT_THAT(parquet, HasSubstr("MaxEssentialKnots"));
}

TEST_F(FunctionImportTest, StudyReportsTablesFindingsAndFailedCells) {
  import_synthetic_functions();
  scratch.write_file("s.yaml", R"(kind: negatives
data: c.db
defaults: {language: c, split: project}
experiments:
  - {name: data, task: count}
  - {name: rq1, learner: decision_tree, ratio: ["1:1:0", "1:0:5"], seed: [1, 2, 3]}
  - {name: rq3, learner: auto, trials: 2, ratio: "1:0:5"}
  - {name: rq5, learner: lda, test: projects, oversampling: smote, ratio: ["1:1:1", "1:1:5", "1:1:50"]}
)");
  const auto outcome = scratch.run_shell("vulnlore study s.yaml -o out");
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.err, HasSubstr("10 of 11 cells done, 1 failed"));
  EXPECT_THAT(scratch.read_file("out/data.csv"), HasSubstr("420,60,60"));
  const auto report = scratch.read_file("out/report.html");
  for (const auto* part : {"Table 3", "Table 7", "Figure 7: MCC", "too few easy negatives",
                           "holds (1 of 1 models)", "not tested"}) {
    EXPECT_THAT(report, HasSubstr(part));
  }
}

TEST_F(FunctionImportTest, ListsCellsOfBundledDesigns) {
  for (const auto* design : {"studies/negatives-full.yaml", "studies/negatives-laptop.yaml"}) {
    EXPECT_GT(
        run_for_rows("study --dry-run " + quote_for_shell(get_source_path(design).string())).size(),
        1'900);
  }
}

class ClassifierTrainingTest : public FunctionImportTest {
 protected:
  void SetUp() override {
    import_synthetic_functions();
    scratch.write_file("src/a.c",
                       "void plain(int a) {\n  a++;\n  if (a) g();\n}\n"
                       "void copies(int a) {\n  while (a--) to[a] = from[a];\n  a++;\n}\n");
  }
};

TEST_F(ClassifierTrainingTest, RanksWithSearchedModel) {
  const auto leaderboard = run_for_rows("train c.db --auto --trials 6 -o m");
  ASSERT_EQ(leaderboard.size(), 6);
  EXPECT_EQ(leaderboard[0]["folds"], 5);
  const auto rows = run_for_rows("scan src --model m");
  EXPECT_EQ(rows[0]["name"], "copies");
  EXPECT_GT(rows[0]["score"], 0.3);
  EXPECT_LT(rows[1]["score"], 0.1);
  EXPECT_THAT(rows[0]["reasons"][0].get<std::string>(), HasSubstr("has "));
}

TEST_F(ClassifierTrainingTest, RejectsTruncatedModel) {
  run_for_rows("train c.db --learner logistic_regression -o m");
  EXPECT_THAT(scratch.run_shell("head -c 60 m > cut && vulnlore scan src --model cut").err,
              HasSubstr("cut: the model is truncated"));
}

TEST_F(ClassifierTrainingTest, SavesLinearModelOfMetrics) {
  run_for_rows(
      "train c.db --learner 'logistic_regression standardise=1' --representation metrics -o m");
  EXPECT_EQ(run_for_rows("scan src --model m")[0]["name"], "copies");
}

TEST_F(ClassifierTrainingTest, RejectsLearnerThatCannotBeSaved) {
  EXPECT_THAT(scratch.run_shell("vulnlore train c.db --learner knn -o m").err,
              HasSubstr("can't be saved"));
}

TEST_F(ClassifierTrainingTest, RejectsTrialsWithoutAuto) {
  EXPECT_THAT(scratch.run_shell("vulnlore train c.db --trials 3 -o m").err,
              HasSubstr("requires --auto"));
}

TEST_F(ClassifierTrainingTest, LineVulRanksPositivesAndReportsLines) {
  const auto outcome =
      scratch.run_vulnlore({"train", "c.db", "--learner", "linevul", "--encoder",
                            get_tiny_encoder_path("roberta"), "--ratio", "1:0:1", "--epochs", "12",
                            "--learning-rate", "0.003", "--threads", "1", "-o", "m"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const auto rows = run_for_rows("scan src --model m");
  EXPECT_EQ(rows[0]["name"], "copies");
  EXPECT_GT(rows[0]["score"], 4 * rows[1]["score"].get<double>());
  EXPECT_THAT(rows[0]["lines_to_read"].get<std::vector<int>>(),
              ::testing::AllOf(::testing::Contains(6), ::testing::Each(::testing::Ge(5))));
}

}  // namespace
}  // namespace vulnlore::testing
