#include "scan/marks/unreadable_files.hpp"

#include <algorithm>
#include <filesystem>

#include "base/error.hpp"
#include "base/text.hpp"
#include "source/git/lookup.hpp"

namespace vulnlore::marks {
namespace {

namespace fs = std::filesystem;

bool is_identifier_character(char c) { return is_letter(c) || is_digit(c) || c == '_'; }

/// A submodule that is not checked out is an empty directory, or missing in a sparse checkout.
bool is_in_absent_submodule(const codebase::Codebase& codebase, const std::string& path) {
  if (!codebase.get_commit()) return false;
  for (auto slash = path.find('/'); slash != std::string::npos; slash = path.find('/', slash + 1)) {
    const auto directory = path.substr(0, slash);
    if (!git::is_submodule(*codebase.get_repository(), *codebase.get_commit(), directory)) continue;
    if (codebase.get_root().empty()) return true;
    // The mark may be in a nested submodule, whose directory is then the empty one.
    auto ancestor = (codebase.get_root() / path).parent_path();
    std::error_code error_code;
    while (!fs::exists(ancestor, error_code) && ancestor != codebase.get_root() / directory) {
      ancestor = ancestor.parent_path();
    }
    return fs::is_empty(ancestor, error_code) || error_code;
  }
  return false;
}

}  // namespace

bool may_exist_outside_codebase(const codebase::Codebase& codebase, const std::string& path) {
  try {
    if (is_in_absent_submodule(codebase, path)) return true;
    if (codebase.get_root().empty()) {
      return git::find_file(*codebase.get_repository(), *codebase.get_commit(), path).has_value();
    }
  } catch (const Error&) {
    return true;  // A partial clone can have a commit without its trees.
  }
  std::error_code error_code;
  return fs::symlink_status(codebase.get_root() / path, error_code).type() !=
         fs::file_type::not_found;
}

DeletedNameDetector::DeletedNameDetector(std::string bytes) {
  std::erase(bytes, '\0');  // Reduces the ASCII identifiers of UTF-16 text to one byte each.
  for (auto begin = bytes.begin(); begin != bytes.end();) {
    const auto end = std::find_if_not(begin, bytes.end(), is_identifier_character);
    identifiers_.emplace(begin, end);
    begin = std::find_if(end, bytes.end(), is_identifier_character);
  }
}

bool DeletedNameDetector::is_deleted(const std::string& name) const {
  return std::ranges::all_of(name, is_identifier_character) && !identifiers_.contains(name);
}

}  // namespace vulnlore::marks
