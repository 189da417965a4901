#include <nlohmann/json.hpp>
#include <numeric>

#include "advisory/version/range.hpp"
#include "base/text.hpp"
#include "support/helpers.hpp"
#include "support/phrasings.hpp"
#include "support/scratch_directory.hpp"

namespace vulnlore::testing {
namespace {

using nlohmann::json;

const std::string report =
    "A flaw in Orvano® Larkspur 2.7.x before 2.7.10 allows remote code execution.";

std::vector<json> parse_json_lines(const std::string& text) {
  std::vector<json> rows;
  for (const auto line : split_text(trim_whitespace(text), '\n')) rows.push_back(json::parse(line));
  return rows;
}

std::string make_record_line(const std::string& id, const std::string& description) {
  return json{{"id", id}, {"description", description}}.dump() + "\n";
}

TEST(ReadCommandTest, ReportsCharacterSpanAndConfidencePerValue) {
  const ScratchDirectory scratch;
  scratch.write_file("a.txt", report);
  const auto outcome = scratch.run_shell("vulnlore read - --format jsonl <a.txt");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const auto product = parse_json_lines(outcome.out).at(0)["affected"].at(0);
  EXPECT_EQ(product["vendor"], "Orvano");
  EXPECT_EQ(product["product"], "Larkspur");
  EXPECT_EQ(product["vers"], "vers:generic/>=2.7|<2.7.10");
  EXPECT_EQ(product["evidence"]["product"]["start"], 18);
  const auto fixed = product["ranges"].at(0)["evidence"]["fixed"];
  EXPECT_EQ(fixed["start"], 40);
  EXPECT_EQ(fixed["end"], 46);
  EXPECT_THAT(fixed["confidence"].get<double>(),
              ::testing::AllOf(::testing::Gt(0.7), ::testing::Lt(1)));
  EXPECT_THAT(scratch.run_vulnlore({"read", "a.txt"}).out,
              HasSubstr("«Larkspur» «2.7».x before «2.7.10»"));
}

TEST(ReadCommandTest, BundledTaggerExtractsNinetyPercentOfPhrasings) {
  const ScratchDirectory scratch;
  const auto cases = load_phrasings();
  std::string feed;
  for (const auto& phrasing : cases) feed += make_record_line("x", phrasing.text);
  scratch.write_file("a.jsonl", feed);
  const auto rows =
      parse_json_lines(scratch.run_vulnlore({"read", "a.jsonl", "--format", "jsonl"}).out);
  std::vector<std::string> mismatches;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    std::string actual;
    for (const auto& product : rows.at(i)["affected"]) {
      actual += (actual.empty() ? "" : " | ") +
                (product["product"].is_null() ? "" : product.value("product", "")) + ": ";
      for (const auto& range : product["ranges"]) {
        actual += version::format_range({range.value("introduced", range.value("branch", "")),
                                         range.value("fixed", ""), range.value("last_affected", ""),
                                         range.value("exact", ""),
                                         range.value("introduced_exclusive", false)});
        if (&range != &product["ranges"].back()) actual += "; ";
      }
      if (product["ranges"].empty()) actual += "unknown";
    }
    if (actual != cases[i].expected) mismatches.push_back(cases[i].text + " => " + actual + "\n");
  }
  EXPECT_LE(mismatches.size(), cases.size() / 10)
      << std::accumulate(mismatches.begin(), mismatches.end(), std::string());
}

TEST(ReadCommandTest, ReportsInvalidRecordAndContinues) {
  const ScratchDirectory scratch;
  scratch.write_file("a.jsonl",
                     make_record_line("A", report) + "{\"id\": \n" + make_record_line("C", report));
  const auto outcome = scratch.run_vulnlore({"read", "a.jsonl", "--format", "jsonl"});
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.err, HasSubstr("a.jsonl:2: "));
  EXPECT_EQ(parse_json_lines(outcome.out).size(), 2);
}

TEST(ReadCommandTest, RejectsMissingFile) {
  const auto missing = ScratchDirectory().run_vulnlore({"read", "missing.json"});
  EXPECT_EQ(missing.status, 2);
  EXPECT_THAT(missing.err, HasSubstr("missing.json"));
}

TEST(ReadCommandTest, HandlesEmptyNonEnglishRejectedAndLongDescriptions) {
  const ScratchDirectory scratch;
  std::string filler;
  for (int i = 0; i < 300; ++i) filler += "The request is then passed on without any check. ";
  scratch.write_file(
      "a.jsonl",
      make_record_line("A", "") + make_record_line("B", "** REJECT ** " + report) +
          make_record_line(
              "C",
              "Eine Schwachstelle in Larkspur vor Version 2.4 erlaubt es einem Angreifer, die "
              "Daten zu lesen.") +
          make_record_line(
              "D", "Larkspur 2.4 之前的版本存在安全漏洞，攻击者可利用该漏洞执行任意代码。") +
          make_record_line("E", filler + report));
  const auto rows =
      parse_json_lines(scratch.run_vulnlore({"read", "a.jsonl", "--format", "jsonl"}).out);
  for (const int i : {0, 1, 2, 3}) EXPECT_EQ(rows.at(i)["affected"], json::array()) << rows[i];
  EXPECT_EQ(rows[0]["unread"], "the description is empty");
  EXPECT_EQ(rows[1]["state"], "rejected");
  EXPECT_EQ(rows[2]["unread"], "the description is not in English");
  EXPECT_EQ(rows.at(4)["affected"].at(0)["vers"], "vers:generic/>=2.7|<2.7.10");
}

TEST(ReadCommandTest, ReportsUnknownBelowMinConfidence) {
  const ScratchDirectory scratch;
  scratch.write_file("a.txt", report);
  EXPECT_THAT(scratch.run_vulnlore({"read", "a.txt", "--min-confidence", "1"}).out,
              HasSubstr("unknown"));
}

TEST(ReadCommandTest, EscapesControlCharactersAndCsvFormulas) {
  const ScratchDirectory scratch;
  scratch.write_file("a.jsonl", make_record_line("=1+1\x1b[2J", "\x1b[2J" + report));
  EXPECT_THAT(scratch.run_vulnlore({"read", "a.jsonl"}).out, Not(HasSubstr("\x1b")));
  EXPECT_THAT(scratch.run_vulnlore({"read", "a.jsonl", "--format", "csv"}).out,
              HasSubstr("\n'=1+1"));
}

TEST(ReadCommandTest, RoundTripsEveryFormatThroughCheck) {
  const ScratchDirectory scratch;
  scratch.write_file("a.txt", report);
  for (const std::string format : {"json", "jsonl", "csv", "osv", "cve5"}) {
    const auto outcome =
        scratch.run_shell("vulnlore read a.txt --format " + format + " | vulnlore check -");
    EXPECT_EQ(outcome.status, 0) << format;
    EXPECT_THAT(outcome.err, HasSubstr("1 agreement, 0 inconclusive")) << format;
  }
}

TEST(ReadCommandTest, WritesSchemaValidOsvAndCve5) {
  const auto data = find_reference_path("data");
  if (!data) GTEST_SKIP() << "no reference data";
  const ScratchDirectory scratch;
  std::string feed =
      make_record_line("empty", "") + make_record_line("long", report + std::string(5000, '.'));
  for (const auto& phrasing : load_phrasings()) feed += make_record_line("x", phrasing.text);
  scratch.write_file("a.jsonl", feed);
  scratch.write_file("validate.py", R"(import json, sys, jsonschema
schema = json.load(open(sys.argv[1]))
validator = jsonschema.validators.validator_for(schema)(schema)
print(len([validator.validate(json.loads(line)) for line in sys.stdin]) > 120)
)");
  for (const auto& [format, schema] :
       {std::pair{"osv", "osv-schema.json"}, {"cve5", "CVE_JSON_bundled_5.1.1.json"}}) {
    const auto outcome = scratch.run_shell(
        "vulnlore read a.jsonl " + quote_for_shell((*data / "advisories").string()) + " --format " +
        format + " | python validate.py " + quote_for_shell((*data / "schemas" / schema).string()));
    EXPECT_EQ(outcome.out, "True\n") << outcome.err;
  }
}

TEST(ReadCommandTest, LearnsFromCorrectedSuggestions) {
  const ScratchDirectory scratch;
  std::string feed;
  for (const std::string name :
       {"kiwi", "mango", "papaya", "lychee", "guava", "quince", "plum", "fig"}) {
    feed += make_record_line(name, "Ticket for Larkspur 3.1: component " + name + " crashes.");
  }
  scratch.write_file("feed.jsonl", feed);
  const auto suggested = scratch.run_vulnlore({"tagger", "suggest", "feed.jsonl", "-n", "7"});
  std::string corrected;
  for (auto row : parse_json_lines(suggested.out)) {
    row["affected"] = {{{"product", row["id"]}, {"ranges", {{{"exact", "3.1"}}}}}};
    corrected += row.dump() + "\n";
  }
  scratch.write_file("rows.jsonl", corrected);
  scratch.write_file("new.txt", "Ticket for Larkspur 3.4: component melon crashes.");
  const auto trained = scratch.run_vulnlore(
      {"tagger", "train", "--from", "bundled", "--train", "rows.jsonl", "-o", "mine"});
  if (trained.err.contains("libtorch")) GTEST_SKIP() << trained.err;
  ASSERT_EQ(trained.status, 0) << trained.err;
  EXPECT_THAT(scratch.run_vulnlore({"read", "new.txt"}).out, Not(HasSubstr("«melon»")));
  EXPECT_THAT(scratch.run_vulnlore({"read", "new.txt", "--model", "mine"}).out,
              HasSubstr("«melon»"));
}

}  // namespace
}  // namespace vulnlore::testing
