#include "advisory/commit_index/terms.hpp"

#include "advisory/commit_index/enclosing_function.hpp"
#include "advisory/locate/query.hpp"
#include "support/helpers.hpp"

namespace vulnlore::commit_index {
namespace {

using Texts = std::vector<std::string>;
using ::testing::UnorderedElementsAre;

Texts extract_term_texts(const record::Advisory& advisory, locate::TermRole role) {
  Texts texts;
  for (const auto& query_term : locate::extract_query_terms(advisory)) {
    if (query_term.role == role) texts.push_back(query_term.text);
  }
  return texts;
}

TEST(TermsTest, MapsInflectionsToOneTerm) {
  EXPECT_EQ(make_word_term("Deserializing"), make_word_term("deserializer"));
  EXPECT_EQ(make_word_term("escaped"), make_word_term("escapes"));
  EXPECT_NE(make_word_term("pass"), make_word_term("pas"));
}

TEST(QueryTest, ExtractsFunctionsFilesAndTickets) {
  const record::Advisory advisory{
      .id = "CVE-2020-1234",
      .description = "read_chunk and the parse function in src/io/png.c mishandle UTF-8 (LARK-77).",
      .references = {"https://example.org/lark/issues/412#note"}};
  EXPECT_THAT(extract_term_texts(advisory, locate::TermRole::name),
              ::testing::IsSupersetOf({"read_chunk", "parse"}));
  EXPECT_THAT(extract_term_texts(advisory, locate::TermRole::file),
              UnorderedElementsAre("png.c", "io/png.c"));
  EXPECT_THAT(extract_term_texts(advisory, locate::TermRole::ticket),
              UnorderedElementsAre("LARK-77", "412"));
  EXPECT_EQ(extract_term_texts(advisory, locate::TermRole::id), Texts{"CVE-2020-1234"});
}

TEST(QueryTest, SplitsWordsAtNoBreakSpace) {
  EXPECT_EQ(
      extract_term_texts({.description = "in\u00A0png.c\u00A0of Lark"}, locate::TermRole::file),
      Texts{"png.c"});
}

TEST(QueryTest, IgnoresRowNumberAsId) {
  EXPECT_EQ(extract_term_texts({.id = "case-12", .description = "A crash."}, locate::TermRole::id),
            Texts{});
}

TEST(QueryTest, ExtractsOnlyHashesDescribedAsFix) {
  EXPECT_EQ(locate::extract_fix_hashes({.description = "Lark before commit 3fa9c01d crashes."}),
            Texts{"3fa9c01d"});
  EXPECT_EQ(locate::extract_fix_hashes({.description = "The patch is named 3fa9c01d."}),
            Texts{"3fa9c01d"});
  for (const std::string prefix :
       {"Lark at", "Before 1.2, introduced in", "An incomplete fix in"}) {
    EXPECT_EQ(locate::extract_fix_hashes({.description = prefix + " commit 3fa9c01d."}), Texts{})
        << prefix;
  }
}

TEST(EnclosingFunctionTest, FindsFunctionByIndentation) {
  const auto find_function = [](std::string_view text) {
    return std::string(find_enclosing_function(text, text.rfind('\n', text.find("HERE")) + 1));
  };
  EXPECT_EQ(find_function("static int\nparse(char *p)\n{\n  if (p) {\nout:\n    HERE;\n"), "parse");
  EXPECT_EQ(find_function("class A {\n  void run(int n) {\n    for (;;) {\n      HERE;\n"), "run");
  EXPECT_EQ(find_function("class A:\n    def load(self):\n        go(1,\n           HERE)\n"),
            "load");
  EXPECT_EQ(find_function("func (s *S) Serve(w W) {\n\tHERE\n"), "Serve");
  EXPECT_EQ(find_function("int f(void) {\n}\nint HERE;\n"), "");
}

}  // namespace
}  // namespace vulnlore::commit_index
