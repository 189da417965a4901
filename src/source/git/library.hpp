#pragma once

// libgit2 wrappers, private to this directory. libgit2 runs no hooks, and objects are read without
// filters.

#include <git2.h>

#include <bit>
#include <string_view>

#include "base/handle.hpp"
#include "source/git/object_id.hpp"

namespace vulnlore::git {

/// Must precede any other libgit2 call. Idempotent and thread-safe.
void initialize_libgit2();

/// Throws Error("`error_context`: libgit2's message") if `code` is negative.
void check_status(int code, std::string_view error_context);

inline git_oid to_git_oid(const ObjectId& id) { return std::bit_cast<git_oid>(id); }
inline ObjectId from_git_oid(const git_oid& id) { return std::bit_cast<ObjectId>(id); }

/// Calls `create`, which returns a new object through its first parameter, and takes ownership of
/// it.
template <auto Free, class T, class... Parameters>
Handle<T, Free> make_handle(std::string_view error_context, int (*create)(T**, Parameters...),
                            auto... arguments) {
  T* object = nullptr;
  check_status(create(&object, arguments...), error_context);
  return Handle<T, Free>(object);
}

}  // namespace vulnlore::git
