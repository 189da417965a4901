#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "scan/marks/function_identity.hpp"
#include "scan/marks/marks.hpp"

namespace vulnlore::marks {

/// The result of matching a mark against the current code.
struct MarkStatus {
  enum class State : std::uint8_t {
    /// The function has the fingerprint stored in the mark.
    valid,
    /// The function's fingerprint has changed.
    lapsed,
    /// The function has a newer or better matching mark.
    superseded,
    /// No function matches the mark unambiguously.
    not_found,
    /// The function may exist, but its file is excluded, unreadable or only partly parsed.
    excluded,
  };

  State state = State::not_found;
  /// Has several elements only for identical definitions in one file, as in `#if` and `#else`
  /// branches.
  std::vector<index::FunctionRef> function_refs;
};

std::string_view get_name(MarkStatus::State state);

/// Returns, for each of `marks`, the index of its file in `codebase`, if any.
std::vector<std::optional<std::size_t>> find_marked_files(std::span<const Mark> marks,
                                                          const codebase::Codebase& codebase);

/// Returns one status per element of `marks`, which must be in ascending time order. Parses only
/// the marked files unless a function has moved.
std::vector<MarkStatus> resolve_marks(std::span<const Mark> marks, IdentityTable& identities);

}  // namespace vulnlore::marks
