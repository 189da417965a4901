#include "source/syntax/content_kind.hpp"

#include <gtest/gtest.h>

#include <string>

namespace vulnlore::syntax {
namespace {

std::string repeat_text(const std::string& text, int count) {
  std::string result;
  while (count-- > 0) result += text;
  return result;
}

TEST(ContentKindTest, DetectsMinifiedCodeAtAnyWrapWidth) {
  const std::string function = "function f(a,b){for(var c=0;c<b;c++)a[c]=c^b;return a+b}";
  for (const int count : {3, 8, 200}) {
    EXPECT_TRUE(is_minified(repeat_text(repeat_text(function, count) + '\n', 40))) << count;
  }
}

TEST(ContentKindTest, AcceptsCodeWithLargeLiteral) {
  EXPECT_FALSE(is_minified("<?php\n$logo = '" + repeat_text("iVBORw0K", 9'000) + "';\nrun($q);\n"));
}

TEST(ContentKindTest, AcceptsLongReadableLines) {
  const std::string line =
      "echo '<td class=\"name\">' . $row['name'] . '</td><td class=\"address\">' . "
      "$row['address'] . '</td><td>' . $row['city'] . '</td>';\n";
  EXPECT_FALSE(is_minified(repeat_text(line, 100)));
}

}  // namespace
}  // namespace vulnlore::syntax
