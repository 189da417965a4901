#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "support/helpers.hpp"
#include "support/scratch_directory.hpp"
#include "support/tagging.hpp"

namespace vulnlore::testing {
namespace {

using nlohmann::json;
namespace fs = std::filesystem;

class TaggerCommandTest : public ::testing::Test {
 protected:
  TaggerCommandTest() {
    scratch.write_file("train.txt", make_synthetic_reports(80, 1));
    scratch.write_file("test.txt", make_synthetic_reports(30, 2));
  }

  static std::string make_train_command(const std::string& extra_flags,
                                        const std::string& family = "bert") {
    return fmt::format(
        "vulnlore tagger train --threads 1 --format json --learning-rate 5e-3 --train train.txt "
        "--encoder {} {}",
        quote_for_shell(get_tiny_encoder_path(family).string()), extra_flags);
  }

  [[nodiscard]] std::string run_shell(const std::string& command) const {
    const auto outcome = scratch.run_shell(command);
    EXPECT_EQ(outcome.status, 0) << command << '\n' << outcome.err;
    return outcome.out;
  }

  void train_tagger(const std::string& extra_flags, const std::string& family = "bert") const {
    EXPECT_THAT(run_shell(make_train_command(extra_flags, family)), HasSubstr("\"chosen\":true"));
  }

  [[nodiscard]] double compute_min_f1(const std::string& arguments) const {
    const auto rows = json::parse(run_shell("vulnlore tagger evaluate --format json " + arguments));
    double min_f1 = rows.empty() ? 0 : 1;
    for (const auto& row : rows) min_f1 = std::min<double>(min_f1, row["f1"]);
    return min_f1;
  }

  ScratchDirectory scratch;
};

TEST_F(TaggerCommandTest, TrainsEveryEncoderFamily) {
  for (const std::string family : {"bert", "roberta", "electra"}) {
    train_tagger("-o m --freeze 0 --revisit 1", family);
    EXPECT_GT(compute_min_f1("test.txt --model m"), 0.97) << family;
    EXPECT_GT(compute_min_f1("test.txt --model m --precision fp32"), 0.97) << family;
  }
}

TEST_F(TaggerCommandTest, TagsEveryInputFormatWithoutTruncation) {
  train_tagger("-o m --compact");
  EXPECT_EQ(run_shell("vulnlore tagger tag test.txt --model m --format conll"),
            scratch.read_file("test.txt"));

  scratch.write_file("prose.txt", "café: A flaw in Quill Server before 6.2 plugin.\n");
  const auto spans = json::parse(run_shell(
      "vulnlore tagger tag prose.txt --model m --format jsonl | tee tagged.jsonl"))["spans"];
  ASSERT_GE(spans.size(), 2);
  const auto& name = spans[spans.size() - 2];
  EXPECT_EQ(name["text"], "Quill Server");
  EXPECT_EQ(name["start"], 16);
  EXPECT_EQ(compute_min_f1("tagged.jsonl --model m"), 1);

  EXPECT_EQ(
      run_shell("grep . test.txt | vulnlore tagger tag - --model m --format conll | cut -d' ' -f1"),
      run_shell("grep . test.txt | cut -d' ' -f1"));
}

TEST_F(TaggerCommandTest, FineTunesCompactTaggerWithNewTag) {
  train_tagger("-o m --compact");
  EXPECT_EQ(run_shell("sed -i 's/^attackers O/attackers B-WHO/' train.txt test.txt"), "");
  EXPECT_THAT(
      run_shell("vulnlore tagger train --train train.txt --from m --learning-rate 5e-3 -o m"),
      HasSubstr("true"));
  EXPECT_EQ(json::parse(scratch.read_file("m/config.json"))["label2id"],
            (json{{"O", 0}, {"SN", 1}, {"SV", 2}, {"WHO", 3}}));
  EXPECT_GT(compute_min_f1("test.txt --model m"), 0.97);
}

TEST_F(TaggerCommandTest, ResumesKilledRunToIdenticalWeights) {
  const std::string options = " --epochs 40 --revisit 1 --swap 0.2 --save-every 0";
  train_tagger("-o whole" + options);
  const auto killed = scratch.run_shell(
      make_train_command("-o cut" + options) +
      " & until ls cut.vulnlore-work/*-0 || [ -e cut ]; do :; done; kill -9 $!; wait");
  ASSERT_FALSE(fs::exists(scratch / "cut")) << killed.err;
  EXPECT_THAT(scratch.run_shell(make_train_command("-o cut" + options)).err,
              HasSubstr("resuming in epoch"));
  EXPECT_TRUE(scratch.read_file("cut/model.safetensors") ==
              scratch.read_file("whole/model.safetensors"));
  EXPECT_FALSE(fs::exists(scratch / "cut.vulnlore-work"));
}

TEST_F(TaggerCommandTest, SelectsBestSearchTrial) {
  for (const std::string search : {"grid", "bayesian"}) {
    const auto trials = json::parse(run_shell(
        make_train_command("-o m --sample 30 --valid test.txt --restarts 2 --search " + search)));
    ASSERT_EQ(trials.size(), 12);
    const auto best =
        *std::ranges::max_element(trials, {}, [](const json& trial) { return trial["valid_f1"]; });
    EXPECT_EQ(best["chosen"], true);
    for (const auto& trial : trials) {
      EXPECT_TRUE(trial["learning_rate"] >= 1e-3 && trial["learning_rate"] <= 1e-2) << trial;
    }
  }
}

TEST_F(TaggerCommandTest, TrainsWithSelfTrainingAndNameList) {
  scratch.write_file("names.txt", "Lantern\nLazy Fox\n");
  scratch.write_file("more.txt", make_synthetic_reports(40, 3));
  EXPECT_EQ(
      json::parse(run_shell(make_train_command("-o m --unlabelled more.txt --names names.txt")))
          .size(),
      2);
  scratch.write_file("new.txt", "A O\nflaw O\nin O\nLazy SN\nFox SN\n9.8 SV\nplugin O\n");
  EXPECT_EQ(compute_min_f1("new.txt --model m"), 1);
}

TEST_F(TaggerCommandTest, StructShotSupportsNewTagsAndToleratesLabelNoise) {
  train_tagger("-o m");
  EXPECT_EQ(run_shell("sed -i 's/ SN/ PRODUCT/' train.txt test.txt"), "");
  EXPECT_GT(compute_min_f1("test.txt --model m --support train.txt --neighbour nearest"), 0.97);

  const auto* report = "A O\nflaw O\nin O\nOrbit {0}\nDB {0}\n9.8 SV\ninput O\n";
  scratch.write_file("one.txt", fmt::format(fmt::runtime(report), "PRODUCT"));
  scratch.write_file(
      "bad.txt", scratch.read_file("train.txt") + '\n' + fmt::format(fmt::runtime(report), "O"));
  EXPECT_LT(compute_min_f1("one.txt --model m --support bad.txt --neighbour nearest"), 0.7);
  EXPECT_EQ(compute_min_f1("one.txt --model m --support bad.txt"), 1);
}

TEST_F(TaggerCommandTest, RejectsInvalidInputWithoutWritingModel) {
  scratch.write_file("bad.txt", "a O\nb O\nc d O\n");
  for (const auto& [extra_flags, message] : {std::pair{"--valid bad.txt", "bad.txt:3"},
                                             {"--device cuda", "device 'cuda' is not available"},
                                             {"--epochs 1.5", "epochs must be an integer"},
                                             {"--hold-out 0 --restarts 2", "needs validation data"},
                                             {"--from other", "--from"}}) {
    const auto outcome = scratch.run_shell(make_train_command(std::string("-o m ") + extra_flags));
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
  EXPECT_EQ(run_shell("ls"), "bad.txt\ntest.txt\ntrain.txt\n");
  EXPECT_THAT(
      scratch.run_vulnlore({"tagger", "tag", "test.txt", "--model", get_tiny_encoder_path()}).err,
      HasSubstr("not a tagger"));
}

TEST_F(TaggerCommandTest, TagsWithoutLibtorch) {
  train_tagger("-o m");
  EXPECT_THAT(run_shell("mkdir bin && cp \"$(command -v vulnlore)\" bin && ldd bin/vulnlore"),
              Not(HasSubstr("torch")));
  EXPECT_THAT(run_shell("bin/vulnlore tagger tag test.txt --model m"), HasSubstr("Lantern"));
  EXPECT_THAT(scratch.run_shell("bin/" + make_train_command("-o other")).err,
              HasSubstr("fine-tuning module"));
}

}  // namespace
}  // namespace vulnlore::testing
