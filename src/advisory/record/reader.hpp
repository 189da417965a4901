#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <span>

#include "advisory/record/advisory.hpp"
#include "base/formats/row_reader.hpp"

namespace vulnlore::record {

constexpr std::size_t max_description_bytes = std::size_t{1} << 20;

using AdvisoryHandler = std::function<void(Advisory)>;

/// Streams the advisories in `inputs` (files, directories, archives, or "-" for standard input) in
/// order, detecting the format from the content. An unreadable record or file is reported to
/// `on_unreadable` and skipped; without that handler its Error is thrown. An exception from
/// `on_advisory` propagates to the caller.
void read_advisories(std::span<const std::filesystem::path> inputs,
                     const AdvisoryHandler& on_advisory,
                     const formats::ErrorHandler& on_unreadable = {});

/// Whether `input` is a directory, or a file in which some advisory has structured product data.
bool contains_structured_advisories(const std::filesystem::path& input);

}  // namespace vulnlore::record
