#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "source/syntax/grammar.hpp"

namespace vulnlore::syntax {

struct DefinitionInfo {
  /// The name of the function or container; empty for an anonymous function.
  std::string name;
  /// True if the node is listed as a function.
  bool is_function = false;
  bool is_handler = false;
  /// True for an anonymous function that contains named functions, such as a module wrapper.
  bool is_wrapper = false;
};

/// Identifies the definitions in a syntax tree, using the field names common to all grammars.
class TreeDefinitions {
 public:
  TreeDefinitions(const Grammar& grammar, std::string_view text) : grammar_(grammar), text_(text) {}

  /// Without `lists_anonymous`, an anonymous function is part of the enclosing function.
  [[nodiscard]] DefinitionInfo classify_node(TSNode node, bool lists_anonymous) const;
  /// The receiver type of a Go method.
  [[nodiscard]] std::string_view get_receiver(TSNode node) const;
  /// The byte offset of the first annotation of `node`, or of `node` itself.
  [[nodiscard]] std::uint32_t get_start_offset(TSNode node) const;

 private:
  [[nodiscard]] DefinitionInfo classify_function(TSNode node, bool lists_anonymous) const;
  [[nodiscard]] std::string get_name(TSNode node) const;
  [[nodiscard]] std::string_view get_field_text(TSNode node, std::string_view field) const;
  [[nodiscard]] std::string_view get_binding_name(TSNode node) const;
  [[nodiscard]] bool is_named_definition(TSNode node) const;
  [[nodiscard]] bool contains_named_function(TSNode node) const;
  [[nodiscard]] bool is_own_statement(TSNode statement) const;

  const Grammar& grammar_;
  std::string_view text_;
};

}  // namespace vulnlore::syntax
