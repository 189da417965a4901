#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "corpus/mining/fix_list.hpp"
#include "source/git/repository.hpp"

namespace vulnlore::mining {

/// Value of `FixMetadata::source` for a fix identified only by its commit message.
constexpr std::string_view message_source = "commit-message";

/// Reads fixes from `input`: a fix list, advisories (file, directory or archive), or the commit
/// messages of a repository. Calls `on_unreadable` for each invalid row or record.
std::vector<ListedFix> read_fix_source(const std::filesystem::path& input,
                                       const std::function<void(const Error&)>& on_unreadable);

/// Returns the ancestors of `tip` whose messages mention an advisory id or a vulnerability class.
std::vector<git::Commit> find_security_fix_commits(const git::Repository& repository,
                                                   const git::ObjectId& tip);

}  // namespace vulnlore::mining
