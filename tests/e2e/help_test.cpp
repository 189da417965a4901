#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "support/git_repository.hpp"
#include "support/helpers.hpp"
#include "support/tagging.hpp"

namespace vulnlore::testing {
namespace {

using nlohmann::json;

/// Appends the `--help` example of `command` and of its subcommands to `examples`.
void collect_examples(const ScratchDirectory& scratch, const std::string& command_line,
                      const json& command, std::vector<std::string>& examples) {
  const auto help = scratch.run_shell(command_line + " --help").out;
  const std::string title = "Example:\n";
  const auto start = help.find(title);
  ASSERT_NE(start, std::string::npos) << command_line;
  examples.push_back(help.substr(start + title.size()));
  EXPECT_THAT(examples.back(), HasSubstr(command_line + ' '));
  for (const auto& subcommand : command["commands"]) {
    collect_examples(scratch, command_line + ' ' + subcommand["name"].get<std::string>(),
                     subcommand, examples);
  }
}

/// Creates a repository with one fix commit and the files that the examples refer to.
void make_project(const ScratchDirectory& scratch) {
  const auto make_parser_source = [](const std::string& guard) {
    return std::string(118, '\n') + "int parse(char *to, const char *from, int size) {\n" + guard +
           "  memcpy(to, from, size);\n}\nint width(void) { return 3; }\n";
  };
  GitRepository repository(scratch, "r");
  repository.commit_files("Start", {{"src/parse.c", make_parser_source("")}});
  repository.set_year(2017);
  const auto fix = repository.commit_files(
      "Fix an overflow", {{"src/parse.c", make_parser_source("  if (size > 9) return -1;\n")}});
  repository.run_git("tag v1.2");
  repository.run_git("clone -q . libarchive");

  const std::string description = "libarchive before 1.2 has a buffer overflow in parse.";
  const json report = {{"id", "CVE-2023-40225"}, {"description", description}};
  for (const auto* name :
       {"CVE-2023-40225.json", "cves/a.json", "advisories/a.json", "reports.jsonl", "nvd.json"}) {
    scratch.write_file(fmt::format("r/{}", name), report.dump() + '\n');
  }
  scratch.run_shell("gzip r/nvd.json");
  scratch.write_file("r/reports.txt", description);
  scratch.write_file("r/fixes.csv",
                     fmt::format("repository,commit,split\no0/libarchive,{},train\n", fix));
  scratch.write_file("r/predictions.csv", "label,score\n1,0.9\n0,0.2\n");

  std::string cases;
  for (int owner = 0; owner < 5; ++owner) {
    const auto name = fmt::format("o{}/libarchive", owner);
    repository.run_git("clone -q --bare . clones/" + name);
    cases += json{{"repository", name}, {"fix_commits", fix}, {"description", description}}.dump() +
             '\n';
  }
  scratch.write_file("r/cases.jsonl", cases);

  std::string records;
  for (int minor = 1; minor <= 40; ++minor) {
    records += fmt::format(
        R"({{"id":"R{0}","description":"A flaw in Apache Struts before 2.{0} allows code execution.",)"
        R"("affected":[{{"vendor":"Apache","product":"Struts","ranges":[{{"fixed":"2.{0}"}}]}}]}})"
        "\n",
        minor);
  }
  scratch.write_file("r/held-out.jsonl", records);
  for (const auto* name : {"r/labels.conll", "r/test.conll"}) {
    scratch.write_file(name, "Apache VENDOR\nStruts PRODUCT\ncrashes O\n");
  }
  for (const auto* name : {"memc_train", "memc_test", "xss_train", "xss_test"}) {
    scratch.write_file(fmt::format("r/ner_data/{}.txt", name), make_synthetic_reports(10, 1));
  }
  scratch.write_file("r/design.yaml",
                     "kind: tagging\nexperiments: [{name: data, task: statistics}]\n");
}

TEST(HelpTest, RunsExampleOfEveryCommand) {
  const ScratchDirectory scratch;
  std::vector<std::string> examples;
  collect_examples(scratch, "vulnlore", json::parse(scratch.run_vulnlore({"--describe"}).out),
                   examples);
  EXPECT_GT(examples.size(), 20);
  make_project(scratch);
  for (const auto& example : examples) {
    const auto outcome = scratch.run_shell("cd r && bash -c " + quote_for_shell(example));
    EXPECT_EQ(outcome.status, 0) << example << outcome.err;
  }
}

}  // namespace
}  // namespace vulnlore::testing
