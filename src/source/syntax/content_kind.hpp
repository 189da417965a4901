#pragma once

// Recognizes generated, minified and test code by its text, without parsing.

#include <string_view>

namespace vulnlore::syntax {

/// Tests for a generator's comment or a bundler's runtime at the start of `text`.
bool is_generated(std::string_view text);

/// Tests whether most of `text` is in long lines that are densely packed with statements.
bool is_minified(std::string_view text);

/// Tests whether `text` uses a test or fuzzing framework, or has test functions with assertions.
bool has_test_code(std::string_view text);

}  // namespace vulnlore::syntax
