#include "base/storage/format_version.hpp"

#include "base/storage/envelope.hpp"
#include "support/helpers.hpp"

namespace vulnlore::storage {
namespace {

using vulnlore::testing::get_error_message;

TEST(FormatVersionTest, AcceptsEarlierVersion) { EXPECT_NO_THROW(check_version("corpus", 1, 2)); }

TEST(FormatVersionTest, NamesBothVersionsOfLaterFormat) {
  EXPECT_EQ(get_error_message([] { check_version("corpus", 3, 2); }),
            "corpus format 3 needs a later vulnlore; this one reads up to format 2");
}

TEST(FormatVersionTest, RejectsEnvelopeWithMalformedVersion) {
  const Envelope envelope{"model ", "1", "model", 100};
  EXPECT_THAT(get_error_message([&] { std::ignore = envelope.decode_file("model 1x\n"); }),
              vulnlore::testing::HasSubstr("invalid model format version"));
}

}  // namespace
}  // namespace vulnlore::storage
