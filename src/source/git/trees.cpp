#include "source/git/trees.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "source/git/library.hpp"

namespace vulnlore::git {
namespace {

// A few nested tree objects can expand to billions of paths.
constexpr std::size_t max_entries = 5'000'000;
constexpr std::size_t max_path_bytes = 4'096;
constexpr std::size_t max_cached_entries = 200'000;

}  // namespace

struct TreeReader::Entry {
  std::string_view name;
  ObjectId id;
  git_filemode_t mode;

  [[nodiscard]] bool is_directory() const { return mode == GIT_FILEMODE_TREE; }
  [[nodiscard]] bool is_regular() const {
    return mode == GIT_FILEMODE_BLOB || mode == GIT_FILEMODE_BLOB_EXECUTABLE;
  }

  /// Three-way comparison in git's tree order, where a directory's name ends with a slash.
  [[nodiscard]] int compare_names(const Entry& other) const {
    const auto common_size = std::min(name.size(), other.name.size());
    if (const int order = name.substr(0, common_size).compare(other.name.substr(0, common_size)))
      return order;
    return get_byte(common_size) - other.get_byte(common_size);
  }

  [[nodiscard]] int get_byte(std::size_t offset) const {
    if (offset < name.size()) return static_cast<unsigned char>(name[offset]);
    return is_directory() ? '/' : 0;
  }
};

struct TreeReader::Listing {
  Handle<git_tree, git_tree_free> tree;
  std::vector<Entry> entries;

  [[nodiscard]] ObjectId find_id(const Entry& target) const {
    const auto found = std::ranges::partition_point(
        entries, [&](const Entry& entry) { return entry.compare_names(target) < 0; });
    return found != entries.end() && found->compare_names(target) == 0 ? found->id : ObjectId{};
  }
};

TreeReader::TreeReader(Repository repository) : repository_(std::move(repository)) {}

std::shared_ptr<const TreeReader::Listing> TreeReader::read_listing(const ObjectId& tree,
                                                                    const std::string& directory) {
  if (directory.size() > max_path_bytes)
    throw Error("a path in a commit is longer than 4,096 bytes");
  if (cached_entry_count_ > max_cached_entries) {
    cache_.clear();
    cached_entry_count_ = 0;
  }
  auto& cached = cache_[tree];
  if (!cached) {
    auto parsed = std::make_shared<Listing>();
    if (tree) {
      const auto oid = to_git_oid(tree);
      parsed->tree = make_handle<git_tree_free>("a tree object is missing from this clone",
                                                git_tree_lookup, repository_.get_handle(), &oid);
      parsed->entries.resize(git_tree_entrycount(parsed->tree.get()));
    }
    for (std::size_t i = 0; i < parsed->entries.size(); ++i) {
      const auto* entry = git_tree_entry_byindex(parsed->tree.get(), i);
      parsed->entries[i] = {git_tree_entry_name(entry), from_git_oid(*git_tree_entry_id(entry)),
                            git_tree_entry_filemode(entry)};
    }
    cached_entry_count_ += parsed->entries.size();
    cached = std::move(parsed);
  }
  if (cached->entries.size() > remaining_entry_count_)
    throw Error("a commit contains more than 5,000,000 paths");
  remaining_entry_count_ -= cached->entries.size();
  return cached;
}

std::vector<TreeFile> TreeReader::list_files(const ObjectId& tree) {
  std::vector<TreeFile> files;
  remaining_entry_count_ = max_entries;
  append_files(tree, "", files);
  return files;
}

void TreeReader::append_files(const ObjectId& tree, const std::string& directory,
                              std::vector<TreeFile>& files) {
  const auto tree_listing = read_listing(tree, directory);
  for (const auto& entry : tree_listing->entries) {
    auto path = std::string(directory).append(entry.name);
    if (entry.is_directory()) {
      append_files(entry.id, path + '/', files);
    } else if (entry.is_regular()) {
      files.push_back({std::move(path), entry.id});
    } else {
      using enum TreeFile::Kind;
      files.push_back(
          {std::move(path), entry.id, entry.mode == GIT_FILEMODE_LINK ? link : submodule});
    }
  }
}

std::vector<FileChange> TreeReader::diff_trees(const ObjectId& before, const ObjectId& after,
                                               const ObjectId& other) {
  std::vector<FileChange> changes;
  remaining_entry_count_ = 3 * max_entries;
  append_changes({"", before, after, other}, changes);
  return changes;
}

void TreeReader::append_changes(const FileChange& trees, std::vector<FileChange>& changes) {
  const auto before = read_listing(trees.before, trees.path);
  const auto after = read_listing(trees.after, trees.path);
  const auto other = read_listing(trees.other, trees.path);

  const auto record_difference = [&](const Entry& entry, ObjectId old_id, ObjectId new_id) {
    if (old_id == new_id || !(entry.is_directory() || entry.is_regular())) return;
    const auto other_id = other->find_id(entry);
    if (trees.other && other_id == new_id) return;
    FileChange change{std::string(trees.path).append(entry.name), old_id, new_id, other_id};
    if (entry.is_directory()) {
      change.path += '/';
      append_changes(change, changes);
    } else {
      changes.push_back(std::move(change));
    }
  };

  auto earlier = before->entries.begin();
  for (const auto& later : after->entries) {
    int order = 1;
    while (earlier != before->entries.end() && (order = earlier->compare_names(later)) < 0) {
      record_difference(*earlier, earlier->id, {});
      ++earlier;
    }
    record_difference(later, order == 0 ? (earlier++)->id : ObjectId{}, later.id);
  }
  for (; earlier != before->entries.end(); ++earlier) record_difference(*earlier, earlier->id, {});
}

}  // namespace vulnlore::git
