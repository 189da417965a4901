#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>

namespace vulnlore::testing {

/// A randomly initialized two-layer encoder for up to 64 tokens. `family` is "bert", "roberta" or
/// "electra".
std::filesystem::path get_tiny_encoder_path(const std::string& family = "bert");

/// Returns `count` CoNLL reports with the tags SN and SV, which a tiny encoder learns quickly.
std::string make_synthetic_reports(std::size_t count, std::uint64_t seed = 0);

}  // namespace vulnlore::testing
