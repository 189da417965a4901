// Rebuilds models/fix-classifier.model.
// usage: train_fix_classifier OUTPUT CLONE_DIRECTORY FIX_LIST...

#include <fmt/format.h>

#include <cstdio>
#include <exception>
#include <span>
#include <vector>

#include "base/files.hpp"
#include "scan/fix_classifier/fix_training.hpp"

int main(int argc, char** argv) try {
  using namespace vulnlore;
  if (argc < 4) throw Error("usage: train_fix_classifier OUTPUT CLONE_DIRECTORY FIX_LIST...");
  const auto print_warning = [](const Error& error) { fmt::println(stderr, "{}", error.what()); };
  std::vector<mining::ListedFix> fixes;
  for (const auto* list : std::span(argv, argc).subspan(3)) {
    fixes.append_range(mining::read_fix_list(list, print_warning));
  }
  const auto trained = fix_classifier::train_fix_classifier(
      fix_classifier::sample_projects(fixes, {.directory = argv[2]}, 0, print_warning));
  write_file(argv[1], fix_classifier::serialize_fix_classifier(trained.classifier));
  fmt::println("{} fixes and {} other commits of {} projects", trained.fix_count,
               trained.other_count, trained.project_count);
  fmt::println("recall of the rules {:.3f}, with the classifier {:.3f}; false positive rate {:.3f}",
               trained.rule_recall, trained.recall, trained.false_positive_rate);
  return 0;
} catch (const std::exception& error) {
  fmt::println(stderr, "{}", error.what());
  return 2;
}
