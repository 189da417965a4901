#include "source/syntax/decoding.hpp"

#include <algorithm>
#include <utility>

#include "base/encoding.hpp"
#include "base/text.hpp"
#include "source/syntax/content_kind.hpp"
#include "source/syntax/limits.hpp"
#include "source/syntax/notebook.hpp"

namespace vulnlore::syntax {

std::string decode_source(std::string bytes, const Language& language) {
  if (bytes.size() > max_source_bytes) throw FileSkipped::make_size_error();
  auto text = to_utf8(std::move(bytes));
  if (is_binary(text)) throw FileSkipped("binary");
  if (!text.contains('\n')) std::ranges::replace(text, '\r', '\n');
  if (language.is_notebook) text = extract_notebook_code(text);
  if (is_minified(text)) throw FileSkipped("minified");
  return text;
}

}  // namespace vulnlore::syntax
