#include "source/git/refs.hpp"

#include <algorithm>
#include <unordered_set>

#include "base/encoding.hpp"
#include "base/logging.hpp"
#include "base/text.hpp"
#include "source/git/library.hpp"

namespace vulnlore::git {

std::vector<Ref> list_branches_and_tags(const Repository& repository) {
  constexpr auto error_context = "cannot list the branches and tags";
  const auto iterator = make_handle<git_reference_iterator_free>(
      error_context, git_reference_iterator_new, repository.get_handle());
  std::vector<Ref> refs;
  for (git_reference* next = nullptr;;) {
    const int code = git_reference_next(&next, iterator.get());
    if (code == GIT_ITEROVER) break;
    check_status(code, error_context);
    const Handle<git_reference, git_reference_free> ref(next);
    const bool is_tag = git_reference_is_tag(next) != 0;
    if (!is_tag && git_reference_is_branch(next) == 0 && git_reference_is_remote(next) == 0)
      continue;
    git_object* peeled = nullptr;
    if (git_reference_peel(&peeled, next, GIT_OBJECT_COMMIT) != 0) continue;
    const Handle<git_object, git_object_free> commit(peeled);
    refs.push_back({replace_invalid_utf8(git_reference_shorthand(next)),
                    from_git_oid(*git_object_id(peeled)), is_tag});
  }
  std::ranges::stable_sort(refs, {}, &Ref::name);
  return refs;
}

void for_each_ancestor(const Repository& repository, std::span<const ObjectId> tips,
                       const std::function<void(Commit)>& visit,
                       const std::function<bool(const ObjectId&)>& is_known) {
  std::unordered_set<ObjectId> seen;
  std::vector<ObjectId> pending;
  const auto enqueue_commit = [&](const ObjectId& id) {
    if (!(is_known && is_known(id)) && seen.insert(id).second) pending.push_back(id);
  };
  std::ranges::for_each(tips, enqueue_commit);
  for (Progress progress("Reading commit messages"); !pending.empty(); progress.advance()) {
    auto commit = repository.read_commit(pending.back());
    pending.pop_back();
    std::ranges::for_each(commit.parents, enqueue_commit);
    visit(std::move(commit));
  }
}

}  // namespace vulnlore::git
