#include "advisory/version/order.hpp"

#include <array>
#include <map>

#include "advisory/version/schemes.hpp"
#include "base/text.hpp"

namespace vulnlore::version {

Scheme get_scheme(std::string_view name) {
  using enum Scheme;
  static const std::map<std::string, Scheme> schemes = {{"semver", semver},
                                                        {"npm", semver},
                                                        {"go", semver},
                                                        {"golang", semver},
                                                        {"crates.io", semver},
                                                        {"cargo", semver},
                                                        {"hex", semver},
                                                        {"maven", maven},
                                                        {"pypi", pypi},
                                                        {"python", pypi},
                                                        {"debian", debian},
                                                        {"deb", debian},
                                                        {"ubuntu", debian},
                                                        {"rpm", rpm},
                                                        {"red hat", rpm},
                                                        {"almalinux", rpm},
                                                        {"rocky linux", rpm},
                                                        {"suse", rpm},
                                                        {"opensuse", rpm},
                                                        {"rubygems", rubygems},
                                                        {"gem", rubygems},
                                                        {"nuget", nuget},
                                                        {"packagist", packagist},
                                                        {"composer", packagist},
                                                        {"swifturl", semver},
                                                        {"swift", semver},
                                                        {"bitnami", semver},
                                                        {"julia", semver},
                                                        {"mageia", rpm},
                                                        {"openeuler", rpm},
                                                        {"azure linux", rpm},
                                                        {"photon os", rpm},
                                                        {"alpine", alpine},
                                                        {"apk", alpine},
                                                        {"wolfi", alpine},
                                                        {"chainguard", alpine},
                                                        {"minimos", alpine},
                                                        {"alpaquita", alpine},
                                                        {"pub", pub}};
  const auto found = schemes.find(to_lower(split_once(name, ':').first));
  return found == schemes.end() ? generic : found->second;
}

Order compare(std::string_view left, std::string_view right, Scheme scheme) {
  constexpr std::array comparators = {compare_generic,  compare_semver, compare_maven,
                                      compare_pypi,     compare_debian, compare_rpm,
                                      compare_rubygems, compare_nuget,  compare_packagist,
                                      compare_alpine,   compare_pub};
  return comparators.at(static_cast<std::size_t>(scheme))(left, right);
}

}  // namespace vulnlore::version
