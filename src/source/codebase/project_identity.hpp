#pragma once

#include <span>
#include <string>
#include <string_view>

#include "source/codebase/banner.hpp"
#include "source/codebase/evidence_source.hpp"

namespace vulnlore::codebase {

/// A project's names, copyright holders and dependencies, which distinguish its own banners and
/// license files from those of copied code.
class ProjectIdentity {
 public:
  /// Reads the root's license files, manifests and README, and a sample of `first_party_paths`.
  ProjectIdentity(const EvidenceSource& source,
                  std::span<const std::string_view> first_party_paths);

  /// Tests whether `text` names the project or one of its copyright holders.
  [[nodiscard]] bool is_named_in(std::string_view text) const;
  /// Tests whether `license` neither names the project nor copies one of its license files.
  [[nodiscard]] bool is_foreign_license(std::string_view license) const;
  /// Tests whether a manifest at the root lists the package `name`.
  [[nodiscard]] bool depends_on(std::string_view name) const;

 private:
  void add_manifest(const std::string& text);
  void add_project_name(std::string_view name);

  NameWords project_names_;
  NameWords holders_;
  NameWords dependencies_;
  std::string licenses_;
};

/// Returns the concatenated starts of the license files in `directory`.
std::string read_licenses(const EvidenceSource& source, std::string_view directory);

}  // namespace vulnlore::codebase
