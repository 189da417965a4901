#include "app/study/runner.hpp"

#include <thread>
#include "app/study/study_report.hpp"
#include "app/study/summary.hpp"

#include "base/directory_lock.hpp"
#include "support/helpers.hpp"
#include "support/scratch_directory.hpp"

namespace vulnlore::testing {
namespace {

using namespace study;

/// Each cell returns 10 * size + seed.
struct SumStudyKind : StudyKind {
  void validate_settings(const StudySettings& settings) const override {
    parse_number_setting(settings.at("size"), "size");
  }
  void require_data() const override {}
  [[nodiscard]] bool runs_cells_in_parallel() const override { return true; }
  [[nodiscard]] std::uint64_t compute_data_hash() const override { return data; }

  [[nodiscard]] std::vector<StudyRecord> run_cell(
      const StudyCell& cell, const CellDirectories& /*folders*/) const override {
    if (cell.settings.at("size") == failing_size) throw Error("too <large>");
    return {
        {{}, {{"sum", 10 * parse_number_setting(cell.settings.at("size"), "size") + cell.seed}}}};
  }

  [[nodiscard]] html::Html render_experiment(const Experiment& /*experiment*/,
                                             const std::vector<StudyCell>& cells) const override {
    return render_summary_table(group_repeats(cells), std::vector<std::string>{"sum"});
  }

  std::uint64_t data = 0;
  std::string failing_size;
};

class StudyRunnerTest : public ::testing::Test {
 protected:
  [[nodiscard]] std::size_t run_study(std::size_t limit = SIZE_MAX, std::uint64_t seed = 0) const {
    StudyRunner runner(design, kind, scratch / "out", seed);
    std::size_t executed_count = 0;
    for (const auto& experiment : design.experiments)
      executed_count += runner.run_experiment(experiment, limit - executed_count);
    write_study_report(design, kind, runner, scratch / "out");
    return executed_count;
  }

  [[nodiscard]] std::string get_design_error(std::string_view text) const {
    return get_error_message(
        [&] { StudyRunner(read_design(scratch.write_file("bad.yaml", text)), kind, {}, 0); });
  }

  ScratchDirectory scratch;
  SumStudyKind kind;
  StudyDesign design = read_design(scratch.write_file("design.yaml", R"(
defaults: {seed: [1, 3]}
experiments:
  - {name: both, size: [1, 2]}
  - {name: again, size: 2, seed: 3}
)"));
};

TEST_F(StudyRunnerTest, ExpandsListsAndRunsDuplicateCellsOnce) {
  EXPECT_EQ(run_study(), 4);
  EXPECT_THAT(scratch.read_file("out/again.csv"),
              ::testing::ContainsRegex("seed,size,sum\r?\n3,2,23"));
  EXPECT_THAT(scratch.read_file("out/report.html"), HasSubstr("12.0000 ± 1.4142"));
}

TEST_F(StudyRunnerTest, ResumesUnlessDataOrSeedChanged) {
  EXPECT_EQ(run_study(1), 1);
  EXPECT_THAT(scratch.read_file("out/report.html"), HasSubstr("1 of 4 cells done"));
  EXPECT_EQ(run_study(), 3);
  EXPECT_EQ(run_study(), 0);
  EXPECT_EQ(run_study(SIZE_MAX, 2), 2);
  kind.data = 1;
  EXPECT_EQ(run_study(), 4);
}

TEST_F(StudyRunnerTest, RecordsAndRetriesFailedCell) {
  kind.failing_size = "2";
  EXPECT_EQ(run_study(), 4);
  EXPECT_THAT(scratch.read_file("out/report.html"),
              HasSubstr("Failed: seed=1 size=2: too &#60;large"));
  kind.failing_size.clear();
  EXPECT_EQ(run_study(), 2);
  EXPECT_THAT(scratch.read_file("out/cells.csv"), Not(HasSubstr("failed")));
}

TEST_F(StudyRunnerTest, ThrottlesSlowReports) {
  design.experiments.resize(300, design.experiments.back());
  StudyRunner runner(design, kind, scratch / "out", 0);
  std::size_t report_count = 0;
  runner.run_experiments(design.experiments, SIZE_MAX, [&] {
    ++report_count;
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  });
  EXPECT_THAT(report_count, ::testing::AllOf(::testing::Ge(2), ::testing::Lt(30)));
}

TEST_F(StudyRunnerTest, SkipsLockedCell) {
  const auto id = StudyRunner(design, kind, {}, 0).load_cells(design.experiments[0])[0].id;
  const DirectoryLock other(scratch / "out/work" / id, DirectoryLock::Mode::blocking);
  EXPECT_EQ(run_study(), 3);
}

TEST_F(StudyRunnerTest, RejectsInvalidDesignWithLineNumber) {
  EXPECT_THAT(get_design_error("experiments:\n- {name: a, size: big}"),
              HasSubstr("bad.yaml:2: in a: size must be a number"));
  EXPECT_THAT(get_design_error("experiments:\n- name: a\n  size: 1\n  size: 2"),
              HasSubstr(":4: 'size' is given twice"));
  EXPECT_THAT(get_design_error("experiments:\n- {name: ../a}"), HasSubstr("needs a name"));
  EXPECT_THAT(get_design_error("title: a\nexperimnts: 1"),
              HasSubstr(":2: unknown key 'experimnts'"));
  EXPECT_THAT(get_design_error("experiments: [\n"), HasSubstr("bad.yaml:"));
}

}  // namespace
}  // namespace vulnlore::testing
