#include <fmt/format.h>

#include "base/text.hpp"
#include "support/git_repository.hpp"
#include "support/helpers.hpp"
#include "support/rows.hpp"

namespace vulnlore::testing {
namespace {

using Rows = std::vector<std::string>;

constexpr auto guard = "if (count > MAX_ROWS) return TOO_MANY;";

/// `separator` is inserted between statements; `count` and `row` are the names of the local
/// variables.
std::string make_row_reader(std::string_view check, std::string_view separator = "\n  ",
                            std::string_view count = "count", std::string_view row = "row") {
  return fmt::format(
      "int read_rows(struct table *table, FILE *in) {{{0}int {1} = read_number(in);{0}{3}{0}"
      "table->rows = malloc({1} * sizeof(struct cell));{0}"
      "for (int {2} = 0; {2} < {1}; ++{2}) {{{0}table->rows[{2}] = read_cell(in, table->kind);{0}"
      "}}{0}table->size = {1};{0}return ferror(in) ? BROKEN : FINE;\n}}\n",
      separator, count, row, check);
}

class UnpatchedTest : public ::testing::Test {
 protected:
  UnpatchedTest() {
    repository_.commit_files("Start", {{"src/rows.c", make_row_reader("")}});
    repository_.run_git("tag old");
    repository_.commit_files("Fix CVE-2015-0001, an integer overflow",
                             {{"src/rows.c", make_row_reader(guard)}});
    EXPECT_EQ(scratch_.run_shell("vulnlore mine upstream --pairs-only -o c.db").status, 0);
  }

  Rows scan_unpatched(const std::string& arguments) {
    return extract_fields(
        scratch_.run_shell("vulnlore scan --unpatched c.db --format jsonl " + arguments).out,
        {"path", "name"});
  }

  ScratchDirectory scratch_;
  GitRepository repository_{scratch_, "upstream"};
};

TEST_F(UnpatchedTest, ReportsOnlyReleaseBeforeFix) {
  EXPECT_EQ(scan_unpatched("upstream --rev old"), Rows{"src/rows.c read_rows"});
  EXPECT_EQ(scan_unpatched("upstream"), Rows{});
}

TEST_F(UnpatchedTest, FindsReformattedVendoredCopyWithRenamedLocals) {
  scratch_.write_file("app/third_party/all.c", make_row_reader("", " /* ours */\n\n\t", "n", "i"));
  scratch_.write_file("app/vendor/rows.c",
                      make_row_reader("if(n>MAX_ROWS)\nreturn TOO_MANY;", " ", "n"));
  scratch_.write_file("app/src/rows.c", "int read_rows(FILE *in) {\n  return getc(in);\n}\n");
  EXPECT_EQ(scan_unpatched("app"), Rows{"third_party/all.c read_rows"});
}

TEST_F(UnpatchedTest, FindsRenamedCopyOfShortFunction) {
  scratch_.write_file("app/a.c", replace_all(make_row_reader(""), "read_rows", "acme_load"));
  scratch_.write_file("app/b.c", replace_all(make_row_reader(guard), "read_rows", "acme_read"));
  EXPECT_EQ(scan_unpatched("app"), Rows{"a.c acme_load"});
}

TEST_F(UnpatchedTest, CountsFixesAndFunctionsSeparately) {
  scratch_.write_file("app/a/rows.c", make_row_reader(""));
  scratch_.write_file("app/b/rows.c", make_row_reader(""));
  EXPECT_THAT(scratch_.run_shell("vulnlore scan app --unpatched c.db").out,
              HasSubstr("Looked for 1 fix, and found 1 missing from 2 functions"));
}

TEST_F(UnpatchedTest, FailsClosedWithoutUsableFix) {
  scratch_.write_file("app/a.py", "def read_rows(table):\n    return table\n");
  const auto result = scratch_.run_shell("vulnlore scan app --unpatched c.db --fail-on unpatched");
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("the corpus has none"));
}

TEST_F(UnpatchedTest, FindsMissingCheckNextToEdit) {
  scratch_.write_file("app/rows.c", make_row_reader("++reads;"));
  EXPECT_EQ(scan_unpatched("app"), Rows{"rows.c read_rows"});
}

TEST_F(UnpatchedTest, FindsFixThatOnlySwapsLocals) {
  const auto make_copy_function = [](std::string_view size) {
    return fmt::format(
        "void copy(char *to, int room, char *from, int length) {{\n  trace(\"copying\", 1, 2, 3);\n"
        "  memcpy(to, from, {});\n}}\n",
        size);
  };
  repository_.commit_files("Add a copier", {{"copy.c", make_copy_function("length")}});
  repository_.commit_files("Fix CVE-2015-0002, an overflow",
                           {{"copy.c", make_copy_function("room")}});
  scratch_.run_shell("vulnlore mine upstream --pairs-only -o c.db");
  EXPECT_EQ(scan_unpatched("upstream --rev HEAD~"), Rows{"copy.c copy"});
  EXPECT_EQ(scan_unpatched("upstream"), Rows{});
}

TEST_F(UnpatchedTest, ReportsAdvisoryAndMissingLinesAndFailsGate) {
  const std::string scan = "vulnlore scan upstream --unpatched c.db ";
  const auto shown = scratch_.run_shell(scan + "--rev old");
  EXPECT_EQ(shown.status, 0);
  EXPECT_THAT(shown.out, HasSubstr("src/rows.c:1  read_rows  CVE-2015-0001"));
  EXPECT_THAT(shown.out, HasSubstr(std::string("+ ") + guard));
  EXPECT_EQ(scratch_.run_shell(scan + "--rev old --fail-on unpatched").status, 1);
  EXPECT_EQ(scratch_.run_shell(scan + "--fail-on unpatched").status, 0);
}

TEST_F(UnpatchedTest, ScansTestDirectoryOnlyWhenRequested) {
  repository_.commit_files("Add a copy", {{"tests/rows.c", make_row_reader("")}});
  EXPECT_EQ(scan_unpatched("upstream"), Rows{});
  EXPECT_EQ(scan_unpatched("upstream/tests"), Rows{"tests/rows.c read_rows"});
}

TEST_F(UnpatchedTest, RejectsMissingCorpusWithoutCreatingIt) {
  const auto outcome = scratch_.run_shell("vulnlore scan upstream --unpatched none.db");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("none.db"));
  EXPECT_FALSE(std::filesystem::exists(scratch_ / "none.db"));
}

}  // namespace
}  // namespace vulnlore::testing
