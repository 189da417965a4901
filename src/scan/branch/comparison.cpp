#include "scan/branch/comparison.hpp"

#include <algorithm>
#include <functional>
#include <iterator>
#include <unordered_map>

#include "base/parallel.hpp"
#include "scan/marks/function_identity.hpp"

namespace vulnlore::branch {
namespace {

using Blobs = std::unordered_map<std::string_view, git::ObjectId>;

ComparisonSide parse_changed_files(const codebase::Codebase& codebase, const Blobs& blobs,
                                   const Blobs& other_blobs) {
  const auto& files = codebase.get_files();
  std::vector<std::size_t> differing;
  for (std::size_t i = 0; i < files.size(); ++i) {
    const auto counterpart = other_blobs.find(files[i].path);
    if (counterpart == other_blobs.end() || counterpart->second != blobs.at(files[i].path))
      differing.push_back(i);
  }
  ComparisonSide side;
  run_in_parallel_ordered(differing.size(), [&](std::size_t i) -> std::function<void()> {
    const auto& file = files[differing[i]];
    auto source = marks::parse_blob_version(codebase, file, blobs.at(file.path));
    if (!source) return {};
    std::vector<diff::MatchCandidate> functions;
    for (const auto& function : source->functions) {
      functions.push_back(diff::make_match_candidate(file.path, *source, function));
    }
    ComparedFile parsed{differing[i], file.path, blobs.at(file.path), std::move(*source)};
    return [&side, parsed = std::move(parsed), functions = std::move(functions)]() mutable {
      parsed.first_function = side.functions.size();
      std::ranges::move(functions, std::back_inserter(side.functions));
      side.file_indices.resize(side.functions.size(), side.files.size());
      side.files.push_back(std::move(parsed));
    };
  });
  return side;
}

/// Pairs files by path. A removed file is paired with the new file that contains its first matched
/// function.
void pair_files(ComparisonSide& before, ComparisonSide& after) {
  const auto pair_if_unmatched = [&](std::size_t earlier, std::size_t later) {
    if (before.other_file.contains(earlier) || after.other_file.contains(later)) return;
    before.other_file[earlier] = later;
    after.other_file[later] = earlier;
  };
  for (std::size_t i = 0; i < before.files.size(); ++i) {
    const auto& path = before.files[i].path;
    const auto same = std::ranges::lower_bound(after.files, path, {}, &ComparedFile::path);
    if (same != after.files.end() && same->path == path)
      pair_if_unmatched(i, same - after.files.begin());
  }
  for (const auto& [earlier, later] : before.other_function) {
    pair_if_unmatched(before.file_indices[earlier], after.file_indices[later]);
  }
}

}  // namespace

Comparison compare_codebases(const codebase::Codebase& base, const codebase::Codebase& current,
                             const index::CodeIndex& code_index) {
  Blobs earlier_blobs;
  Blobs later_blobs;
  for (const auto& file : base.get_files()) earlier_blobs.emplace(file.path, file.blob);
  for (const auto& file : code_index.files) later_blobs.emplace(file.path, file.blob);

  Comparison comparison{parse_changed_files(base, earlier_blobs, later_blobs),
                        parse_changed_files(current, later_blobs, earlier_blobs)};
  auto& [before, after] = comparison;
  for (const auto& [earlier, later] :
       diff::match_functions(before.functions, after.functions, diff::RenameScope::any_file)) {
    before.other_function[earlier] = later;
    after.other_function[later] = earlier;
  }
  pair_files(before, after);
  return comparison;
}

}  // namespace vulnlore::branch
