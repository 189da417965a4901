#include "advisory/locate/windows.hpp"

#include <algorithm>
#include <set>

#include "advisory/commit_index/terms.hpp"
#include "advisory/version/order.hpp"

namespace vulnlore::locate {
namespace {

using Basis = ReleaseWindow::Basis;

/// Limits the window count for records that list hundreds of affected releases.
constexpr std::size_t max_windows = 8;

class WindowBuilder {
 public:
  explicit WindowBuilder(const commit_index::ReleaseIndex& releases) : releases_(releases) {}

  void add_fixed(const std::string& version) {
    if (const auto* release = resolve_version(version)) {
      bounds_.windows.push_back({Basis::fixed, releases_.find_previous(*release), release});
    }
  }

  void add_affected(const std::string& version) {
    const auto branch = version::parse_branch(version);
    const auto* release =
        branch ? releases_.find_last_on_branch(*branch) : resolve_version(version);
    if (release == nullptr) return;
    affected_.insert(release);
    bounds_.windows.push_back({Basis::affected, release, releases_.find_next(*release)});
  }

  [[nodiscard]] bool has_versions() const { return !seen_.empty(); }

  ReleaseBounds finish(const commit_index::CommitIndex& index) && {
    auto& windows = bounds_.windows;
    std::ranges::stable_sort(windows, {}, &ReleaseWindow::basis);
    std::set<const commit_index::Release*> uppers;
    const bool has_exact = !windows.empty() && windows.front().basis != Basis::guessed;
    std::erase_if(windows, [&](const ReleaseWindow& window) {
      if (window.basis == Basis::guessed && has_exact) return true;
      if (window.upper == nullptr) return false;
      return (window.basis == Basis::affected && affected_.contains(window.upper)) ||
             !uppers.insert(window.upper).second;
    });
    std::ranges::stable_sort(windows, std::greater(), [](const ReleaseWindow& window) {
      return (window.lower != nullptr ? window.lower : window.upper)->time;
    });
    windows.resize(std::min(windows.size(), max_windows));
    for (auto& window : windows) {
      if (window.lower != nullptr)
        window.in_lower = index.compute_contained_commits(window.lower->commit);
      if (window.upper != nullptr)
        window.in_upper = index.compute_contained_commits(window.upper->commit);
    }
    return std::move(bounds_);
  }

 private:
  /// Returns nullptr if `version` has no tag, and then adds a guessed window between its neighbors.
  const commit_index::Release* resolve_version(const std::string& version) {
    if (version.empty() || version::is_commit_id(version)) return nullptr;
    const auto* release = releases_.find_exact(version);
    if (!seen_.insert(version).second) return release;
    if (release != nullptr) {
      ++bounds_.tagged_count;
      return release;
    }
    bounds_.untagged.push_back(version);
    const ReleaseWindow guess{Basis::guessed, releases_.find_last_below(version),
                              releases_.find_first_above(version)};
    if (guess.lower != nullptr || guess.upper != nullptr) bounds_.windows.push_back(guess);
    return nullptr;
  }

  const commit_index::ReleaseIndex& releases_;
  ReleaseBounds bounds_;
  std::set<std::string> seen_;
  std::set<const commit_index::Release*> affected_;
};

}  // namespace

bool ReleaseWindow::is_in_lower(const commit_index::CherryPickGroup& group) const {
  return lower != nullptr && std::ranges::any_of(group, [&](commit_index::CommitPosition copy) {
           return in_lower[copy];
         });
}

bool ReleaseWindow::is_in_upper(const commit_index::CherryPickGroup& group) const {
  return upper != nullptr && std::ranges::any_of(group, [&](commit_index::CommitPosition copy) {
           return in_upper[copy];
         });
}

std::vector<record::Affected> select_affected_entries(const commit_index::IndexedProject& project,
                                                      const record::Advisory& advisory,
                                                      const extract::Extraction& extraction) {
  auto affected = advisory.affected;
  for (auto extracted : extract::convert_to_affected(extraction))
    affected.push_back(std::move(extracted));
  for (const auto& product : extraction.products) {
    for (const auto& claim : product.claims) {
      if (claim.alternative_end.kind != extract::Tag::fixed) continue;
      affected.push_back(
          {product.vendor.text, product.name.text, {{.fixed = claim.alternative_end.text}}});
    }
  }
  const auto is_foreign = [&](const record::Affected& entry) {
    return entry.ranges.empty() || !project.is_named_in(entry.vendor + entry.product);
  };
  if (!std::ranges::all_of(affected, is_foreign)) std::erase_if(affected, is_foreign);
  return affected;
}

ReleaseBounds compute_release_bounds(const commit_index::IndexedProject& project,
                                     const record::Advisory& advisory,
                                     const extract::Extraction& extraction) {
  WindowBuilder builder(project.releases);
  std::set<std::string> products;
  for (const auto& entry : select_affected_entries(project, advisory, extraction)) {
    if (!entry.product.empty()) products.insert(entry.product);
    for (const auto& range : entry.ranges) {
      builder.add_fixed(range.fixed);
      builder.add_affected(range.last_affected);
      builder.add_affected(range.exact);
    }
  }
  if (!builder.has_versions()) {
    commit_index::for_each_version(advisory.description, [&](std::string_view version) {
      if (project.releases.find_exact(version) != nullptr)
        builder.add_affected(std::string(version));
    });
  }
  auto bounds = std::move(builder).finish(project.index);
  bounds.products.assign(products.begin(), products.end());
  return bounds;
}

}  // namespace vulnlore::locate
