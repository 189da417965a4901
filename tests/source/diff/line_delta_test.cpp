#include "source/diff/line_delta.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <string>
#include <vector>

#include "base/text.hpp"
#include "source/diff/token_diff.hpp"

namespace vulnlore::diff {
namespace {

LineDelta make_delta(std::string_view before, std::string_view after) {
  LineDelta delta;
  delta.add_version(split_text(before, '\n'), -1);
  delta.add_version(split_text(after, '\n'), 1);
  return delta;
}

TEST(LineDeltaTest, IgnoresWhitespaceCommentsAndImports) {
  const auto delta = make_delta("a = 1;\nb();\n", "import x\na=1;\n\n// Why.\n  b();\n");
  EXPECT_EQ(count_cancelled(delta.lines, {}, 1).total_count, 0);
  EXPECT_EQ(count_cancelled(delta.line_pairs, {}, 1).total_count, 0);
}

TEST(LineDeltaTest, DistinguishesIndentedMacroFromComment) {
  EXPECT_FALSE(is_comment_or_import("# define LIMIT 9"));
  EXPECT_TRUE(is_comment_or_import("# The limit."));
}

TEST(LineDeltaTest, RecordsReorderingOnlyInPairs) {
  const auto delta = make_delta("a\nb\n", "b\na\n");
  EXPECT_EQ(count_cancelled(delta.lines, {}, 1).total_count, 0);
  EXPECT_EQ(count_cancelled(delta.line_pairs, {}, 1).total_count, 3);
}

RC_GTEST_PROP(LineDeltaTest, IsCancelledByItsInverse, ()) {
  const auto text = rc::gen::container<std::string>(rc::gen::element('a', 'b', '}', '\n'));
  const auto before = *text;
  const auto after = *text;
  for (const int sign : {-1, 1}) {
    const auto result = count_cancelled(make_delta(before, after).line_pairs,
                                        make_delta(after, before).line_pairs, sign);
    RC_ASSERT(result.cancelled_count == result.total_count);
  }
}

RC_GTEST_PROP(TokenDiffTest, MapsUnchangedItemsToEqualItems, ()) {
  const auto hashes =
      rc::gen::container<std::vector<std::uint64_t>>(rc::gen::inRange<std::uint64_t>(0, 5));
  const auto before = *hashes;
  const auto after = *hashes;
  const auto indices = map_unchanged(diff_hashes(before, after), before.size());
  RC_ASSERT(indices.size() == before.size());
  for (std::size_t i = 0; i < before.size(); ++i) {
    if (indices[i] != unmatched) RC_ASSERT(after.at(indices[i]) == before[i]);
  }
}

}  // namespace
}  // namespace vulnlore::diff
