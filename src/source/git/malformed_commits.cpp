#include "source/git/malformed_commits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <unordered_set>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "source/git/library.hpp"
#include "source/git/refs.hpp"

namespace vulnlore::git {
namespace {

/// Returns the time in a signature that ends with "1700000000 +0100", or 0.
Timestamp parse_signature_time(std::string_view signature) {
  const auto words = split_text(signature, ' ');
  Timestamp time = 0;
  if (words.size() < 2) return time;
  const auto digits = words[words.size() - 2];
  std::from_chars(digits.data(), digits.data() + digits.size(), time);
  return time;
}

}  // namespace

Commit parse_raw_commit(const Repository& repository, const ObjectId& id) {
  const auto oid = to_git_oid(id);
  const auto object = make_handle<git_odb_object_free>("a commit is missing", git_odb_read,
                                                       repository.get_object_database(), &oid);
  const std::string_view text(static_cast<const char*>(git_odb_object_data(object.get())),
                              git_odb_object_size(object.get()));
  const auto headers = text.substr(0, text.find("\n\n"));
  Commit commit{
      .id = id,
      .message = to_utf8(std::string(text.substr(std::min(headers.size() + 2, text.size()))))};
  for (const auto header : split_text(headers, '\n')) {
    const auto name = header.substr(0, header.find(' '));
    const auto value = trim_whitespace(header.substr(name.size()));
    if (name == "tree") commit.tree = ObjectId::from_hex(value);
    if (name == "parent") commit.parents.push_back(ObjectId::from_hex(value));
    if (name == "committer") commit.time = parse_signature_time(value);
    if (name == "author") {
      commit.author_time = parse_signature_time(value);
      commit.author_email = value.substr(0, value.find_first_of("0123456789"));
    }
  }
  if (git_odb_object_type(object.get()) != GIT_OBJECT_COMMIT || !commit.tree) {
    throw Error(fmt::format("object {} is not a commit with a tree", id.to_hex()));
  }
  if (repository.is_shallow()) {
    std::erase_if(commit.parents,
                  [&](const auto& parent) { return !repository.has_object(parent); });
  }
  return commit;
}

std::optional<ObjectId> search_merge_base(const Repository& repository, const ObjectId& left,
                                          const ObjectId& right) {
  std::unordered_set<ObjectId> left_ancestors;
  for_each_ancestor(repository, {&left, 1},
                    [&](const Commit& commit) { left_ancestors.insert(commit.id); });
  std::optional<Commit> newest;
  const auto is_common = [&](const ObjectId& id) {
    if (!left_ancestors.contains(id)) return false;
    auto commit = repository.read_commit(id);
    if (!newest || commit.time > newest->time) newest = std::move(commit);
    return true;
  };
  for_each_ancestor(repository, {&right, 1}, [](const Commit&) {}, is_common);
  return newest.transform([](const Commit& commit) { return commit.id; });
}

}  // namespace vulnlore::git
