#include "base/text.hpp"

#include <gtest/gtest.h>

namespace vulnlore {
namespace {

TEST(TextTest, EscapesControlCharactersAndInvalidBytes) {
  EXPECT_EQ(escape_control_characters("é\x1b\xC2\x9B\xE9\ufffd"), "é\\u001b\\u009b\\xe9\ufffd");
}

TEST(TextTest, CountsTerminalColumns) { EXPECT_EQ(get_display_width("aé漢\xE9"), 5); }

}  // namespace
}  // namespace vulnlore
