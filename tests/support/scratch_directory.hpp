#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace vulnlore::testing {

struct ProcessResult {
  int status = 0;
  std::string out;
  std::string err;
};

/// A temporary directory that the destructor removes recursively.
class ScratchDirectory {
 public:
  ScratchDirectory();
  ScratchDirectory(const ScratchDirectory&) = delete;
  ScratchDirectory& operator=(const ScratchDirectory&) = delete;
  ~ScratchDirectory();

  [[nodiscard]] const std::filesystem::path& get_path() const { return path_; }
  std::filesystem::path operator/(std::string_view name) const { return path_ / name; }

  /// Also creates the parent directories of `name`.
  std::filesystem::path write_file(std::string_view name, std::string_view bytes) const;
  [[nodiscard]] std::string read_file(std::string_view name) const;

  /// Runs `command` in this directory, with the built `vulnlore` on PATH and an isolated cache.
  ProcessResult run_shell(const std::string& command) const;
  /// Runs the built `vulnlore` with `arguments` in this directory.
  ProcessResult run_vulnlore(const std::vector<std::string>& arguments) const;

 private:
  std::filesystem::path path_;
  std::filesystem::path root_;
};

std::string quote_for_shell(std::string_view word);

}  // namespace vulnlore::testing
