#pragma once

#include <memory>

namespace vulnlore {

template <auto Free>
struct FunctionDeleter {
  template <class T>
  void operator()(T* object) const noexcept {
    Free(object);
  }
};

/// Owning pointer to an object of a C library: `Handle<git_tree, git_tree_free>`.
template <class T, auto Free>
using Handle = std::unique_ptr<T, FunctionDeleter<Free>>;

}  // namespace vulnlore
