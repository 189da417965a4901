#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "support/git_repository.hpp"
#include "support/helpers.hpp"
#include "support/rows.hpp"

namespace vulnlore::testing {
namespace {

using Rows = std::vector<std::string>;

std::string make_parser_source(std::string_view name, int limit) {
  return fmt::format(R"(int {}(const unsigned char *packet, size_t length, char *out) {{
  size_t offset = 0;
  while (offset + {} < length) {{
    size_t size = packet[offset] << 8 | packet[offset + 1];
    if (size == 0) return -1;
    memcpy(out + offset, packet + offset + 2, size);
    offset += size;
  }}
  return 0;
}}
)",
                     name, limit);
}

constexpr auto getters = "int width(void) { return w; }\nint height(void) { return h; }\n";

class ScanTest : public ::testing::Test {
 protected:
  ScanTest() {
    repository_.commit_files("start", {{"a.c", make_parser_source("twin_a", 1) + getters},
                                       {"b.c", make_parser_source("twin_b", 1) + getters},
                                       {"tests/t.c", getters},
                                       {"vendor/v.c", getters},
                                       {"g.c", std::string("// @generated\n") + getters}});
    early_commit_ =
        repository_.commit_files("Tidy", {{"a.c", make_parser_source("twin_a", 2) + getters}});
    repository_.commit_files("Fix a heap overflow",
                             {{"b.c", make_parser_source("twin_b", 2) + getters}});
  }

  ProcessResult run_scan(const std::string& arguments) const {
    auto outcome = scratch_.run_shell("vulnlore scan --format jsonl " + arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome;
  }
  Rows scan_names(const std::string& arguments) const {
    return extract_fields(run_scan(arguments).out, {"name"});
  }

  ScratchDirectory scratch_;
  GitRepository repository_{scratch_, "r"};
  std::string early_commit_;
};

TEST_F(ScanTest, RanksPreviouslyFixedParserFirstWithReasons) {
  EXPECT_EQ(scan_names("r --top 2"), (Rows{"twin_b", "twin_a"}));
  const auto rows = extract_fields(run_scan("r --all").out, {"score", "reasons"});
  EXPECT_EQ(rows.size(), 6);
  EXPECT_THAT(rows[0], HasSubstr("10 lines, 1 branch, 1 loop"));
  EXPECT_TRUE(
      std::ranges::is_sorted(rows, std::greater(), [](const auto& row) { return std::stod(row); }));
}

TEST_F(ScanTest, RaisesScoreForKnownFix) {
  const auto get_parser_a_score = [&](const std::string& flags) {
    const auto rows = extract_fields(run_scan("r " + flags).out, {"score", "name"});
    return std::stod(
        *std::ranges::find_if(rows, [](const auto& row) { return row.ends_with("twin_a"); }));
  };
  scratch_.write_file("known.csv", "commit\n" + early_commit_);
  EXPECT_GT(get_parser_a_score("--fixes known.csv"), get_parser_a_score(""));
}

TEST_F(ScanTest, ReportsExcludedAndSkippedFiles) {
  scratch_.write_file("r/blob.c", std::string("\0\1\2", 3));
  const auto summary = run_scan("r").err;
  for (const auto* line :
       {"Scanned 6 functions", "Left out 1 file: test code", "Left out 1 file: vendored code",
        "Left out 1 file: generated code", "Skipped 1 file: binary\n  blob.c"}) {
    EXPECT_THAT(summary, HasSubstr(line));
  }
  EXPECT_EQ(scan_names("r --no-default-excludes").size(), 12);
}

TEST_F(ScanTest, RespectsLineBudget) {
  EXPECT_THAT(scan_names("r --budget 14"), ::testing::SizeIs(5));
  EXPECT_THAT(scan_names("r --budget 9"),
              ::testing::UnorderedElementsAre("width", "height", "width", "height"));
}

TEST_F(ScanTest, ReportsRankingWithoutHistory) {
  repository_.run_git("clone -q --depth 1 file://$PWD ../shallow");
  scratch_.run_shell("cp -r shallow plain && rm -rf plain/.git");
  EXPECT_THAT(run_scan("shallow").err,
              HasSubstr("Ranked without history: this is a shallow clone"));
  EXPECT_THAT(run_scan("plain").err,
              HasSubstr("Ranked without history: this is not a git repository"));
  EXPECT_EQ(run_scan("shallow").out, run_scan("plain").out);
  EXPECT_THAT(run_scan("r").err, Not(HasSubstr("without history")));
}

TEST_F(ScanTest, MatchesTruncatedCloneAtRevision) {
  repository_.run_git("branch early " + early_commit_);
  repository_.run_git("clone -q --single-branch --branch early file://$PWD ../then");
  run_scan("r");  // Populates the cache with later commits.
  EXPECT_EQ(run_scan("r --all --rev " + early_commit_).out, run_scan("then --all").out);
}

TEST_F(ScanTest, IsIndependentOfCacheAndThreadCount) {
  scratch_.write_file("r/a.c", "// uncommitted\n\n" + make_parser_source("twin_a", 2) + getters);
  const auto cold = run_scan("r --all").out;
  EXPECT_EQ(run_scan("r --all").out, cold);
  EXPECT_EQ(run_scan("r --all --no-cache --threads 1").out, cold);
}

TEST_F(ScanTest, DoesNotModifyRepositoryOrRunItsHooks) {
  scratch_.write_file("r/.gitattributes", "*.c filter=trap diff=trap\n");
  for (const std::string key :
       {"filter.trap.clean", "filter.trap.smudge", "diff.trap.textconv", "core.fsmonitor"}) {
    repository_.run_git("config " + key + " 'touch ran'");
  }
  const auto list_file_states = [&] {
    return scratch_.run_shell("find . -printf '%p %s %T@\\n' | sort").out;
  };
  const auto before = list_file_states();
  run_scan("r");
  run_scan("r --rev HEAD~1");
  EXPECT_EQ(list_file_states(), before);
}

TEST_F(ScanTest, FitsWidthAndUsesColorOnlyOnTerminal) {
  scratch_.write_file("r/a/very/long/path/that/goes/on/and/on/and/on/parse.c",
                      make_parser_source("parse_the_whole_long_packet", 1));
  EXPECT_THAT(scratch_.run_vulnlore({"scan", "r"}).out, Not(HasSubstr("\x1b")));
  scratch_.write_file("terminal.py",
                      "import pty\npty.spawn(['sh', '-c', 'stty cols 60; vulnlore scan r'])");
  const auto run_on_terminal = [&](const std::string& variables) {
    return scratch_.run_shell(variables + " python3 terminal.py").out;
  };
  EXPECT_THAT(run_on_terminal("NO_COLOR="), HasSubstr("\x1b[1m"));
  const auto plain = run_on_terminal("NO_COLOR=1");
  EXPECT_THAT(plain, HasSubstr("parse.c:1"));
  for (const auto line : split_text(plain, '\n')) EXPECT_LE(get_display_width(line), 60) << line;
}

}  // namespace
}  // namespace vulnlore::testing
