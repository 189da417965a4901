#include <fmt/format.h>

#include "advisory/record/feed_helpers.hpp"
#include "support/helpers.hpp"
#include "support/scratch_directory.hpp"

namespace vulnlore::record {
namespace {

using ::testing::ElementsAre;
using testing::HasSubstr;
using testing::ScratchDirectory;

std::string make_json_row(std::string_view id) {
  return fmt::format(R"({{"id": "{}", "description": "a }} and a \" and é"}})", id);
}

void run_shell(const ScratchDirectory& scratch, const std::string& command) {
  const auto outcome = scratch.run_shell(command);
  ASSERT_EQ(outcome.status, 0) << outcome.err;
}

TEST(AdvisoryReaderTest, SkipsOnlyTheTruncatedLine) {
  const ScratchDirectory scratch;
  for (std::size_t length = 1; length < make_json_row("B").size(); ++length) {
    const Feed feed(scratch.write_file("a.jsonl", make_json_row("A") + "\n" +
                                                      make_json_row("B").substr(0, length) + "\n" +
                                                      make_json_row("C")));
    EXPECT_THAT(feed.ids, ElementsAre("A", "C")) << length;
    EXPECT_THAT(feed.errors, ElementsAre(HasSubstr("a.jsonl:2: "))) << length;
  }
}

TEST(AdvisoryReaderTest, ReportsLineOfMalformedArrayElement) {
  const ScratchDirectory scratch;
  const Feed feed(scratch.write_file("nvd.json", R"({"vulnerabilities": [
    {"cve": {"id": "A"}},
    {"cve": {"id": "B,
      "descriptions": []}},
    {"cve": {}},
    {"cve": {"id": "D"}})"));
  EXPECT_THAT(feed.ids, ElementsAre("A", "D"));
  EXPECT_THAT(feed.errors, ElementsAre(HasSubstr(":3: this record is not valid JSON"),
                                       HasSubstr(":5: this record has no id"),
                                       HasSubstr("ends before its list")));
}

TEST(AdvisoryReaderTest, ReadsFeedsLargerThanOneChunk) {
  const ScratchDirectory scratch;
  std::string csv = "id,description\n";
  std::string json = "[" + make_json_row("first");
  const std::string text = "ééé\n" + std::string(90, 'x') + "é";
  for (int i = 0; i < 30000; ++i) {
    csv += fmt::format("{},\"{}\"\n", i, text);
    json += "," + make_json_row(std::to_string(i));
  }
  const Feed rows(scratch.write_file("a.csv", csv));
  ASSERT_EQ(rows.ids.size(), 30000);
  for (const auto& advisory : rows.advisories) ASSERT_EQ(advisory.description, text);
  EXPECT_EQ(rows.advisories.back().line, 60000);
  EXPECT_EQ(Feed(scratch.write_file("a.json", json + "]")).ids.size(), 30001);
}

TEST(AdvisoryReaderTest, ReadsDirectoriesAndArchivesInOrder) {
  const ScratchDirectory scratch;
  scratch.write_file("in/b/one.json", make_json_row("B"));
  scratch.write_file("in/a.jsonl", make_json_row("A"));
  scratch.write_file("in/README.md", "Not a report.");
  scratch.write_file("in/.git/c.json", make_json_row("C"));
  run_shell(scratch,
            "gzip in/a.jsonl && cmake -E tar cf in.zip --format=zip in/a.jsonl.gz in/b in/README.md"
            " && cmake -E tar czf outer.tgz in.zip");
  for (const auto* input : {"in", "in.zip", "outer.tgz"}) {
    const Feed feed(scratch / input);
    EXPECT_THAT(feed.ids, ElementsAre("A", "B")) << input;
    EXPECT_THAT(feed.errors, ElementsAre()) << input;
  }
  EXPECT_THAT(Feed(scratch / "in.zip").advisories.at(1).file, HasSubstr("in.zip/in/b/one.json"));
}

TEST(AdvisoryReaderTest, RejectsArchivesThatExceedLimits) {
  const ScratchDirectory scratch;
  scratch.write_file("a.json", make_json_row("A"));
  run_shell(scratch,
            "gzip <a.json | gzip | gzip | gzip | gzip >deep.gz && gzip <a.json | head -c 30 >cut.gz"
            " && truncate -s 100M big.bin && cmake -E tar cf big.tar.zst --zstd big.bin");
  EXPECT_THAT(Feed(scratch / "deep.gz").errors, ElementsAre(HasSubstr("nested more than 4 deep")));
  EXPECT_THAT(Feed(scratch / "cut.gz").errors, ElementsAre(HasSubstr("cannot unpack")));
  EXPECT_THAT(Feed(scratch / "big.tar.zst").errors, ElementsAre(HasSubstr("times its size")));
}

TEST(AdvisoryReaderTest, CountsArchiveHeadersAgainstSizeLimit) {
  const ScratchDirectory scratch;
  run_shell(scratch,
            "touch empty && cmake -E tar cf one.tar --format=gnutar empty && head -c 512 one.tar >h"
            " && for i in $(seq 14); do cat h h >hh; mv hh h; done && gzip h"
            " && for i in $(seq 12); do cat h.gz; done | gzip >headers.gz");
  EXPECT_THAT(Feed(scratch / "headers.gz").errors, ElementsAre(HasSubstr("times its size")));
}

TEST(AdvisoryReaderTest, ReadsSameIdsFromEverySyntax) {
  const ScratchDirectory scratch;
  for (const auto& text : {
           "```json\n" + make_json_row("A") + "\n// the next\n" + make_json_row("B") + "\n```\n",
           make_json_row("A") + "\r\ufeff" + make_json_row("B") + "\r",
           std::string("```csv\nid,description\nA,a\nB,b\n```\n"),
           std::string("id,description,product,fixed\nA,a,Gate,1\n,,Gate,2\nB,b,,\n"),
           std::string("id: A\rmodified: x\r---\rid: B\rmodified: x\r"),
       }) {
    const Feed feed(scratch.write_file("pasted", text));
    EXPECT_THAT(feed.ids, ElementsAre("A", "B")) << text;
    EXPECT_THAT(feed.errors, ElementsAre()) << text;
  }
}

TEST(AdvisoryReaderTest, SplitsListCells) {
  const ScratchDirectory scratch;
  const Feed lists(scratch.write_file("a.csv", "description,cwe\na,\"['CWE-1', 'CWE-2']\nCWE-3\""));
  EXPECT_THAT(lists.advisories.at(0).cwes, ElementsAre("CWE-1", "CWE-2", "CWE-3"));
}

TEST(AdvisoryReaderTest, RejectsNumericVersions) {
  const ScratchDirectory scratch;
  const Feed number(
      scratch.write_file("a.jsonl", R"({"text": "a", "product": "b", "fixed": 2.10})"));
  EXPECT_THAT(number.errors, ElementsAre(HasSubstr("a.jsonl:1: put 'fixed' in quotes")));
}

TEST(AdvisoryReaderTest, RejectsWorkbooks) {
  const ScratchDirectory scratch;
  scratch.write_file("[Content_Types].xml", "<Types/>");
  run_shell(scratch, "cmake -E tar cf a.xlsx --format=zip *.xml");
  EXPECT_THAT(Feed(scratch / "a.xlsx").errors, ElementsAre(HasSubstr("this is a workbook")));
}

TEST(AdvisoryReaderTest, RejectsRecordsThatExceedLimits) {
  const ScratchDirectory scratch;
  const auto get_first_error = [&](const char* name, const std::string& text) {
    return Feed(scratch.write_file(name, text)).errors.at(0);
  };
  EXPECT_THAT(get_first_error("a.json", "{\"a\":" + std::string(100000, '[')),
              HasSubstr("more than 64 deep"));
  EXPECT_THAT(get_first_error("a.txt", std::string(max_description_bytes + 1, 'a')),
              HasSubstr("1 MiB"));
  EXPECT_THAT(get_first_error("a.yaml", "a: &a [*a]"), HasSubstr("a.yaml:1: recursive alias"));
  EXPECT_THAT(get_first_error("a.json", R"({"id": "A"})"),
              HasSubstr("missing required key 'description'"));
  EXPECT_THAT(get_first_error("a.json", ""), HasSubstr("empty"));
}

TEST(AdvisoryReaderTest, PropagatesHandlerError) {
  const ScratchDirectory scratch;
  const auto file = scratch.write_file("a.jsonl", make_json_row("A") + "\n" + make_json_row("B"));
  const auto throw_error = [](const Advisory& advisory) {
    throw Error("cannot store " + advisory.id);
  };
  EXPECT_EQ(testing::get_error_message(
                [&] { read_advisories({&file, 1}, throw_error, [](const Error&) {}); }),
            "cannot store A");
}

TEST(AdvisoryReaderTest, RejectsOnlyTheRecordWithAnInvalidByte) {
  const ScratchDirectory scratch;
  for (const auto& file :
       {scratch.write_file("a.jsonl", "{\"text\": \"\x92\"}\n{\"text\": \"é\"}\n"),
        scratch.write_file(
            "a.yaml",
            "{id: A, modified: x, details: \x92}\n---\n{id: B, modified: x, details: é}")}) {
    const Feed feed(file);
    ASSERT_EQ(feed.advisories.size(), 1) << file;
    EXPECT_EQ(feed.advisories[0].description, "é");
    EXPECT_THAT(feed.errors, ElementsAre(HasSubstr(":1: "))) << file;
  }
}

TEST(AdvisoryReaderTest, DecodesCsvAndTextAsWindows1252) {
  EXPECT_EQ(read_single_advisory("a.csv", "id,description\nA,Caf\xe9\x92s\n").description,
            "Café’s");
  EXPECT_EQ(read_single_advisory("a.txt", "Caf\xe9\x92s").description, "Café’s");
}

TEST(AdvisoryReaderTest, ReportsTruncatedArchiveOnce) {
  const ScratchDirectory scratch;
  std::string rows;
  for (int i = 0; i < 20000; ++i) rows += make_json_row(std::to_string(i)) + "\n";
  scratch.write_file("a.jsonl", rows);
  run_shell(scratch, "cmake -E tar czf a.tgz a.jsonl && head -c 30000 a.tgz >cut.tgz");
  const Feed feed(scratch / "cut.tgz");
  EXPECT_EQ(feed.ids.at(0), "0");
  EXPECT_THAT(feed.errors, ElementsAre(HasSubstr("cannot unpack")));
}

}  // namespace
}  // namespace vulnlore::record
