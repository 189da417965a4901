#pragma once

#include <cstddef>
#include <string>

#include "base/error.hpp"

namespace vulnlore::syntax {

constexpr std::size_t max_source_bytes = std::size_t{10} << 20;
/// Long `else if` or `+` chains give real code a tree depth of a few thousand.
constexpr std::size_t max_tree_depth = 10'000;
constexpr std::size_t max_bracket_depth = 1'000;
/// The maximum nesting depth of classes and functions.
constexpr std::size_t max_scope_depth = 100;
constexpr std::size_t max_name_bytes = 1'000;

/// Thrown for a file that is not parsed. The message is the reason that the coverage summary groups
/// files by.
class FileSkipped : public Error {
 public:
  explicit FileSkipped(const std::string& reason) : Error(reason) {}

  static FileSkipped make_size_error() { return FileSkipped("larger than 10 MiB"); }
  static FileSkipped make_depth_error() { return FileSkipped("nested too deeply"); }
};

}  // namespace vulnlore::syntax
