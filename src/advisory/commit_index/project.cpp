#include "advisory/commit_index/project.hpp"

#include <algorithm>
#include <map>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/words.hpp"
#include "source/git/lookup.hpp"

namespace vulnlore::commit_index {
namespace {

namespace fs = std::filesystem;

git::Repository open_enclosing_repository(const fs::path& directory) {
  if (!fs::is_directory(directory)) throw Error(directory, "no such directory");
  auto repository = git::Repository::discover(directory);
  if (!repository) throw Error(directory, "not a git repository");
  return *repository;
}

std::string extract_letters(std::string_view text) {
  auto letters = to_lower(text);
  std::erase_if(letters, [](char c) { return !is_letter(c); });
  return letters;
}

std::string read_readme_prefix(const git::Repository& repository) try {
  constexpr std::size_t max_readme_bytes = std::size_t{1} << 20;
  constexpr std::size_t prefix_bytes = 200;
  const auto head = repository.find_head();
  for (const auto* name : {"README.md", "README.rst", "README", "README.txt", "README.adoc"}) {
    if (const auto file = head ? git::find_file(repository, *head, name) : std::nullopt) {
      return repository.read_blob(file->blob, max_readme_bytes)
          .value_or("")
          .substr(0, prefix_bytes);
    }
  }
  return "";
} catch (const Error&) {
  return "";
}

}  // namespace

IndexedProject::IndexedProject(const fs::path& directory, storage::Cache& cache)
    : repository(open_enclosing_repository(directory)),
      refs(git::list_branches_and_tags(repository)),
      index(repository, refs, cache),
      releases(refs, index),
      title_letters_(extract_letters(read_readme_prefix(repository))) {
  if (index.get_commits().empty()) throw Error(directory, "the repository has no commits");
  for (std::size_t field = 0; field < field_count; ++field) {
    double sum = 1;
    double count = 1;
    for (const auto& commit : index.get_commits()) {
      sum += commit.field_sizes[field];
      count += commit.field_sizes[field] > 0;
    }
    mean_field_sizes[field] = sum / count;
  }

  for (const fs::path& path :
       {fs::path(git::get_origin_url(repository)), fs::absolute(directory).lexically_normal() / "",
        repository.get_work_tree().value_or(repository.get_git_directory())}) {
    add_name((path.has_filename() ? path : path.parent_path()).stem().string());
  }
  constexpr std::size_t min_tags_per_name = 3;
  std::map<std::string_view, std::size_t> tags_by_prefix;
  for (const auto& ref : refs) {
    const auto prefix = get_tag_prefix(ref.name);
    if (ref.is_tag && ++tags_by_prefix[prefix] == min_tags_per_name) add_name(prefix);
  }
}

void IndexedProject::add_name(std::string_view name) {
  static const WordSet generic_names(
      "release releases rel version tag tags repo src source main master git lib core parent "
      "project java python server client portable framework upstream debian");
  constexpr std::size_t min_length = 3;
  if (const auto letters = extract_letters(name);
      letters.size() >= min_length && !generic_names.contains(letters)) {
    names_.insert(letters);
  }
  for_each_word(name, [&](std::string_view word) {
    const auto lower = to_lower(word);
    if (lower.size() < min_length || generic_names.contains(lower)) return;
    names_.insert(lower);
    if (lower.starts_with("lib") && lower.size() > 2 * min_length) names_.insert(lower.substr(3));
  });
}

std::optional<git::ObjectId> IndexedProject::find_commit(const std::string& hash) const try {
  const auto commit = repository.resolve_revision(hash);
  // A branch name may look like a hash.
  return commit.to_hex().starts_with(hash) ? std::optional(commit) : std::nullopt;
} catch (const Error&) {
  return std::nullopt;
}

bool IndexedProject::has_name(std::string_view word) const {
  return names_.contains(extract_letters(word));
}

bool IndexedProject::matches_product(std::string_view product) const {
  static const WordSet vendors("apache eclipse spring google microsoft mozilla oracle gnu python");
  std::string start;
  for (const auto word : split_text(product, ' ')) {
    if (start.empty() || vendors.contains(start)) start = extract_letters(word);
  }
  constexpr std::size_t min_length = 4;
  return is_named_in(product) || (start.size() >= min_length && title_letters_.contains(start));
}

bool IndexedProject::is_named_in(std::string_view text) const {
  const auto letters = extract_letters(text);
  return std::ranges::any_of(names_,
                             [&](const std::string& name) { return letters.contains(name); });
}

}  // namespace vulnlore::commit_index
