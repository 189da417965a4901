#include "source/codebase/codebase.hpp"

#include <ranges>

#include "source/codebase/source_reader.hpp"
#include "support/helpers.hpp"
#include "support/scratch_directory.hpp"

namespace vulnlore::codebase {
namespace {

using Paths = std::vector<std::string>;

class CodebaseTest : public ::testing::Test {
 protected:
  CodebaseTest() {
    scratch_.write_file("src/a.c", "int limit;\nint f() { return 1; }\nint g() { return 2; }\n");
    scratch_.write_file("src/binary.c", std::string("\0\1", 2));
    scratch_.write_file("src/broken.java", "class A { void f() { int = ; } }\n");
    scratch_.write_file("bin/tool", "#!/usr/bin/env python3\ndef main(): pass\n");
    scratch_.write_file("views/page.html", "{% if a %}{{ b }}{% endif %}\n");
    scratch_.write_file("tests/t.c", "int t() { return 0; }\n");
    scratch_.write_file("README", "Text.\n");
  }

  [[nodiscard]] Codebase open_codebase(const FileSelection& selection) const {
    return Codebase::open(scratch_.get_path(), "", selection);
  }
  [[nodiscard]] Paths list_paths(const FileSelection& selection) const {
    const auto codebase = open_codebase(selection);
    return codebase.get_files() | std::views::transform(&SourceFile::path) |
           std::ranges::to<Paths>();
  }
  [[nodiscard]] Coverage read_coverage(const FileSelection& selection) const {
    return for_each_source(open_codebase(selection), [](const auto&, const auto&) {});
  }

  testing::ScratchDirectory scratch_;
};

TEST_F(CodebaseTest, ListsSourceFilesInPathOrder) {
  EXPECT_EQ(list_paths({}), (Paths{"bin/tool", "src/a.c", "src/binary.c", "src/broken.java"}));
}

TEST_F(CodebaseTest, ListsTemplatesForAllUnits) {
  EXPECT_EQ(list_paths({.include = {"views"}, .units = syntax::Units::all}),
            Paths{"views/page.html"});
}

TEST_F(CodebaseTest, GroupsUnreadFilesByReason) {
  const auto coverage = read_coverage({});
  EXPECT_EQ(coverage.excluded, (Coverage::PathsByReason{{"not source in a supported language",
                                                         {"README", "views/page.html"}},
                                                        {"test code", {"tests/t.c"}}}));
  EXPECT_EQ(coverage.skipped, (Coverage::PathsByReason{{"binary", {"src/binary.c"}}}));
  EXPECT_EQ(
      coverage.partially_parsed,
      (Coverage::PathsByReason{{"syntax errors; a function may be missing", {"src/broken.java"}}}));
}

TEST_F(CodebaseTest, CountsUnitsByKind) {
  const auto coverage = read_coverage({.exclude = {"*.java"}, .units = syntax::Units::all});
  EXPECT_EQ(coverage.function_count, 5);
  EXPECT_EQ(coverage.top_level_count, 1);
  EXPECT_EQ(coverage.template_count, 1);
  EXPECT_EQ(coverage.line_count, 6);
}

}  // namespace
}  // namespace vulnlore::codebase
