#include "base/files.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <system_error>

#include "base/atomic_output.hpp"
#include "base/error.hpp"
#include "base/handle.hpp"

namespace vulnlore {

namespace fs = std::filesystem;

namespace {
void close_file(std::FILE* stream) { std::fclose(stream); }
}  // namespace

std::string read_file(const fs::path& file, std::size_t max_bytes) {
  const Handle<std::FILE, close_file> opened(file == "-" ? nullptr
                                                         : std::fopen(file.c_str(), "rb"));
  std::FILE* stream = file == "-" ? stdin : opened.get();
  if (stream == nullptr) throw Error(file, "cannot read: " + get_errno_message());

  const auto check_size = [&](std::size_t size) {
    if (size > max_bytes)
      throw Error(file, fmt::format("larger than the limit of {} bytes", max_bytes));
  };
  std::string bytes;
  std::error_code size_error;
  if (const auto size = fs::file_size(file, size_error); !size_error) {
    check_size(size);
    bytes.reserve(size);
  }
  std::array<char, 65536> chunk;
  while (const auto count = std::fread(chunk.data(), 1, chunk.size(), stream)) {
    check_size(bytes.size() + count);
    bytes.append(chunk.data(), count);
  }
  if (std::ferror(stream) != 0) throw Error(file, "cannot read: " + get_errno_message());
  return bytes;
}

void write_file(const fs::path& file, std::string_view bytes) {
  AtomicOutput output(file);
  output.write(bytes);
  output.commit();
}

fs::path get_cache_directory(std::string_view subdirectory) {
  const char* xdg_cache_home = std::getenv("XDG_CACHE_HOME");
  const char* home = std::getenv("HOME");
  fs::path root = xdg_cache_home != nullptr ? xdg_cache_home : "";
  if (!root.is_absolute()) {
    if (home == nullptr) throw Error("no cache directory: set XDG_CACHE_HOME or HOME");
    root = fs::path(home) / ".cache";
  }
  root /= "vulnlore";
  fs::create_directories(root);
  fs::permissions(root, fs::perms::owner_all);
  fs::create_directories(root / subdirectory);
  return root / subdirectory;
}

fs::path get_executable_directory() {
  // In libvulnlore this is the library's directory, which has the same parent as the executable's.
  Dl_info symbol{};
  link_map* object = nullptr;
  dladdr1(reinterpret_cast<void*>(&close_file), &symbol, reinterpret_cast<void**>(&object),
          RTLD_DL_LINKMAP);
  const bool is_library = object != nullptr && *object->l_name != '\0';
  return fs::canonical(is_library ? object->l_name : "/proc/self/exe").parent_path();
}

fs::path get_bundled_path(std::string_view name) {
  return get_executable_directory().parent_path() / "share" / "vulnlore" / name;
}

std::string get_errno_message() { return std::generic_category().message(errno); }

}  // namespace vulnlore
