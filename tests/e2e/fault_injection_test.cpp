// Runs each writing command under SIGKILL, a file size limit, a closed pipe and a concurrent run.

#include <fmt/format.h>

#include <chrono>
#include <random>

#include "support/git_repository.hpp"
#include "support/helpers.hpp"
#include "support/tagging.hpp"

namespace vulnlore::testing {
namespace {

struct WritingCommand {
  std::string name;
  /// Arguments of a command that writes under the directory `out`.
  std::string command;
  /// Shell command that prints the stored output.
  std::string read_command;
};

std::string make_source(int fixed_count) {
  std::string text;
  for (int i = 0; i < 60; ++i) {
    text += fmt::format("int f{0}(int n) {{\n  {1}return {2}n + {0};\n}}\n", i,
                        i < fixed_count ? "if (n < 0) return 0;\n  " : "", std::string(i, '!'));
  }
  return text;
}

class FaultInjectionTest : public ::testing::TestWithParam<WritingCommand> {
 protected:
  FaultInjectionTest() {
    repository_.commit_files("Start", {{"a.c", make_source(0)}});
    repository_.set_year(2017);
    for (int fixed_count = 1; fixed_count <= 6; ++fixed_count) {
      repository_.commit_files(fmt::format("Fix CVE-2017-000{}", fixed_count),
                               {{"a.c", make_source(fixed_count)}});
    }
    scratch_.write_file("a.txt", "Lark 1.0 has an overflow in f3 in a.c.");
    scratch_.write_file(
        "study.yaml",
        "kind: negatives\ndata: c.db\nexperiments:\n  - name: counts\n    task: count\n"
        "    seed: [1, 2, 3, 4, 5, 6, 7, 8]\n");
    scratch_.write_file("tags.txt", make_synthetic_reports(16));
    scratch_.run_shell("vulnlore mine lark -o c.db");
    reset_outputs();
    const auto start = std::chrono::steady_clock::now();
    EXPECT_EQ(scratch_.run_shell(command_).status, 0);
    baseline_duration_ = std::chrono::steady_clock::now() - start;
    expected_output_ = read_stored_output();
    EXPECT_NE(expected_output_, "");
  }

  void reset_outputs() const {
    scratch_.run_shell("rm -rf out lark/.vulnlore-marks.jsonl $XDG_CACHE_HOME/vulnlore; mkdir out");
  }
  [[nodiscard]] std::string read_stored_output() const {
    return scratch_.run_shell(GetParam().read_command).out;
  }

  void expect_successful_resume(const std::string& fault) const {
    const auto rerun = scratch_.run_shell(command_);
    EXPECT_EQ(rerun.status, 0) << fault << '\n' << rerun.err;
    EXPECT_EQ(read_stored_output(), expected_output_) << fault;
  }

  ScratchDirectory scratch_;
  GitRepository repository_{scratch_, "lark"};
  std::string command_ = "vulnlore " + GetParam().command;
  std::chrono::duration<double> baseline_duration_{};
  std::string expected_output_;
};

TEST_P(FaultInjectionTest, PreservesStoredOutputAndResumes) {
  static std::mt19937 random(1);  // NOLINT: a fixed seed gives reproducible delays; static, so that
                                  // each repetition uses different delays
  std::uniform_real_distribution<double> duration_fraction(0.2, 1);
  const auto make_killed_command = [&] {
    return fmt::format("timeout -s KILL {:.4f} {}",
                       duration_fraction(random) * baseline_duration_.count(), command_);
  };
  // A file size limit makes writes fail like a full disk.
  const auto make_size_limited_command = [&](int block_count) {
    return fmt::format("trap '' XFSZ; ulimit -f {}; {} 2>&1 | cat", block_count, command_);
  };
  const auto concurrent_command = fmt::format("{0} & {0}; wait", command_);
  for (const auto& fault : {make_killed_command(), make_killed_command(), make_killed_command(),
                            make_size_limited_command(0), make_size_limited_command(40),
                            command_ + " 2>&1 | true", concurrent_command}) {
    reset_outputs();
    scratch_.run_shell(fault);
    expect_successful_resume(fault);
    scratch_.run_shell(fault);
    EXPECT_EQ(read_stored_output(), expected_output_) << "over a finished result: " << fault;
  }
}

INSTANTIATE_TEST_SUITE_P(
    AllCommands, FaultInjectionTest,
    ::testing::Values(
        WritingCommand{"mine", "mine lark -o out/c.db",
                       "vulnlore corpus export out/c.db --format csv"},
        WritingCommand{"export", "corpus export c.db --metrics --format csv -o out/rows",
                       "cat out/rows"},
        WritingCommand{"train", "train c.db -o out/model", "cat out/model"},
        WritingCommand{"scan", "scan lark --all --format csv -o out/rows", "cat out/rows"},
        WritingCommand{"locate", "locate lark a.txt --format jsonl -o out/rows", "cat out/rows"},
        WritingCommand{"study", "study study.yaml -o out", "cat out/counts.csv"},
        WritingCommand{"tagger",
                       "tagger train --train tags.txt --epochs 1 --threads 1 -o out/m --encoder " +
                           quote_for_shell(get_tiny_encoder_path().string()),
                       "cat out/m/*"},
        WritingCommand{"mark", "mark lark/a.c:2 --note seen",
                       "cd lark && vulnlore mark --list --format csv | cut -d, -f1-5"}),
    [](const auto& writer) { return writer.param.name; });

}  // namespace
}  // namespace vulnlore::testing
