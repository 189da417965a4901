#include <fmt/format.h>

#include "advisory/extract/advisory_extractor.hpp"
#include "advisory/locate/training.hpp"
#include "app/commands/diagnostic_recorder.hpp"
#include "app/commands/locate.hpp"
#include "base/atomic_output.hpp"
#include "base/formats/row_reader.hpp"
#include "base/logging.hpp"
#include "base/text.hpp"
#include "corpus/mining/fix_list.hpp"

namespace vulnlore::commands {
namespace {

void read_cases(const std::filesystem::path& file, std::vector<locate::LabeledAdvisory>& cases,
                std::size_t& unreadable_count) {
  static const std::vector<formats::Field> fields = {
      {.names = {"description"}, .required = true},
      {.names = {"repository", "repo"}, .required = true},
      {.names = {"fix_commits", "commits", "commit"}, .required = true}};
  const auto add_case = [&](const formats::Row& row) {
    locate::LabeledAdvisory training_case{
        .advisory = {.description = row.values[0]},
        .origin = forge::parse_origin(row.values[1], file.parent_path())};
    const auto commits = to_lower(row.values[2]);
    commit_index::for_each_identifier(commits, [&](std::string_view hash) {
      if (!forge::is_commit_hash(hash)) {
        throw Error(file, row.line, fmt::format("'{}' is not a commit hash", hash));
      }
      training_case.fix_commits.emplace_back(hash);
    });
    if (training_case.fix_commits.empty()) throw Error(file, row.line, "no fix commit");
    cases.push_back(std::move(training_case));
  };
  formats::read_rows(file, fields, add_case, [&](const Error& error) {
    log_warning(error.what());
    ++unreadable_count;
  });
}

}  // namespace

Result<LocatorTrainingSummary> train_locator(const TrainLocatorOptions& options) {
  DiagnosticRecorder recorder;
  std::vector<locate::LabeledAdvisory> cases;
  std::size_t unreadable_count = 0;
  for (const auto& file : options.cases) read_cases(file, cases, unreadable_count);
  AtomicOutput output(options.output);
  std::vector<std::string_view> descriptions;
  descriptions.reserve(cases.size());
  for (const auto& training_case : cases)
    descriptions.emplace_back(training_case.advisory.description);
  for (std::size_t i = 0;
       auto& extraction : extract::AdvisoryExtractor().extract_all(descriptions)) {
    cases[i++].extraction = std::move(extraction);
  }

  storage::Cache cache(!options.no_cache);
  auto boilerplate = locate::compute_term_weights(cases);
  auto trained = locate::train_locator(locate::make_locator_examples(
      cases, boilerplate, options.clones, cache, options.seed, unreadable_count));
  trained.weights.term_weights = std::move(boilerplate);
  output.write(locate::serialize_locator_model(trained.weights));
  output.commit();
  return recorder.make_result(LocatorTrainingSummary{trained.advisory_count, trained.project_count,
                                                     trained.top_one_rate, trained.top_ten_rate},
                              get_status(unreadable_count));
}

}  // namespace vulnlore::commands
