#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "analysis/history/line_origins.hpp"
#include "analysis/history/security_terms.hpp"
#include "source/codebase/codebase.hpp"
#include "source/git/history.hpp"

namespace vulnlore::history {

/// A larger commit that mentions security is usually a feature or an import.
constexpr std::size_t max_fix_files = 20;

struct SecurityFix {
  git::ObjectId commit;
  Timestamp time = 0;
  std::string subject;
};

SecurityFix make_security_fix(const git::LoggedCommit& commit);

/// One-based line numbers in one version of a file.
struct FileLines {
  std::string path;
  git::ObjectId blob;
  std::vector<std::uint32_t> lines;
};

struct FixLines {
  /// Per file, maps a line number to the latest security fix that wrote the line.
  std::vector<std::map<std::uint32_t, SecurityFix>> files;
  /// True if a required blob is missing from the clone.
  bool is_incomplete = false;
};

/// The reason that a commit counts as a security fix, in increasing certainty.
enum class FixBasis : std::uint8_t {
  /// The rules exclude it.
  none,
  /// No rule applies; a classifier may decide.
  undecided,
  /// Its message, or that of its merge, has an advisory id or a security term.
  message,
  /// It or its merge is a known fix.
  listed,
};

/// Attributes lines to the security fixes that wrote them.
class FixBlame {
 public:
  /// `known_fixes` must be sorted; they count as fixes regardless of their messages. `log` is the
  /// log of the codebase's commit if the caller has already read it, or nullptr.
  FixBlame(const codebase::Codebase& codebase, storage::Cache& cache,
           std::span<const git::ObjectId> known_fixes, const git::CommitLog* log)
      : codebase_(codebase), cache_(cache), known_fixes_(known_fixes), log_(log) {}

  /// `files` must be the versions in `tip`: the codebase's commit or one of its ancestors.
  FixLines blame_lines(const git::ObjectId& tip, std::span<const FileLines> files);

  [[nodiscard]] const git::Repository& get_repository() const {
    return *codebase_.get_repository();
  }
  [[nodiscard]] std::span<const git::ObjectId> get_known_fixes() const { return known_fixes_; }
  /// Reads the history of the codebase's commit on first use.
  const git::CommitLog& get_log();
  /// `commit` is an index into get_log().commits.
  FixBasis get_basis(std::uint32_t commit);
  /// Matches the entire message, of which the log has only a prefix.
  [[nodiscard]] MessageTerms match_message(const git::LoggedCommit& commit) const;

 private:
  [[nodiscard]] FixBasis compute_own_basis(const git::LoggedCommit& commit) const;

  const codebase::Codebase& codebase_;
  storage::Cache& cache_;
  std::span<const git::ObjectId> known_fixes_;
  const git::CommitLog* log_;
  std::optional<git::HistoryWalker> history_;
  /// The basis that commits inherit from the merges that brought them in.
  std::optional<std::unordered_map<std::uint32_t, FixBasis>> merged_bases_;
  std::unordered_map<std::uint32_t, FixBasis> bases_;
};

}  // namespace vulnlore::history
