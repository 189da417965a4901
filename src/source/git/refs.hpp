#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "source/git/repository.hpp"

namespace vulnlore::git {

struct Ref {
  /// The short name, without a prefix such as "refs/heads/".
  std::string name;
  ObjectId commit;
  bool is_tag = false;
};

/// Returns local branches, remote branches and tags, sorted by name. Omits refs that do not peel to
/// a commit.
std::vector<Ref> list_branches_and_tags(const Repository& repository);

/// Calls `visit` once for each of `tips` and their ancestors. Prunes the walk at commits for which
/// `is_known` is true.
void for_each_ancestor(const Repository& repository, std::span<const ObjectId> tips,
                       const std::function<void(Commit)>& visit,
                       const std::function<bool(const ObjectId&)>& is_known = {});

}  // namespace vulnlore::git
