#pragma once

#include <compare>
#include <string_view>

namespace vulnlore::version {

enum class Scheme {
  generic,
  semver,
  maven,
  pypi,
  debian,
  rpm,
  rubygems,
  nuget,
  packagist,
  alpine,
  pub
};

/// Whether versions in `scheme` carry a distribution's package revision after a hyphen.
constexpr bool has_package_revisions(Scheme scheme) {
  return scheme == Scheme::debian || scheme == Scheme::rpm || scheme == Scheme::alpine;
}

/// Maps an OSV ecosystem, CVE 5 `versionType` or `vers` scheme name; Scheme::generic if unknown.
Scheme get_scheme(std::string_view name);

/// Compares any two strings, including those that are invalid in `scheme`.
///
/// The generic order compares runs of digits as numbers and runs of letters as words. It ignores
/// case, punctuation, a leading "v" and trailing zeros, and puts a pre-release word before the
/// release and any other word after it: 1.0-rc1 < 1 = v1.0.0 < 1.0a < 1.0 update 2 < 1.0.1.
std::weak_ordering compare(std::string_view left, std::string_view right,
                           Scheme scheme = Scheme::generic);

}  // namespace vulnlore::version
