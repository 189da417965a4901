#include "source/git/object_id.hpp"

#include <fmt/ranges.h>

#include "source/git/library.hpp"

namespace vulnlore::git {

ObjectId ObjectId::from_hex(std::string_view digits) {
  initialize_libgit2();
  git_oid id;
  check_status(git_oid_fromstrn(&id, digits.data(), digits.size()), "not a commit hash");
  return from_git_oid(id);
}

std::string ObjectId::to_hex() const { return fmt::format("{:02x}", fmt::join(bytes, "")); }

ObjectId compute_blob_id(std::string_view bytes) {
  initialize_libgit2();
  git_oid id;
  check_status(git_odb_hash(&id, bytes.data(), bytes.size(), GIT_OBJECT_BLOB),
               "cannot hash a file");
  return from_git_oid(id);
}

}  // namespace vulnlore::git
