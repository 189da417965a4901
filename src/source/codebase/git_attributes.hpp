#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "source/codebase/evidence_source.hpp"
#include "source/codebase/path_patterns.hpp"
#include "source/syntax/path_kind.hpp"

namespace vulnlore::codebase {

/// The `linguist-vendored` and `linguist-generated` attributes of `.gitattributes` files.
class LinguistAttributes {
 public:
  /// Reads the attribute files of all directories above `paths`.
  LinguistAttributes(const EvidenceSource& source, std::span<const std::string_view> paths);

  /// Returns whether the attribute for `kind` is set or unset for `path`, or nullopt if
  /// unspecified.
  [[nodiscard]] std::optional<bool> find_value(std::string_view path, syntax::PathKind kind) const;

 private:
  struct Attribute {
    PathPatterns specified;
    /// A line that unsets the attribute is a negated pattern.
    PathPatterns set;
  };

  void add_line(std::string_view line, std::string_view directory);

  std::map<syntax::PathKind, std::map<std::string, Attribute, std::less<>>> by_kind_and_directory_;
};

}  // namespace vulnlore::codebase
