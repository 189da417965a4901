#pragma once

#include <cstddef>
#include <filesystem>
#include <stdexcept>
#include <string>

namespace vulnlore {

/// Invalid usage or input. The message has the form "file:line: description".
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message) : std::runtime_error(message) {}
  Error(const std::filesystem::path& file, const std::string& message)
      : Error(file.string() + ": " + message) {}
  Error(const std::filesystem::path& file, std::size_t line, const std::string& message)
      : Error(file.string() + ":" + std::to_string(line) + ": " + message) {}
};

/// Calls `operation` and prefixes the message of any exception with `file`.
auto with_file_context(const std::filesystem::path& file, auto operation) {
  try {
    return operation();
  } catch (const std::exception& error) {
    throw Error(file, error.what());
  }
}

}  // namespace vulnlore
