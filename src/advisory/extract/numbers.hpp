#pragma once

// Numbers in a description that are not versions.

#include <cstddef>

#include "advisory/extract/document.hpp"

namespace vulnlore::extract {

/// Whether the word at `word_index` is an id, address, quantity, date part or URL component.
bool is_never_version(const Document& document, std::size_t word_index);

/// Whether the word at `word_index` follows the name of a standard or score. Such a word is a
/// version only if its tag probability is very high.
bool is_rarely_version(const Document& document, std::size_t word_index);

/// Whether the word at `word_index` has the form of a hardware model: "RX-200", "DNR202L".
bool is_model_name(const Document& document, std::size_t word_index);

bool is_month(std::string_view lower);

}  // namespace vulnlore::extract
