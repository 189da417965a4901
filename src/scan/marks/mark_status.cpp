#include "scan/marks/mark_status.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "base/encoding.hpp"
#include "base/file_name.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "scan/marks/unreadable_files.hpp"
#include "source/git/lookup.hpp"

namespace vulnlore::marks {
namespace {

using index::FunctionRef;
using State = MarkStatus::State;

/// Bit flags for the fields on which a mark and a function must agree.
enum MatchField : std::uint8_t {
  by_path = 1,
  by_file_name = 2,
  by_scope = 4,
  by_name = 8,
  by_signature = 16,
  by_code = 32,
  /// Matches only marks of anonymous functions, and only with handlers: release 0.1 stored handlers
  /// as anonymous functions.
  by_anonymous_handler = 64,
};

// Match keys in descending order of reliability. A match is valid only if its key has `by_code`.
constexpr std::array<unsigned, 4> same_path_keys = {
    by_path | by_scope | by_name | by_code, by_path | by_anonymous_handler | by_code,
    by_path | by_scope | by_name | by_signature, by_path | by_anonymous_handler | by_signature};
constexpr std::array<unsigned, 9> moved_function_keys = {
    by_file_name | by_scope | by_name | by_code,
    by_file_name | by_scope | by_name | by_signature,
    by_scope | by_name | by_code,
    by_name | by_code,
    by_file_name | by_code,
    by_file_name | by_scope | by_name,
    by_code,
    by_file_name | by_name | by_signature,
    by_scope | by_name | by_signature};

/// A function with fewer than 16 tokens is too common to match by fingerprint alone.
constexpr std::uint32_t min_distinctive_token_count = 16;

/// Hashes the values selected by `fields`. `function` is a `Mark` or a `FunctionIdentity`.
std::uint64_t compute_match_key(unsigned fields, std::string_view path, const auto& function,
                                std::uint64_t fingerprint) {
  std::uint64_t key = (fields & by_code) != 0 ? fingerprint : 0;
  if ((fields & by_signature) != 0) key += function.signature;
  if ((fields & by_path) != 0) key = hash_bytes(path, key);
  if ((fields & by_file_name) != 0) key = hash_bytes(get_file_name(path), key);
  if ((fields & by_scope) != 0) key = hash_bytes(function.scope, key);
  if ((fields & by_name) != 0) key = hash_bytes(function.name, key);
  return key;
}

std::uint64_t hash_declaration(const FunctionIdentity& function) {
  return compute_match_key(by_scope | by_name | by_signature, "", function, 0);
}

/// True for "(anonymous)", "(top level)" and "(template)", which many units of a file share.
bool is_placeholder_name(std::string_view name) { return name.starts_with('('); }

/// Candidate functions for marks with equal match keys. Elements before `next` are claimed.
struct CandidatePool {
  std::vector<FunctionRef> function_refs;
  std::size_t next = 0;
};

/// The units of a file in an earlier commit.
struct EarlierFile {
  /// The `hash_declaration` value of each unit.
  std::unordered_set<std::uint64_t> declarations;
  std::unordered_set<std::uint64_t> fingerprints;
};

class MarkResolver {
 public:
  MarkResolver(std::span<const Mark> marks, IdentityTable& identities)
      : marks_(marks),
        identities_(identities),
        codebase_(identities.get_codebase()),
        statuses_(marks.size()),
        marked_files_(find_marked_files(marks, codebase_)) {
    for (const auto& file : codebase_.get_files())
      paths_.push_back(replace_invalid_utf8(file.path));
  }

  std::vector<MarkStatus> resolve_all_marks() {
    std::set<std::size_t> unique_files;
    for (const auto& file : marked_files_) {
      if (file) unique_files.insert(*file);
    }
    std::vector<std::size_t> files(unique_files.begin(), unique_files.end());
    identities_.load_files(files);
    exclude_marks_of_unread_files();
    for (const auto fields : same_path_keys) match_marks(fields, files);
    if (!has_unresolved_marks()) return std::move(statuses_);

    identities_.load_all_files();
    files.clear();
    while (files.size() < paths_.size()) files.push_back(files.size());
    for (const auto fields : moved_function_keys) match_marks(fields, files);
    exclude_marks_of_incomplete_files();
    return std::move(statuses_);
  }

 private:
  [[nodiscard]] bool has_unresolved_marks() const {
    return std::ranges::contains(statuses_, State::not_found, &MarkStatus::state);
  }

  [[nodiscard]] bool has_commit(const git::ObjectId& commit) const {
    return commit && codebase_.get_repository() && codebase_.get_repository()->has_object(commit);
  }

  void exclude_marks_of_unread_files() {
    std::unordered_map<std::string_view, bool> may_exist_by_path;
    for (std::size_t i = 0; i < marks_.size(); ++i) {
      const auto [entry, is_new] = may_exist_by_path.try_emplace(marks_[i].path);
      if (is_new) {
        entry->second = marked_files_[i]
                            ? !identities_.get_file_identities(*marked_files_[i]).is_parsed
                            : may_exist_outside_codebase(codebase_, marks_[i].path);
      }
      if (entry->second) statuses_[i].state = State::excluded;
    }
  }

  /// Sets `State::excluded` on unresolved marks whose function a syntax error may have hidden.
  void exclude_marks_of_incomplete_files() {
    std::map<std::size_t, std::vector<std::size_t>> marks_by_file;
    for (std::size_t i = 0; i < marks_.size(); ++i) {
      if (statuses_[i].state == State::not_found && marked_files_[i] &&
          identities_.get_file_identities(*marked_files_[i]).is_incomplete) {
        marks_by_file[*marked_files_[i]].push_back(i);
      }
    }
    for (const auto& [file, mark_indices] : marks_by_file) {
      const DeletedNameDetector detector(codebase_.read_bytes(codebase_.get_files()[file]));
      for (const auto i : mark_indices) {
        if (!detector.is_deleted(marks_[i].name)) statuses_[i].state = State::excluded;
      }
    }
  }

  using CandidatesByKey = std::unordered_map<std::uint64_t, std::vector<FunctionRef>>;

  /// Adds the functions of `files` to the existing entries of `candidates`.
  void collect_candidates(unsigned fields, std::span<const std::size_t> files,
                          CandidatesByKey& candidates) {
    for (const std::uint32_t file : files) {
      const auto& functions = identities_.get_file_identities(file).functions;
      for (std::uint32_t i = 0; i < functions.size(); ++i) {
        const auto& function = functions[i];
        if (fields == by_code && function.token_count < min_distinctive_token_count) continue;
        if ((fields & by_anonymous_handler) != 0 && !function.is_handler) continue;
        const auto add_candidate = [&](std::uint64_t fingerprint) {
          const auto entry =
              candidates.find(compute_match_key(fields, paths_[file], function, fingerprint));
          if (entry != candidates.end()) entry->second.push_back({file, i});
        };
        add_candidate(function.fingerprint);
        if ((fields & by_code) != 0 && function.token_fingerprint != function.fingerprint) {
          add_candidate(function.token_fingerprint);
        }
      }
    }
  }

  void match_marks(unsigned fields, std::span<const std::size_t> files) {
    // Pairs of a mark index and its match key, newest first.
    std::vector<std::pair<std::size_t, std::uint64_t>> unresolved;
    CandidatesByKey candidates;
    for (auto i = marks_.size(); i-- > 0;) {
      const auto& mark = marks_[i];
      if (statuses_[i].state != State::not_found) continue;
      if ((fields & by_anonymous_handler) != 0 && mark.name != syntax::anonymous_name) continue;
      unresolved.emplace_back(i, compute_match_key(fields, mark.path, mark, mark.fingerprint));
      candidates.try_emplace(unresolved.back().second);
    }
    if (unresolved.empty()) return;
    collect_candidates(fields, files, candidates);

    const bool may_have_moved = (fields & by_path) == 0;
    std::map<std::tuple<std::uint64_t, git::ObjectId, bool>, CandidatePool> pools;
    for (const auto& [i, key] : unresolved) {
      if (candidates[key].empty()) continue;
      const auto& mark = marks_[i];
      const bool skips_unchanged =
          (fields & by_code) == 0 && is_placeholder_name(mark.name) && is_committed_version(i);
      const auto [entry, is_new] =
          pools.try_emplace({key, may_have_moved || skips_unchanged ? mark.commit : git::ObjectId(),
                             skips_unchanged});
      auto& pool = entry->second;
      if (is_new) pool.function_refs = candidates[key];
      if (is_new && may_have_moved) remove_preexisting_candidates(mark, pool.function_refs);
      if (is_new && skips_unchanged) remove_unchanged_candidates(mark, pool.function_refs);
      if (!pool.function_refs.empty()) statuses_[i] = claim_candidates(fields, pool);
    }
  }

  MarkStatus claim_candidates(unsigned fields, CandidatePool& pool) {
    const bool has_same_code = (fields & by_code) != 0;
    const bool takes_all = has_same_code && (fields & by_path) != 0;
    std::vector<FunctionRef> claimed;
    while (pool.next < pool.function_refs.size() && (takes_all || claimed.empty())) {
      const auto function_ref = pool.function_refs[pool.next++];
      if (claimed_.insert(function_ref).second) claimed.push_back(function_ref);
    }
    if (!claimed.empty()) return {has_same_code ? State::valid : State::lapsed, std::move(claimed)};
    // An ambiguous mark gets no `function_refs`, so `remove_superseded_marks` keeps its note.
    if (!has_same_code && pool.function_refs.size() > 1) return {State::superseded};
    return {State::superseded, {pool.function_refs.front()}};
  }

  /// Removes candidates that already existed at `mark.commit`, which are copies of the moved
  /// function. If `mark.commit` is unavailable, keeps only a unique candidate.
  void remove_preexisting_candidates(const Mark& mark, std::vector<FunctionRef>& function_refs) {
    if (!has_commit(mark.commit)) {
      if (function_refs.size() > 1) function_refs.clear();
      return;
    }
    std::erase_if(function_refs, [&](FunctionRef function_ref) {
      const auto& earlier = load_earlier_file(function_ref.file_index, mark.commit);
      return !earlier || earlier->declarations.contains(
                             hash_declaration(identities_.get_identity(function_ref)));
    });
  }

  /// Returns true if `mark.commit` contains the mark's fingerprint. In that case, a unit that is
  /// unchanged since `mark.commit` and has another fingerprint is not the marked unit.
  bool is_committed_version(std::size_t mark_index) {
    const auto& mark = marks_[mark_index];
    if (!marked_files_[mark_index] || !has_commit(mark.commit)) return false;
    const auto& earlier = load_earlier_file(*marked_files_[mark_index], mark.commit);
    return earlier && earlier->fingerprints.contains(mark.fingerprint);
  }

  void remove_unchanged_candidates(const Mark& mark, std::vector<FunctionRef>& function_refs) {
    std::erase_if(function_refs, [&](FunctionRef function_ref) {
      const auto& earlier = load_earlier_file(function_ref.file_index, mark.commit);
      const auto& function = identities_.get_identity(function_ref);
      return earlier && earlier->fingerprints.contains(function.fingerprint);
    });
  }

  /// Returns nullopt if a partial clone has `commit` without its trees.
  const std::optional<EarlierFile>& load_earlier_file(std::size_t file_index,
                                                      const git::ObjectId& commit) {
    const auto [entry, is_new] = earlier_files_.try_emplace({commit, file_index});
    if (!is_new) return entry->second;
    try {
      auto file = codebase_.get_files()[file_index];
      EarlierFile earlier;
      if (const auto found = git::find_file(*codebase_.get_repository(), commit, file.path)) {
        file.blob = found->blob;
        const auto identities = identities_.compute_blob_identities(file, file.blob);
        for (const auto& function : identities.functions) {
          earlier.declarations.insert(hash_declaration(function));
          earlier.fingerprints.insert({function.fingerprint, function.token_fingerprint});
        }
      }
      entry->second = std::move(earlier);
    } catch (const Error&) {
      entry->second.reset();
    }
    return entry->second;
  }

  std::span<const Mark> marks_;
  IdentityTable& identities_;
  const codebase::Codebase& codebase_;
  std::vector<MarkStatus> statuses_;
  std::vector<std::optional<std::size_t>> marked_files_;
  /// File paths in UTF-8, as stored in the marks file.
  std::vector<std::string> paths_;
  std::set<FunctionRef> claimed_;
  std::map<std::pair<git::ObjectId, std::size_t>, std::optional<EarlierFile>> earlier_files_;
};

}  // namespace

std::string_view get_name(State state) {
  constexpr std::array names = {"holds", "lapsed", "superseded", "gone", "left out"};
  return names.at(std::to_underlying(state));
}

std::vector<std::optional<std::size_t>> find_marked_files(std::span<const Mark> marks,
                                                          const codebase::Codebase& codebase) {
  if (marks.empty()) return {};
  std::unordered_map<std::string, std::size_t> index_by_path;
  for (std::size_t i = 0; const auto& file : codebase.get_files()) {
    index_by_path.emplace(replace_invalid_utf8(file.path), i++);
  }
  std::vector<std::optional<std::size_t>> files(marks.size());
  for (std::size_t i = 0; i < marks.size(); ++i) {
    const auto found = index_by_path.find(marks[i].path);
    if (found != index_by_path.end()) files[i] = found->second;
  }
  return files;
}

std::vector<MarkStatus> resolve_marks(std::span<const Mark> marks, IdentityTable& identities) {
  return marks.empty() ? std::vector<MarkStatus>()
                       : MarkResolver(marks, identities).resolve_all_marks();
}

}  // namespace vulnlore::marks
