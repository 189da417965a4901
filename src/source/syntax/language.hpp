#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "source/syntax/node_category.hpp"

struct TSLanguage;
struct TSNode;

namespace vulnlore::syntax {

struct TemplateSyntax;

/// Assigns `category` to grammar nodes. A kind that the grammar does not define matches nothing, so
/// related grammars share one table. `kinds` is a space-separated list of entries:
///   kind            every node of this kind
///   parent.field    a name node in this field of this parent; `*` matches any field
///   parent>kind     a direct child of this kind under this parent
struct CategoryRule {
  NodeCategory category;
  std::string_view kinds;
};

struct Language {
  /// The identifier used in results: "java", "cpp". The dialects of a language share it.
  std::string_view id;
  /// The name used in messages: "Java", "C++".
  std::string_view display_name;
  /// The id of the language family: "c" for C++, "php" for Twig.
  std::string_view family;
  /// The space-separated file extensions, without the leading dot.
  std::string_view extensions;
  /// The space-separated interpreter names for shebang lines, without version numbers.
  std::string_view interpreters;
  /// Returns the tree-sitter grammar; the pointer is null for a template language.
  const TSLanguage* (*grammar)() = nullptr;
  std::vector<CategoryRule> rules;
  /// The space-separated node kinds of imports, which start no top-level unit. For a node with a
  /// `body` field, such as a namespace, only the header counts as an import.
  std::string_view import_kinds;
  /// Returns true for an import `node` that `import_kinds` cannot match, such as `require('a')`.
  bool (*is_import)(TSNode node, std::string_view text) = nullptr;
  /// Rewrites valid syntax in `text` that the grammar misparsed in `root` (see masking.hpp).
  void (*rewrite)(TSNode root, std::string& text) = nullptr;
  /// The name by which `fallback_dialect` refers to this entry.
  std::string_view dialect;
  /// The dialect that is tried on a file with syntax errors.
  std::string_view fallback_dialect;
  /// The template delimiters; null except for template languages, Vue and Svelte.
  const TemplateSyntax* markup = nullptr;
  bool has_preprocessor = false;
  bool is_indentation_sensitive = false;
  /// True if a call may take a block as its callback, as in Ruby.
  bool has_block_callbacks = false;
  bool is_notebook = false;
  /// The conventional name of the module that contains a file's unit tests.
  std::string_view test_scope;
};

/// The languages that have a grammar.
std::span<const Language> get_languages();

std::span<const Language> get_template_languages();

/// Returns null if no language or template language has this `id`.
const Language* find_language_by_id(std::string_view id);

/// Looks up the extension of `path` in `get_languages`; null if it is not there. Parsing may select
/// another dialect, such as C++ for a C header. See also `detect_language`.
const Language* find_language_by_path(std::string_view path);

/// Looks up the extension of `path` in `get_template_languages`; null if it is not there.
const Language* find_template_language(std::string_view path);

}  // namespace vulnlore::syntax
