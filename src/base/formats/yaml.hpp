#pragma once

// Strict YAML reader. yaml-cpp silently accepts a second document, an unterminated quote and a
// duplicate key, and lets aliases expand a small file into a huge tree.

#include <yaml-cpp/yaml.h>

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace vulnlore::formats {

using YamlHandler = std::function<void(const YAML::Node&)>;

/// Calls `on_document` for each non-empty document. A `reject_node` call becomes an Error with
/// `file` and the node's line.
void read_yaml_documents(std::string_view text, const std::filesystem::path& file,
                         const YamlHandler& on_document);
/// Like `read_yaml_documents`, but rejects a second document.
void read_yaml(std::string_view text, const std::filesystem::path& file,
               const YamlHandler& on_document);

/// Throws an error located at `node`. Call it from a YamlHandler.
[[noreturn]] void reject_node(const YAML::Node& node, const std::string& message);

std::size_t get_line_number(const YAML::Node& node);

using EntryHandler = std::function<void(const std::string& name, const YAML::Node& value)>;

/// Calls `visit` for each entry of `map`, with the key passed through `normalize_key`. Rejects a
/// duplicate key. An Error from `visit` is reported at the entry's key.
void for_each_entry(const YAML::Node& map, std::string (*normalize_key)(std::string_view),
                    const EntryHandler& visit);

}  // namespace vulnlore::formats
