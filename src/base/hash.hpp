#pragma once

#include <cstdint>
#include <string_view>

namespace vulnlore {

/// XXH3, which is platform-independent and therefore safe to store. `seed` chains hashes.
std::uint64_t hash_bytes(std::string_view bytes, std::uint64_t seed = 0);

}  // namespace vulnlore
