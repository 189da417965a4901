#include "source/diff/function_sample.hpp"

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "source/syntax/fingerprint.hpp"

namespace vulnlore::diff {

constexpr std::array<std::string_view, 3> role_names = {"positive", "hard", "easy"};

std::string_view get_name(SampleRole role) { return role_names.at(static_cast<std::size_t>(role)); }

SampleRole parse_sample_role(std::string_view name) {
  const auto* found = std::ranges::find(role_names, name);
  if (found == role_names.end()) throw Error("unknown role '" + std::string(name) + "'");
  return static_cast<SampleRole>(found - role_names.begin());
}

syntax::UnitKind get_unit_kind(std::string_view name) {
  if (name == syntax::top_level_name) return syntax::UnitKind::top_level;
  return name == syntax::template_name ? syntax::UnitKind::template_block
                                       : syntax::UnitKind::function;
}

FunctionSample make_function_sample(const std::string& path, const syntax::ParsedFile& source,
                                    const syntax::Function& function) {
  return {.path = path,
          .scope = function.scope,
          .name = function.name,
          .language = std::string(source.language->id),
          .start_line = function.start_line,
          .end_line = function.end_line,
          .signature = syntax::compute_signature(source, function),
          .fingerprint = syntax::compute_fingerprint(source, function),
          .text = std::string(source.get_indented_text(function))};
}

}  // namespace vulnlore::diff
