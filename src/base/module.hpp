#pragma once

#include <string>
#include <string_view>

namespace vulnlore {

/// Returns the symbol `name` of lib/vulnlore/<module>.so, which is never unloaded. On failure,
/// throws an Error with `error_hint` and the loader's message.
void* load_module_function(const std::string& module, const char* name,
                           std::string_view error_hint);

}  // namespace vulnlore
