#pragma once

#include <string_view>
#include <vector>

namespace vulnlore::locate {

/// Returns words that are typical of fixes for the weakness types in `description`. For example, an
/// advisory says "XML external entity" where its fix says "disallow doctype".
std::vector<std::string_view> find_mitigation_words(std::string_view description);

}  // namespace vulnlore::locate
