#include <fmt/format.h>

#include "advisory/record/feed_helpers.hpp"

namespace vulnlore::record {
namespace {

TEST(AdvisoryRowTest, MergesCsvRowsWithSameId) {
  const auto advisory = read_single_advisory("a.csv",
                                             "Export\r\nID;Description;Product;Fixed;Exact\r\n"
                                             "A;\"A\nflaw\";Gate;1.10;\r\nA;;Gate;;2.0\r\n");
  EXPECT_EQ(advisory.description, "A\nflaw");
  EXPECT_EQ(format_affected(advisory.affected.at(0)), "|Gate: [< 1.10][= 2.0]");
}

TEST(PlainTextTest, ReadsFileAsOneAdvisory) {
  EXPECT_EQ(read_single_advisory("report.txt", "[urgent] A flaw, description\n\nMore.").id,
            "report");
  EXPECT_EQ(read_single_advisory("a.txt", "** REJECT ** A duplicate.").state, State::rejected);
  EXPECT_EQ(read_single_advisory("a.txt", std::string_view("\xff\xfe"
                                                           "A\0\xe9\0",
                                                           6))
                .description,
            "Aé");
}

TEST(AdvisoryRowTest, ReadsPlaceholderAsEmptyCell) {
  for (const std::string cell : {"n/a", "-", "NULL", "#N/A", "NaN", "none"}) {
    const auto advisory = read_single_advisory(
        "a.csv",
        fmt::format("description,product,introduced,fixed,exact\na,Gate,{0},1.5,{0}", cell));
    EXPECT_EQ(format_affected(advisory.affected.at(0)), "|Gate: [< 1.5]") << cell;
  }
}

TEST(AdvisoryRowTest, ReadsExclusiveStart) {
  EXPECT_EQ(parse_and_format_ranges(R"({"description": "a", "affected": [{"product": "Gate",
    "ranges": [{"introduced": "1.0", "introduced_exclusive": true}]}]})"),
            "[> 1.0]");
}

}  // namespace
}  // namespace vulnlore::record
