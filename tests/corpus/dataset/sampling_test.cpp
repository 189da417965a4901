#include "corpus/dataset/sampling.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <set>

#include "corpus/dataset/row_deduplication.hpp"
#include "support/helpers.hpp"

namespace vulnlore::testing {
namespace {

using namespace dataset;

/// Creates one pair and ten easy negatives per fix, in projects of unequal size.
std::vector<dataset::Example> make_examples(std::uint32_t fix_count) {
  std::vector<dataset::Example> examples;
  for (std::uint32_t fix = 1; fix <= fix_count; ++fix) {
    for (int i = 0; i < 12; ++i) {
      examples.push_back({.time = fix,
                          .fix = fix,
                          .project = fix * fix % 23,
                          .role = static_cast<diff::SampleRole>(std::min(i, 2))});
    }
  }
  return examples;
}

std::array<int, 3> count_roles(const std::vector<dataset::Example>& examples,
                               const dataset::RowIndices& rows) {
  std::array<int, 3> counts{};
  for (const auto row : rows) ++counts[static_cast<std::size_t>(examples[row].role)];
  return counts;
}

dataset::RowIndices sample_rows(const char* ratio) {
  const auto examples = make_examples(20);
  return dataset::sample_negatives(examples, dataset::make_row_indices(examples),
                                   dataset::parse_ratio(ratio), 1);
}

TEST(SamplingTest, SamplesRequestedRatio) {
  const auto examples = make_examples(20);
  EXPECT_EQ(count_roles(examples, sample_rows("1:1:5")), (std::array{20, 20, 100}));
  EXPECT_EQ(count_roles(examples, sample_rows("2:1:3")), (std::array{20, 10, 30}));
}

TEST(SamplingTest, SamplesSupersetAtLargerRatio) {
  EXPECT_TRUE(std::ranges::includes(sample_rows("1:1:5"), sample_rows("1:0:2")));
}

TEST(SamplingTest, RejectsInfeasibleOrMalformedRatio) {
  EXPECT_EQ(get_error_message([&] { sample_rows("1:1:15"); }),
            "too few easy negatives for 1:1:15: 20 positives need 300, and there are 200");
  EXPECT_THAT(get_error_message([&] { sample_rows("1:2:0"); }), HasSubstr("too few hard"));
  EXPECT_THAT(get_error_message([&] { sample_rows("1:15"); }), HasSubstr("not a ratio"));
}

RC_GTEST_PROP(SamplingTest, SplitsAreDisjointByProjectOrTime, (std::uint64_t seed)) {
  const auto examples = make_examples(100);
  const auto rows = dataset::make_row_indices(examples);
  RC_ASSERT(count_roles(
                examples,
                dataset::split_holdout(examples, rows, dataset::SplitMethod::random, seed).test) ==
            (std::array{15, 15, 150}));
  const auto by_project =
      dataset::split_holdout(examples, rows, dataset::SplitMethod::project, seed);
  std::set<std::uint32_t> training_projects;
  for (const auto row : by_project.training) training_projects.insert(examples[row].project);
  for (const auto row : by_project.test)
    RC_ASSERT(!training_projects.contains(examples[row].project));
  RC_ASSERT(std::abs(count_roles(examples, by_project.test)[0] - 15) <= 4);
  for (const auto row :
       dataset::split_holdout(examples, rows, dataset::SplitMethod::time, seed).training) {
    RC_ASSERT(examples[row].role == diff::SampleRole::easy || examples[row].time <= 85);
  }
}

TEST(SamplingTest, RejectsTooFewProjects) {
  const auto examples = make_examples(3);
  EXPECT_THAT(get_error_message([&] {
                dataset::assign_folds(examples, dataset::make_row_indices(examples),
                                      dataset::SplitMethod::project, 1);
              }),
              HasSubstr("3 projects with positives can't fill 5 parts"));
}

TEST(RowDeduplicationTest, PrefersPositivesAndDropsUnchangedPairs) {
  using enum SampleRole;
  using enum RowStatus;
  const std::vector<dataset::Example> examples = {{.role = easy},
                                                  {.fix = 1, .role = positive},
                                                  {.fix = 1, .role = hard},
                                                  {.fix = 2, .role = positive},
                                                  {.fix = 2, .role = hard},
                                                  {.role = easy},
                                                  {.role = easy}};
  EXPECT_THAT(
      dataset::compute_row_statuses(examples, std::vector<std::uint64_t>{1, 1, 2, 3, 3, 2, 0}),
      ::testing::ElementsAre(conflict, kept, kept, unchanged_by_fix, unchanged_by_fix, duplicate,
                             unparsed));
}

}  // namespace
}  // namespace vulnlore::testing
