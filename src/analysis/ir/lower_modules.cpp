// Imports and exports. Module paths are normalized to use `/` as their separator.

#include <algorithm>

#include "analysis/ir/lowerer.hpp"
#include "base/file_name.hpp"
#include "base/text.hpp"

namespace vulnlore::ir {
namespace {

/// Converts "..a.b" to "../a/b".
std::string normalize_python_module(std::string_view name) {
  const auto dot_count = std::min(name.find_first_not_of('.'), name.size());
  std::string path = dot_count == 1 ? "./" : "";
  for (std::size_t level = 1; level < dot_count; ++level) path += "../";
  return path + replace_all(name.substr(dot_count), ".", "/");
}

/// Returns the conventional package name of "example.org/go-yaml.v3" or "example.org/chi/v5".
std::string_view get_go_package_name(std::string_view path) {
  auto name = get_file_name(path);
  if (name.size() > 1 && name.size() < path.size() && name[0] == 'v' && is_digit(name[1])) {
    path.remove_suffix(name.size() + 1);
    name = get_file_name(path);
  }
  if (name.starts_with("go-")) name.remove_prefix(3);
  return name.substr(0, name.find_first_of(".-"));
}

std::string_view remove_keywords(std::string_view text) {
  for (const std::string_view keyword : {"pub(crate) ", "pub(super) ", "pub ", "import ", "use ",
                                         "static ", "function ", "const "}) {
    text = trim_whitespace(text);
    if (text.starts_with(keyword)) text.remove_prefix(keyword.size());
  }
  return trim_whitespace(text);
}

}  // namespace

Binding& Lowerer::find_or_add_binding(std::string_view name) {
  auto& bindings = builder_.file.bindings;
  const auto name_id = intern_string(name);
  const auto [entry, is_new] = binding_indices_.try_emplace(name_id, bindings.size());
  if (is_new) bindings.push_back({.name = name_id});
  return bindings[entry->second];
}

void Lowerer::bind_name(std::string_view name, ValueId value) {
  builder_.bind_variable(name, value);
  if (frames_.size() > 1) return;
  auto& binding = find_or_add_binding(name);
  binding.value = value;
  if (is_exporting_) binding.is_exported = 1;
}

void Lowerer::export_name(std::string_view name, ValueId value) {
  auto& binding = find_or_add_binding(name);
  binding.value = value;
  binding.is_exported = 1;
}

void Lowerer::lower_import(NodeId node) {
  if (family_ == "javascript") return lower_javascript_import(node);
  if (family_ == "python") return lower_python_import(node);
  if (family_ != "go") return lower_use_declaration(tree_.get_text(node));
  const auto path = get_name(tree_.find_role(node, 0));
  const auto alias = tree_.get_text(tree_.find_role(node, 1));
  const auto value = builder_.add_import(path, "");
  if (alias == ".") builder_.file.wildcard_imports.push_back(value);
  builder_.bind_variable(alias.empty() ? get_go_package_name(path) : alias, value);
}

void Lowerer::lower_javascript_import(NodeId node) {
  auto module_node = tree_.find_role(node, 0);
  auto items = tree_.get_children(tree_.find_role(node, 1));
  // TypeScript's `import name = require("module")` has no `source` field.
  if (module_node == no_node && items.size() == 2) {
    return bind_name(get_name(items[0]), builder_.add_import(get_name(items[1]), ""));
  }
  const auto module = get_name(module_node);
  for (const auto item : items) {
    if (!tree_.get_text(item).starts_with('{')) {
      bind_name(get_name(item), builder_.add_import(module, ""));
      continue;
    }
    for (const auto specifier : tree_.get_children(item)) {
      const auto name = get_name(tree_.find_role(specifier, 0));
      const auto alias = get_name(tree_.find_role(specifier, 1));
      bind_name(alias.empty() ? name : alias, builder_.add_import(module, name));
    }
  }
}

void Lowerer::lower_python_import(NodeId node) {
  const auto module_node = tree_.find_role(node, 0);
  const auto module = normalize_python_module(tree_.get_text(module_node));
  for (const auto item : tree_.get_children(node)) {
    if (item == module_node) continue;
    const bool has_alias = tree_.get_construct(item) == Construct::import_specifier;
    const auto name = tree_.get_text(has_alias ? tree_.find_role(item, 0) : item);
    const auto variable =
        has_alias ? tree_.get_text(tree_.find_role(item, 1)) : name.substr(0, name.find('.'));
    if (name == "*") {
      builder_.file.wildcard_imports.push_back(builder_.add_import(module, ""));
    } else if (module_node != no_node) {
      bind_name(variable, builder_.add_import(module, name));
    } else {
      bind_name(variable,
                builder_.add_import(normalize_python_module(has_alias ? name : variable), ""));
    }
  }
}

/// Lowers Java's `import a.b.C;`, PHP's `use A\{B, C as D};` and Rust's `use a::{b, c::*};`.
void Lowerer::lower_use_declaration(std::string_view text) {
  constexpr std::size_t max_group_depth = 32;
  std::vector<std::string> prefixes = {""};
  const auto normalized =
      replace_all(replace_all(replace_all(text, "::", "/"), "\\", "/"), ".", "/");
  for (std::string_view remaining = normalized; !remaining.empty() && !prefixes.empty();) {
    const auto end = std::min(remaining.find_first_of("{},;"), remaining.size() - 1);
    const auto item = remove_keywords(remaining.substr(0, end));
    const char delimiter = remaining[end];
    remaining.remove_prefix(end + 1);
    const auto alias_offset = item.find(" as ");
    auto path = prefixes.back() + std::string(item.substr(0, alias_offset));
    if (delimiter == '{') {
      if (prefixes.size() == max_group_depth) return;
      prefixes.push_back(std::move(path));
      continue;
    }
    if (delimiter == '}') prefixes.pop_back();
    if (item.empty()) continue;
    if (path.ends_with("/self")) path.resize(path.size() - 5);
    const auto separator = path.rfind('/');
    const auto name = std::string_view(path).substr(separator + 1);
    const auto module = std::string_view(path).substr(0, separator == path.npos ? 0 : separator);
    const auto value = builder_.add_import(module, name == "*" ? "" : name);
    if (name == "*") {
      builder_.file.wildcard_imports.push_back(value);
    } else {
      bind_name(alias_offset == item.npos ? name : trim_whitespace(item.substr(alias_offset + 4)),
                value);
    }
  }
}

void Lowerer::export_specifiers(NodeId node, std::string_view module) {
  bool has_names = false;
  for (const auto clause : tree_.get_children(node)) {
    if (tree_.get_text(clause).starts_with('*')) {
      export_name(get_name(clause), builder_.add_import(module, ""));
      has_names = true;
    }
    for (const auto specifier : tree_.get_children(clause)) {
      if (tree_.get_construct(specifier) != Construct::import_specifier) continue;
      const auto name = get_name(tree_.find_role(specifier, 0));
      const auto alias = get_name(tree_.find_role(specifier, 1));
      export_name(alias.empty() ? name : alias,
                  module.empty() ? read_variable(name) : builder_.add_import(module, name));
      has_names = true;
    }
  }
  if (has_names) return;
  if (module.empty()) {
    // TypeScript's `export = value` is a default export.
    export_name("default", lower_children(node));
  } else {
    builder_.file.wildcard_imports.push_back(builder_.add_import(module, ""));
  }
}

ValueId Lowerer::lower_export(NodeId node) {
  const auto declaration = tree_.find_role(node, 0);
  if (declaration == no_node) {
    export_specifiers(node, get_name(tree_.find_role(node, 1)));
    return 0;
  }
  pending_annotations_ = take_annotations(node);
  is_exporting_ = true;
  const auto value = lower_node(declaration);
  is_exporting_ = false;
  if (trim_whitespace(tree_.get_prefix(node, declaration)).ends_with("default")) {
    export_name("default", value);
  }
  return value;
}

}  // namespace vulnlore::ir
