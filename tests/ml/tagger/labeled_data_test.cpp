#include <rapidcheck.h>

#include "ml/tagger/mention_augmenter.hpp"
#include "ml/tagger/sentence_sampling.hpp"
#include "ml/tagger/tagging_scores.hpp"
#include "ml/tagger/text_records.hpp"
#include "support/helpers.hpp"
#include "support/scratch_directory.hpp"

namespace vulnlore::testing {
namespace {

using namespace tagger;
using Sentences = std::vector<tagger::Sentence>;

Sentences parse_labeled(std::string_view text) {
  return tagger::read_labeled_sentences(ScratchDirectory().write_file("in", text));
}
std::string get_parse_error(std::string_view text) {
  return get_error_message([&] { parse_labeled(text); });
}
tagger::Words split_text(std::string_view text) {
  return tagger::extract_words(text, tagger::split_words(text));
}

TEST(SplitWordsTest, KeepsNamesAndVersionsAsSingleWords) {
  EXPECT_EQ(split_text("Node.js (<=2.7.x, 1.0-rc1; 3.*) and C++/.NET,\u00a0“@a/b” .NET."),
            (tagger::Words{"Node.js", "(", "<=",  "2.7.x", ",", "1.0-rc1", ";",
                           "3.*",     ")", "and", "C++",   "/", ".",       "NET",
                           ",",       "“", "@",   "a/b",   "”", ".NET",    "."}));
}

TEST(SplitWordsTest, ReturnsOrderedRangesForArbitraryBytes) {
  EXPECT_TRUE(rc::check([](const std::string& bytes) {
    std::size_t last = 0;
    for (const auto [begin, end] : tagger::split_words(bytes)) {
      RC_ASSERT(last <= begin && begin < end && end <= bytes.size());
      last = end;
    }
  }));
}

TEST(ConllTest, ParsesCommonDialects) {
  const Sentences expected{{{"#", "Orbit"}, {"O", "B-SN"}}, {{"9.8"}, {"B-SV"}}};
  for (const auto* text :
       {"# O\nOrbit B-SN\n\n9.8 B-SV", "\xEF\xBB\xBF# O\r\nOrbit B-SN\r\n \r\n\r\n9.8 B-SV\r\n",
        "# O\r\r\nOrbit B-SN\r\r\n\r\r\n9.8 B-SV", "```\n# O\nOrbit B-SN\n\n9.8 B-SV\n```",
        "\tword\ttag\n1\t#\tO\n2\tOrbit\tB-SN\n\n1\t9.8\tB-SV\n",
        "token\ttag\n#\to\nOrbit\tS-SN\n\t\n9.8\tu-SV\n",
        "-DOCSTART- -X- O\n\n# id = 1\n# SYM O\nOrbit NNP B-SN\n\n9.8 CD B-SV\n"}) {
    EXPECT_EQ(parse_labeled(text), expected) << text;
  }
}

TEST(ConllTest, RemovesSpreadsheetQuoting) {
  EXPECT_EQ(parse_labeled("\"\"\"\"\tO\n\",\"\tO\n\"\tO\n\"a\"\tO\n").at(0).words,
            (tagger::Words{"\"", ",", "\"", "\"a\""}));
}

TEST(ConllTest, ReportsErrorsWithLineNumbers) {
  EXPECT_THAT(get_parse_error("a O\nb\nc O\n"),
              HasSubstr("in:2: 1 field where the other lines have 2"));
  EXPECT_THAT(get_parse_error("a SN\n\nb sn\n"), HasSubstr("in:3: the tag SN is spelled sn"));
  EXPECT_THAT(get_parse_error("a\nb\n"), HasSubstr("in:1: no tags"));
  EXPECT_THAT(get_parse_error("\n"), HasSubstr("has no sentences"));
}

TEST(TextJsonLinesTest, SplitsWordsAtCharacterSpans) {
  const Sentences expected{{{"é", "Maple", "DB", "-", "9.8"}, {"O", "B-SN", "I-SN", "O", "B-SV"}}};
  for (
      const auto* text :
      {R"({"text": " é Maple DB-9.8", "spans": [{"start": 12.0, "end": "15", "label": "SV"}, [3, 11, "SN"]]})",
       R"({"tokens": ["é", "Maple", "DB", "-", "9.8"], "tags": ["O", "B-SN", "I-SN", "O", "B-SV"]})"}) {
    EXPECT_EQ(parse_labeled(text), expected) << text;
  }
}

TEST(TextJsonLinesTest, ReportsInvalidRecords) {
  EXPECT_THAT(get_parse_error("\n{\"text\": \"ab\", \"spans\": [[0, 3, \"SN\"]]}"),
              HasSubstr("in:2: span 0 to 3"));
  EXPECT_THAT(get_parse_error(R"({"text": "ab", "spans": [[0, 2, "A"], [1, 2, "B"]]})"),
              HasSubstr("overlap"));
  EXPECT_THAT(get_parse_error("[\n{\"text\": \"a\"}]"), HasSubstr("one object per line"));
  EXPECT_THAT(get_parse_error(R"({"tokens": ["a"], "tags": [0]})"),
              HasSubstr("not a list of strings"));
  EXPECT_THAT(get_parse_error("{\"text\": \"a\", \"spans\": []}\n{\"te"),
              HasSubstr("in:2: this record is not valid JSON"));
}

TEST(TextRecordsTest, DetectsFormat) {
  const ScratchDirectory scratch;
  EXPECT_EQ(
      tagger::read_text_records(scratch.write_file("a", "Orbit 9.8\nMaple 2.0\n")).back().text,
      "Maple 2.0");
  EXPECT_EQ(tagger::read_text_records(scratch.write_file("b", "in O\nOrbit SN\n9.8 SV\n"),
                                      tagger::TextFormat::detect, tagger::Words{"SN"})
                .back()
                .text,
            "in Orbit 9.8");
  EXPECT_EQ(
      tagger::read_text_records(scratch.write_file("e.tsv", "id\ttext\nA\tOrbit 9.8\n")).at(0).id,
      "A");
  EXPECT_EQ(tagger::read_text_records(scratch.write_file("c", "Orbit\n9.8\n")).back().text,
            "Orbit 9.8");
  EXPECT_EQ(
      tagger::read_text_records(scratch.write_file("d.csv", "ID;Description\nCVE-1;Orbit 9.8\n"))
          .back()
          .id,
      "CVE-1");
}

TEST(TaggingScoresTest, CountsWordsAndSpansSeparately) {
  const Sentences truth{{{}, {"B-SN", "I-SN", "B-SN", "O", "SV", ""}}};
  const std::vector<tagger::Tagging> predicted{{{"SN", "SN", "SN", "SV", "SV", "SV"}}};
  const auto scores = tagger::score_taggings(truth, predicted);
  EXPECT_EQ(scores.at("SN").words.compute_f1(), 1);
  EXPECT_EQ(scores.at("SN").spans.compute_f1(), 0);
  EXPECT_EQ(scores.at("SV").words.compute_precision(), 0.5);
  EXPECT_DOUBLE_EQ(tagger::compute_weighted_f1(scores), (3 * 1 + 1 * 2.0 / 3) / 4);
}

TEST(SentenceSamplingTest, ProducesNestedSamplesDisjointFromValidation) {
  Sentences all;
  for (int number = 0; number < 100; ++number) all.push_back({{std::to_string(number)}});
  const auto small = tagger::split_sample(all, tagger::parse_sample_size("8"), 0.2, 1);
  const auto large = tagger::split_sample(all, tagger::parse_sample_size("90%"), 0.2, 1);
  EXPECT_EQ(small.valid.size(), 8);
  EXPECT_EQ(large.train.size(), 80);
  EXPECT_EQ(large.valid.size(), 20);
  EXPECT_EQ(small.train, Sentences(large.train.begin(), large.train.begin() + 8));
  EXPECT_NE(small.train, tagger::split_sample(all, {8}, 0.2, 2).train);
  EXPECT_EQ(std::ranges::find_first_of(large.train, large.valid), large.train.end());
}

TEST(SampleSizeTest, ResolvesFraction) {
  EXPECT_EQ(tagger::parse_sample_size("0.1").resolve_count(5763), 576);
}

TEST(SampleSizeTest, RejectsInvalidText) {
  for (const auto* invalid_text : {"0", "1.5", "-3", "ten", "120%", "1,000"}) {
    EXPECT_THAT(get_error_message([&] { tagger::parse_sample_size(invalid_text); }),
                HasSubstr(invalid_text));
  }
}

TEST(MentionAugmenterTest, ReplacesMentionsWithKnownNames) {
  const Sentences sentences{{{"in", "orbit", "db", "9.8"}, {"O", "B-SN", "I-SN", "B-SV"}}};
  const std::vector<tagger::Words> names{{"Orbit", "DB"}};
  stats::Random random(1);
  EXPECT_EQ(
      tagger::MentionAugmenter(sentences, names, "").augment_sentence(sentences[0], 1, random),
      (tagger::Sentence{{"in", "Orbit", "DB", "9.8"}, sentences[0].tags}));
}

TEST(ViemDatasetTest, ReadsFinalSentence) {
  const auto file = find_reference_path("data/viem/memc_test.txt");
  if (!file) GTEST_SKIP();
  EXPECT_EQ(tagger::read_labeled_sentences(*file).size(), 1003);
}

}  // namespace
}  // namespace vulnlore::testing
