#include "scan/fix_classifier/fix_training.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/git_repository.hpp"
#include "support/helpers.hpp"

namespace vulnlore::fix_classifier {
namespace {

using ::testing::HasSubstr;

Features make_features(std::string_view message) {
  return extract_message_features(history::match_security_terms(message));
}

std::vector<ProjectExamples> make_projects(std::size_t count) {
  ProjectExamples project;
  for (const auto* message : {"Quote the argument", "Quote the path"}) {
    project.push_back({true, false, make_features(message), make_features(message)});
  }
  for (const auto* message : {"Add the menu", "Move the path", "Rename the argument"}) {
    project.push_back({false, false, make_features(message), make_features(message)});
  }
  return std::vector(count, project);
}

TEST(FixTrainingTest, LearnsWordsOfFixes) {
  const auto trained = train_fix_classifier(make_projects(10));
  EXPECT_EQ(trained.fix_count, 20);
  EXPECT_EQ(trained.rule_recall, 0);
  EXPECT_EQ(trained.recall, 1);
  EXPECT_TRUE(trained.classifier.message.accepts(make_features("Quoting the title")));
  EXPECT_FALSE(trained.classifier.message.accepts(make_features("Add the menu")));
}

TEST(FixTrainingTest, RejectsTooFewProjects) {
  EXPECT_THAT(testing::get_error_message([] { train_fix_classifier(make_projects(4)); }),
              HasSubstr("needs 5 projects with fixes and other commits, got 4"));
}

TEST(FixTrainingTest, SamplesSourceCommitsThatRulesDoNotIdentify) {
  const testing::ScratchDirectory scratch;
  testing::GitRepository fixture(scratch, "r");
  fixture.commit_files("Start", {{"a.c", "int a;\n"}});
  fixture.commit_files("Extend", {{"a.c", "int a, b;\n"}});
  fixture.commit_files("Document", {{"README.md", "Text\n"}});
  fixture.commit_files("Fix XSS", {{"a.c", "int a, c;\n"}});
  const auto fix = git::ObjectId::from_hex(fixture.commit_files("Quote", {{"a.c", "int d;\n"}}));
  const auto examples = sample_commits(git::Repository::open(fixture.get_path()), {fix}, 0);
  ASSERT_EQ(examples.size(), 2);
  EXPECT_TRUE(examples[0].is_fix);
  EXPECT_EQ(examples[1].message, make_features("Extend"));
}

TEST(FixClassifierFileTest, PreservesMargins) {
  const testing::ScratchDirectory scratch;
  const auto classifier = train_fix_classifier(make_projects(10)).classifier;
  const auto loaded =
      load_fix_classifier(scratch.write_file("m", serialize_fix_classifier(classifier)));
  const auto features = make_features("Quote the path");
  EXPECT_EQ(loaded.message.compute_margin(features), classifier.message.compute_margin(features));
}

TEST(FixClassifierFileTest, RejectsMismatchedWeights) {
  const testing::ScratchDirectory scratch;
  const auto file =
      scratch.write_file("m", serialize_fix_classifier({.message = {.vocabulary = {1}}}));
  EXPECT_THAT(testing::get_error_message([&] { load_fix_classifier(file); }),
              HasSubstr("1 features, but 0 weights"));
}

}  // namespace
}  // namespace vulnlore::fix_classifier
