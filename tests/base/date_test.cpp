#include "base/date.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

namespace vulnlore {
namespace {

TEST(DateTest, ParsesIso8601Variants) {
  for (const auto* text : {"2021-12-10T06:30:00Z", "2021-12-10 06:30:00.123456789Z",
                           "2021-12-10T08:30:00+02:00", "2021-12-10T01:30:00.5-0500"}) {
    EXPECT_EQ(parse_timestamp(text), 1'639'117'800) << text;
  }
}

TEST(DateTest, AssumesUtcUnlessZoneIsRequired) {
  EXPECT_EQ(parse_timestamp("2021-12-10T06:30:00.000"), 1'639'117'800);
  EXPECT_EQ(parse_timestamp("2021-12-10T06:30:00", TimeZone::required), std::nullopt);
}

TEST(DateTest, RejectsInvalidTimestamps) {
  for (const auto* text : {"", "2021-12-10", "2021-13-10T06:30:00Z", "2021-12-10T06:30:00Z!"}) {
    EXPECT_EQ(parse_timestamp(text), std::nullopt) << text;
  }
}

TEST(DateTest, ParsesOnlyYearFirstDates) {
  EXPECT_EQ(parse_date("2021/12/10"), 1'639'094'400);
  EXPECT_EQ(parse_date("10/12/21"), std::nullopt);
}

RC_GTEST_PROP(DateTest, RoundTripsTimestamps, ()) {
  const auto time = *rc::gen::inRange(get_year_start(1), get_year_start(9999));
  RC_ASSERT(parse_timestamp(format_timestamp(time)).value() == time);
}

}  // namespace
}  // namespace vulnlore
