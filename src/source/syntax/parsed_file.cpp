#include "source/syntax/parsed_file.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.hpp"

namespace vulnlore::syntax {

std::string_view get_kind_name(UnitKind kind) {
  constexpr std::array names = {"function", "top_level", "template"};
  return names.at(std::to_underlying(kind));
}

std::string_view describe_parse_status(ParseStatus status) {
  switch (status) {
    case ParseStatus::ok:
      break;
    case ParseStatus::macros:
      return "macros or extensions inside a function; spans are not affected";
    case ParseStatus::syntax_errors:
      return "syntax errors; a function may be missing";
    case ParseStatus::unbalanced_braces:
      return "unbalanced braces; spans follow the indentation";
  }
  return "";
}

std::span<const Function> ParsedFile::get_nested_functions(const Function& function) const {
  const auto first = functions.begin() + (&function - functions.data()) + 1;
  return {first, std::find_if(first, functions.end(), [&](const Function& candidate) {
            return !function.bytes.contains(candidate.bytes);
          })};
}

std::uint32_t ParsedFile::get_line_number(std::uint32_t offset) const {
  return std::ranges::upper_bound(line_offsets, offset) - line_offsets.begin();
}

std::string_view ParsedFile::get_indented_text(const Function& function) const {
  const auto line_start = line_offsets[function.start_line - 1];
  const bool is_first_on_line =
      trim_whitespace(get_text({line_start, function.bytes.begin})).empty();
  return get_text({is_first_on_line ? line_start : function.bytes.begin, function.bytes.end});
}

std::string qualify_name(std::string_view outer, std::string_view name) {
  std::string qualified_name(outer);
  if (!outer.empty() && !name.empty()) qualified_name += '.';
  return qualified_name.append(name);
}

}  // namespace vulnlore::syntax
