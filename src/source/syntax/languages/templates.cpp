#include "source/syntax/languages/languages.hpp"
#include "source/syntax/template_lexer.hpp"

namespace vulnlore::syntax {

const TemplateSyntax& get_vue_syntax() {
  using enum TemplateSyntax::Role;
  static const TemplateSyntax syntax{.delimiters = {{"<!--", "-->", comment},
                                                    {"{{", "}}", escaped_output},
                                                    {"v-html=\"", "\"", raw_output},
                                                    {"v-html='", "'", raw_output},
                                                    {"v-text=\"", "\"", escaped_output}}};
  return syntax;
}

const TemplateSyntax& get_svelte_syntax() {
  using enum TemplateSyntax::Role;
  static const TemplateSyntax syntax{.delimiters = {{"<!--", "-->", comment},
                                                    {"{@html", "}", raw_output},
                                                    {"{@", "}", statement},
                                                    {"{#", "}", statement},
                                                    {"{:", "}", statement},
                                                    {"{/", "}", statement},
                                                    {"{", "}", escaped_output}}};
  return syntax;
}

std::vector<Language> make_template_languages() {
  using enum TemplateSyntax::Role;
  static const TemplateSyntax jinja{
      .delimiters = {{"{#", "#}", comment}, {"{%", "%}", statement}, {"{{", "}}", escaped_output}},
      .raw_markers = "safe safeseq raw Markup",
      .escape_markers = "e escape forceescape force_escape"};
  static const TemplateSyntax blade{.delimiters = {{"{{--", "--}}", comment},
                                                   {"@{{", "", literal},
                                                   {"{!!", "!!}", raw_output},
                                                   {"{{", "}}", escaped_output},
                                                   {"<?=", "?>", raw_output},
                                                   {"<?php echo", "?>", raw_output},
                                                   {"<?php", "?>", statement},
                                                   {"@", "", statement}},
                                    .raw_markers = "HtmlString",
                                    .escape_markers = "e htmlspecialchars htmlentities csrf_field"};
  static const TemplateSyntax erb{.delimiters = {{"<%%", "", literal},
                                                 {"<%#", "%>", comment},
                                                 {"<%==", "%>", raw_output},
                                                 {"<%=", "%>", escaped_output},
                                                 {"<%", "%>", statement}},
                                  .raw_markers = "raw html_safe",
                                  .escape_markers = "h html_escape sanitize"};
  static const TemplateSyntax ejs{.delimiters = {{"<%%", "", literal},
                                                 {"<%#", "%>", comment},
                                                 {"<%-", "%>", raw_output},
                                                 {"<%=", "%>", escaped_output},
                                                 {"<%", "%>", statement}},
                                  .escape_markers = "include escape"};
  static const TemplateSyntax jsp{
      .delimiters = {{"<%--", "--%>", comment},
                     {"<%=", "%>", raw_output},
                     {"<%", "%>", statement},
                     {"\\${", "", literal},
                     {"${", "}", raw_output}},
      .escape_markers = "escapeXml escapeHtml escapeHtml4 htmlEscape forHtml encodeForHTML",
      .escaping_tag = "<c:out"};
  static const TemplateSyntax handlebars{
      .delimiters = {{"{{!--", "--}}", comment},
                     {"{{!", "}}", comment},
                     {"{{{", "}}}", raw_output},
                     {"{{&", "}}", raw_output},
                     {"{{#", "}}", statement},
                     {"{{/", "}}", statement},
                     {"{{^", "}}", statement},
                     {"{{>", "}}", statement},
                     {"{{", "}}", escaped_output}},
      // Go and Jinja files with only `{{ }}` use this syntax too.
      .raw_markers = "safe safeHTML"};
  static const TemplateSyntax razor{.delimiters = {{"@@", "", literal},
                                                   {"@*", "*@", comment},
                                                   {"@{", "", literal},
                                                   {"@(", ")", escaped_output},
                                                   {"@", "", escaped_output}},
                                    .raw_markers = "Raw HtmlString MarkupString"};
  static const TemplateSyntax smarty{.delimiters = {{"{*", "*}", comment}, {"{$", "}", raw_output}},
                                     .escape_markers = "escape htmlspecialchars"};

  const auto make_language = [](std::string_view id, std::string_view display_name,
                                std::string_view family, std::string_view extensions,
                                const TemplateSyntax& markup) {
    return Language{.id = id,
                    .display_name = display_name,
                    .family = family,
                    .extensions = extensions,
                    .markup = &markup};
  };
  return {make_language("jinja", "Jinja", "python", "jinja jinja2 j2 njk", jinja),
          make_language("twig", "Twig", "php", "twig", jinja),
          make_language("blade", "Blade", "php", "blade.php", blade),
          make_language("smarty", "Smarty", "php", "smarty", smarty),
          make_language("erb", "ERB", "ruby", "erb rhtml", erb),
          make_language("jsp", "JSP", "java", "jsp jspf jspx", jsp),
          make_language("handlebars", "Handlebars", "javascript", "hbs handlebars mustache gohtml",
                        handlebars),
          make_language("ejs", "EJS", "javascript", "ejs", ejs),
          make_language("razor", "Razor", "csharp", "cshtml razor", razor)};
}

}  // namespace vulnlore::syntax
