#include <mimalloc-new-delete.h>
#include <unistd.h>

#include <cerrno>
#include <string_view>
#include <tuple>

namespace {

/// mimalloc aborts instead of throwing, and tree-sitter does not check its allocations. Exiting
/// here is safe, because every stored file is replaced atomically.
void exit_if_out_of_memory(int error, void* /*argument*/) {
  if (error != ENOMEM && error != EOVERFLOW) return;
  constexpr std::string_view message =
      "error: out of memory; use fewer --threads or raise the memory limit\n";
  std::ignore = write(STDERR_FILENO, message.data(), message.size());
  _exit(2);
}

const bool is_handler_registered = (mi_register_error(exit_if_out_of_memory, nullptr), true);

}  // namespace
