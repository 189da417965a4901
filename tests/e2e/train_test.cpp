#include <fmt/format.h>

#include "support/git_repository.hpp"
#include "support/helpers.hpp"
#include "support/rows.hpp"

namespace vulnlore::testing {
namespace {

/// A model trained on three projects, in which a fix changed each function that calls `decode`.
class TrainTest : public ::testing::Test {
 protected:
  void SetUp() override {
    std::string fix_list = "repository,commit\n";
    for (const std::string name : {"one", "two", "three"}) {
      GitRepository repository(scratch_, name);
      repository.commit_files("start " + name, {{"a.c", make_source(1)}});
      fix_list +=
          fmt::format("./{},{}\n", name, repository.commit_files("fix", {{"a.c", make_source(2)}}));
    }
    scratch_.write_file("fixes.csv", fix_list);
    scratch_.write_file(
        "new/b.c", "int safe(void) { return sleep(5); }\nint risky(void) { return decode(5); }\n");
    const auto result =
        scratch_.run_shell("vulnlore mine fixes.csv -o c.db && vulnlore train c.db -o m");
    ASSERT_EQ(result.status, 0) << result.err;
  }

  static std::string make_source(int version) {
    std::string text;
    for (int i = 0; i < 30; ++i) {
      text += fmt::format("int f{}(void) {{ return {}({}); }}\n", i,
                          i % 10 == 7 ? "decode" : "sleep", i % 10 == 7 ? version : 0);
    }
    return text;
  }

  ScratchDirectory scratch_;
};

TEST_F(TrainTest, RanksFunctionSimilarToFixedOnesFirst) {
  const auto result = scratch_.run_shell("vulnlore scan new --model m --top 1 --format jsonl");
  EXPECT_THAT(extract_fields(result.out, {"name"}), ::testing::ElementsAre("risky"));
}

TEST_F(TrainTest, WritesSameModelWithOneThread) {
  EXPECT_EQ(scratch_.run_shell("vulnlore train c.db --threads 1 -o m1 && cmp m m1").status, 0);
}

TEST_F(TrainTest, RejectsSplitWithoutFixes) {
  EXPECT_THAT(scratch_.run_shell("vulnlore train c.db --split absent -o m").err,
              HasSubstr("in split 'absent'"));
}

TEST_F(TrainTest, RejectsTruncatedOrForeignModelFile) {
  const auto model_bytes = scratch_.read_file("m");
  for (const auto& bytes :
       {model_bytes.substr(0, 0), model_bytes.substr(0, 17),
        model_bytes.substr(0, model_bytes.size() - 1), scratch_.read_file("c.db")}) {
    scratch_.write_file("bad.model", bytes);
    const auto result = scratch_.run_vulnlore({"scan", "new", "--model", "bad.model"});
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.err, HasSubstr("error: bad.model: "));
  }
}

}  // namespace
}  // namespace vulnlore::testing
