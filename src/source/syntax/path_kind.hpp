#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace vulnlore::syntax {

enum class PathKind { product, test, vendored, generated };

/// A directory or file name that is conventional for test, vendored or generated code.
struct NameMatch {
  enum class Confidence {
    /// The name alone determines the kind: `node_modules/`, `a_test.go`.
    certain,
    /// The name also occurs in first-party code: `external/`, `test-mail.php`.
    likely,
    /// JavaScript under `static/`: a location where copied libraries are mixed with first-party
    /// code.
    possible,
  };

  PathKind kind = PathKind::product;
  Confidence confidence = Confidence::certain;
  /// The length of the path prefix that ends with the name, including a directory's slash.
  std::size_t prefix_size = 0;
};

/// Returns the matches among the components of `path`, outermost first.
std::vector<NameMatch> match_path_names(std::string_view path);

/// Returns the kind of the first certain or likely match. This is a guess for use as a feature;
/// excluding a file needs the evidence of `codebase::classify_files`.
PathKind classify_path(std::string_view path);

/// Returns a description such as "test code".
std::string_view describe_path_kind(PathKind kind);

}  // namespace vulnlore::syntax
