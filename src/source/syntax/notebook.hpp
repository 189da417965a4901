#pragma once

#include <string>
#include <string_view>

namespace vulnlore::syntax {

/// The Python code cells of the Jupyter notebook `json`, without IPython's magics. Each line of
/// code has the line number of its JSON string, or the next free number if strings share a line.
/// Throws FileSkipped if `json` is invalid or the notebook's kernel is not Python.
std::string extract_notebook_code(std::string_view json);

}  // namespace vulnlore::syntax
