#include "base/formats/row_reader.hpp"

#include <gtest/gtest.h>

#include "support/helpers.hpp"
#include "support/scratch_directory.hpp"

namespace vulnlore::formats {
namespace {

using ::testing::ElementsAre;
using vulnlore::testing::get_error_message;
using vulnlore::testing::HasSubstr;
using vulnlore::testing::ScratchDirectory;
using Values = std::vector<std::vector<std::string>>;

const std::vector<Field> fields = {{.names = {"id"}, .required = true},
                                   {.names = {"note", "text"}}};

Values parse_values(std::string_view text) {
  Values values;
  parse_rows(text, "t.csv", fields, [&](const Row& row) { values.push_back(row.values); });
  return values;
}

TEST(TableReaderTest, TreatsSingleCellAsHeaderOnlyIfIdentical) {
  EXPECT_EQ(parse_values("id\nID:\nid\n2"), (Values{{"ID:", ""}, {"2", ""}}));
}

TEST(TableReaderTest, ReportsFirstLineOfInvalidRow) {
  const auto get_error = [](std::string_view text) {
    return get_error_message([&] { parse_values(text); });
  };
  EXPECT_EQ(get_error("id,note\n1,\"two\nlines\"\n2,\"open"),
            "t.csv:4: unterminated quoted field; the rest of the file is not read");
  EXPECT_EQ(get_error("a,b\n1,2"),
            "t.csv:1: no header row with a column 'id' in the first 51 lines");
  EXPECT_EQ(get_error("title\nid,ID\n1,2"), "t.csv:2: two columns are named 'id'");
  EXPECT_EQ(get_error("{\"id\": 1}\n\n{\"note\": 1}"), "t.csv:3: missing required key 'id'");
  EXPECT_EQ(get_error("{\"id\":" + std::string(100, '[')),
            "t.csv:1: JSON is nested more than 64 deep");
  EXPECT_EQ(get_error("```\r{\"id\": 1}\r{\"id\": 2,}"),
            "t.csv:3: this record is not valid JSON: unexpected '}'; expected string literal");
  EXPECT_THAT(get_error("[\n {\"id\": 1}\n]"), HasSubstr("this is a JSON array"));
  EXPECT_THAT(get_error({"i\0d\0\n\0001\0", 8}), HasSubstr("t.csv: this is not text"));
}

TEST(TableReaderTest, ParsesAllDialectsToSameRows) {
  for (const auto* text : {
           "```text\nid,note\n1,a\n2,b\n```\n",
           "| id | note |\n|:---|---|\n| 1 | a |\n| 2 | b |\n",
           "id,note\n1,a\n\ufeff\"Note\",ID\nb,2\n",
           "id,note\n1,a,\n2,b,\n",
           "id,note\n=\"1\",\u00a0a\u200b\n\"=\"\"2\"\"\",b\n",
           "```json\r// two\r{\"id\": 1, \"note\": \"a\"}\r{\"id\": 2, \"note\": \"b\"}\r```",
       }) {
    EXPECT_EQ(parse_values(text), (Values{{"1", "a"}, {"2", "b"}})) << text;
  }
}

/// Streams `remaining` in three-byte chunks and returns the row IDs and error messages.
std::vector<std::string> stream_rows(std::string_view header, std::string_view remaining) {
  const auto read_chunk = [&] {
    const auto chunk = remaining.substr(0, 3);
    remaining.remove_prefix(chunk.size());
    return std::string(chunk);
  };
  std::vector<std::string> results;
  stream_csv_rows(
      header, read_chunk, "t", fields, [&](const Row& row) { results.push_back(row.values[0]); },
      [&](const Error& error) { results.emplace_back(error.what()); });
  return results;
}

TEST(TableReaderTest, ContinuesAfterMalformedRow) {
  EXPECT_THAT(stream_rows("note,id,x\r\n",
                          "\"a\"\"\",1,\r\nTotal\r\n\"open,2\r\n\"b\",3\r\nc, d,4,\r\ne,5"),
              ElementsAre("1", "t:3: this row ends before the column 'id'",
                          "t:4: missing or unescaped quote; this row extends to line 5",
                          HasSubstr("t:6: 4 fields, but the header has 3"), "5"));
}

TEST(TableReaderTest, RejectsOnlyRowOverLimit) {
  const std::string longest_field(max_streamed_record_bytes - 1, 'a');
  const std::string max_separators(max_column_count - 1, ',');
  EXPECT_THAT(stream_rows("id,note\n", "1" + max_separators + "\n2," + max_separators + "\n3," +
                                           longest_field + "\n4,\"\n" + longest_field + "\"\n5,"),
              ElementsAre("1", "t:3: this row has more than 100,000 fields", "3",
                          "t:5: this row is longer than 1 MiB", "5"));
}

TEST(TableReaderTest, RejectsOnlyJsonRecordWithInvalidByte) {
  const ScratchDirectory scratch;
  const auto file = scratch.write_file("t", "{\"id\": \"é\"}\n{\"id\": \"\x92\"}\n{\"id\": 3}\n");
  std::vector<std::string> results;
  read_rows(
      file, fields, [&](const Row& row) { results.push_back(row.values[0]); },
      [&](const Error& error) { results.emplace_back(error.what()); });
  EXPECT_THAT(results, ElementsAre("é", HasSubstr("t:2: invalid byte 0x92; expected UTF-8"), "3"));
}

TEST(TableReaderTest, DecodesCsvAsWindows1252) {
  const ScratchDirectory scratch;
  std::string id;
  read_rows(scratch.write_file("t", "id\n\x93\xE9\x94\n"), fields,
            [&](const Row& row) { id = row.values[0]; });
  EXPECT_EQ(id, "“é”");
}

}  // namespace
}  // namespace vulnlore::formats
