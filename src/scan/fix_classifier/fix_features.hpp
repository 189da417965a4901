#pragma once

#include <cstdint>
#include <map>
#include <span>

#include "analysis/history/security_terms.hpp"
#include "source/diff/commit_diff.hpp"

namespace vulnlore::fix_classifier {

/// Maps the hash of a feature's name to its value. Model files store these hashes.
using Features = std::map<std::uint32_t, float>;

/// Word stems and subject bigrams, without the terms that the explicit rules decide.
Features extract_message_features(const history::MessageTerms& terms);

/// Returns true if the subject has a verb such as "fix", "prevent" or "reject".
bool has_corrective_verb(const Features& features);

/// Adds the size of `files`, the words of their paths, and the words that they gain and lose.
void add_diff_features(std::span<const diff::FileDiff> files, Features& features);

}  // namespace vulnlore::fix_classifier
