#include "support/scratch_directory.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <cstdint>
#include <cstdlib>
#include <fstream>

#include "base/error.hpp"
#include "base/files.hpp"

namespace vulnlore::testing {

namespace fs = std::filesystem;

ScratchDirectory::ScratchDirectory() {
  std::string name = fs::temp_directory_path() / "vulnlore-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw Error(name, get_errno_message());
  root_ = fs::canonical(name);
  path_ = root_ / "work";
  fs::create_directory(path_);
}

ScratchDirectory::~ScratchDirectory() {
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

fs::path ScratchDirectory::write_file(std::string_view name, std::string_view bytes) const {
  auto file = path_ / name;
  fs::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << bytes;
  return file;
}

std::string ScratchDirectory::read_file(std::string_view name) const {
  return ::vulnlore::read_file(path_ / name, SIZE_MAX);
}

ProcessResult ScratchDirectory::run_shell(const std::string& command) const {
  const auto script = fmt::format(
      "cd {0}/work && export XDG_CACHE_HOME={0}/cache PATH={1}:\"$PATH\" && ({2}\n) "
      "</dev/null >{0}/out 2>{0}/err",
      quote_for_shell(root_.string()), quote_for_shell(get_executable_directory().string()),
      command);
  const int status = std::system(script.c_str());  // NOLINT(bugprone-command-processor)
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1,
          ::vulnlore::read_file(root_ / "out", SIZE_MAX),
          ::vulnlore::read_file(root_ / "err", SIZE_MAX)};
}

ProcessResult ScratchDirectory::run_vulnlore(const std::vector<std::string>& arguments) const {
  std::string command = "vulnlore";
  for (const auto& argument : arguments) command += ' ' + quote_for_shell(argument);
  return run_shell(command);
}

std::string quote_for_shell(std::string_view word) {
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + '\'';
}

}  // namespace vulnlore::testing
