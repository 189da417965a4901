#pragma once

// The factories of the `get_languages` entries, and the rewrite functions that span files.

#include <string>
#include <vector>

#include "source/syntax/language.hpp"

namespace vulnlore::syntax {

std::vector<Language> make_c_languages();
std::vector<Language> make_java_languages();
std::vector<Language> make_python_languages();
/// Includes TypeScript, Flow, Vue and Svelte.
std::vector<Language> make_javascript_languages();
std::vector<Language> make_go_languages();
std::vector<Language> make_php_languages();
std::vector<Language> make_csharp_languages();
std::vector<Language> make_rust_languages();
std::vector<Language> make_ruby_languages();
std::vector<Language> make_template_languages();

const TemplateSyntax& get_vue_syntax();
const TemplateSyntax& get_svelte_syntax();

/// Masks the Flow syntax that the TSX grammar does not accept.
void rewrite_flow(TSNode root, std::string& text);

/// Masks the code under `#if false` and, if `root` has errors, all but one branch of each
/// conditional whose branches are not complete statements or members.
void select_csharp_branches(TSNode root, std::string& text);

}  // namespace vulnlore::syntax
