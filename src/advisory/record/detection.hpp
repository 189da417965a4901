#pragma once

// Detects advisory inputs and their syntax from file names and content.

#include <filesystem>
#include <string_view>

namespace vulnlore::record {

enum class Syntax { json, yaml, csv, text };

Syntax detect_syntax(const std::filesystem::path& file, std::string_view first_chunk);

/// Whether a member of a directory or archive with this `name` is read.
bool has_advisory_extension(const std::filesystem::path& name);

/// Distinguishes advisories from a fix list. True for a directory, an archive, YAML, and JSON whose
/// first 4 KiB contain a key of an advisory format.
bool is_advisory_input(const std::filesystem::path& input);

}  // namespace vulnlore::record
