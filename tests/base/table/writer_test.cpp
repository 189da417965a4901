#include "base/table/writer.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "base/formats/json.hpp"
#include "base/formats/row_reader.hpp"
#include "base/text.hpp"
#include "support/helpers.hpp"
#include "support/scratch_directory.hpp"

namespace vulnlore::table {
namespace {

using vulnlore::testing::ScratchDirectory;
using Values = std::vector<std::vector<std::string>>;

const std::vector<formats::Field> fields = {{.names = {"id"}, .required = true},
                                            {.names = {"note", "text"}}};

Values parse_values(std::string_view text) {
  Values values;
  formats::parse_rows(text, "t.csv", fields,
                      [&](const formats::Row& row) { values.push_back(row.values); });
  return values;
}

std::string format_row(Format format, Cell cell) {
  const ScratchDirectory scratch;
  AtomicOutput output(scratch / "table");
  Writer writer(output, format, {"id"});
  writer.write_row({std::move(cell)});
  writer.finish();
  output.commit();
  return scratch.read_file("table");
}

TEST(TableWriterTest, ReplacesInvalidUtf8) {
  EXPECT_EQ(format_row(Format::csv, "é/caf\xE9.c"), "id\né/caf\ufffd.c\n");
  EXPECT_EQ(format_row(Format::jsonl, "é/caf\xE9.c"), "{\"id\":\"é/caf\ufffd.c\"}\n");
}

TEST(TableWriterTest, EscapesAllControlCharactersInJson) {
  const std::string text = "é\x1b\x7f\xC2\x9B\xE2\x80\xAE\xE2\x80\xAC\U000E0041";
  EXPECT_EQ(to_json(text), R"("é\u001b\u007f\u009b\u202e\u202c\udb40\udc41")");
  EXPECT_EQ(formats::parse_json(to_json(text)).get<std::string>(), text);
}

TEST(TableWriterTest, WritesNestedCellsAsJson) {
  const Object object{
      {{"list", List{{Cell(), true, 1.0 / 3, ExactNumber{1.0 / 3}}}}, {"empty", List{}}}};
  EXPECT_EQ(to_json(object), R"({"list":[null,true,0.333333,0.3333333333333333],"empty":[]})");
}

RC_GTEST_PROP(TableWriterTest, RoundTripsThroughReader, ()) {
  const auto text_generator =
      rc::gen::container<std::string>(rc::gen::elementOf(std::string("a ,;\t\"\n\\{'=@")));
  Values written;
  for (const auto& text :
       *rc::gen::nonEmpty(rc::gen::container<std::vector<std::string>>(text_generator))) {
    written.push_back({std::to_string(written.size()), std::string(trim_whitespace(text)) + ">"});
  }
  const ScratchDirectory scratch;
  AtomicOutput output(scratch / "table");
  Writer writer(output, *rc::gen::element(Format::csv, Format::jsonl), {"id", "note"});
  for (const auto& row : written) writer.write_row({row[0], row[1]});
  writer.finish();
  output.commit();
  RC_ASSERT(parse_values(scratch.read_file("table")) == written);
}

}  // namespace
}  // namespace vulnlore::table
