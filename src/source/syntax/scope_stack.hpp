#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "source/syntax/limits.hpp"
#include "source/syntax/parsed_file.hpp"

namespace vulnlore::syntax {

/// The stack of enclosing classes and functions during a forward pass over a file.
class ScopeStack {
 public:
  explicit ScopeStack(std::string outer = {}) { stack_.emplace_back(UINT32_MAX, std::move(outer)); }

  /// The qualified name of the innermost scope at `position`, which must not decrease between
  /// calls.
  const std::string& get_scope_at(std::uint32_t position) {
    while (stack_.size() > 1 && stack_.back().first <= position) stack_.pop_back();
    return stack_.back().second;
  }

  void push_scope(std::string_view name, Range extent) {
    auto qualified_name = qualify_name(get_scope_at(extent.begin), name.substr(0, max_name_bytes));
    if (stack_.size() > max_scope_depth) throw FileSkipped::make_depth_error();
    stack_.emplace_back(extent.end, std::move(qualified_name));
  }

 private:
  std::vector<std::pair<std::uint32_t, std::string>> stack_;
};

}  // namespace vulnlore::syntax
