#include "base/module.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include "base/error.hpp"
#include "base/files.hpp"

namespace vulnlore {

void* load_module_function(const std::string& module, const char* name,
                           std::string_view error_hint) {
  const auto file =
      get_executable_directory().parent_path() / "lib" / "vulnlore" / (module + ".so");
  void* library = dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* function = library == nullptr ? nullptr : dlsym(library, name);
  if (function == nullptr) throw Error(fmt::format("{} ({})", error_hint, dlerror()));
  return function;
}

}  // namespace vulnlore
