#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <optional>
#include <string>

#include "base/error.hpp"

namespace vulnlore::testing {

using ::testing::HasSubstr;
using ::testing::Not;

/// Resolves `relative` against the repository root.
std::filesystem::path get_source_path(const std::filesystem::path& relative);

/// Resolves `relative` against VULNLORE_REFERENCE_DATA. If that is unset, conformance tests skip.
std::optional<std::filesystem::path> find_reference_path(const std::filesystem::path& relative);

/// Returns the message of the Error that `action` throws.
std::string get_error_message(auto action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "nothing was thrown";
}

}  // namespace vulnlore::testing
