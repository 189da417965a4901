#include "analysis/dataflow/view_index.hpp"

#include <algorithm>

#include "base/file_name.hpp"
#include "base/text.hpp"
#include "base/words.hpp"

namespace vulnlore::dataflow {
namespace {

constexpr std::size_t max_view_count = 8;

/// Returns `path` in lower case, without underscores and without the extensions of its last
/// component.
std::string normalize_view_path(std::string_view path) {
  return replace_all(to_lower(path.substr(0, path.find('.', path.rfind('/') + 1))), "_", "");
}

}  // namespace

ViewIndex::ViewIndex(const Program& program) : program_(program) {
  for (std::uint32_t index = 0; const auto& file : program.get_files()) {
    if (file.is_template || (file.family == "php" && file.ir.classes.empty())) {
      const auto path = normalize_view_path(file.path);
      files_by_stem_[std::string(get_file_name(path))].push_back(index);
    }
    ++index;
  }
}

void ViewIndex::add_matches(std::string name, bool is_template_only,
                            std::vector<std::uint32_t>& views) const {
  static const WordSet extensions(
      "html htm php twig ejs hbs handlebars erb jsp j2 jinja jinja2 njk tmpl gohtml tpl cshtml");
  // Blade separates directories by dots.
  if (!extensions.contains(name.substr(name.rfind('.') + 1))) std::ranges::replace(name, '.', '/');
  name =
      '/' + normalize_view_path(name.substr(std::min(name.find_first_not_of("/@"), name.size())));
  const auto entry = files_by_stem_.find(std::string(get_file_name(name)));
  if (entry == files_by_stem_.end()) return;
  for (const auto index : entry->second) {
    const auto& file = program_.get_files()[index];
    const auto path = '/' + normalize_view_path(file.path);
    const bool is_view = file.is_template ||
                         (!is_template_only && (path.contains("view") || path.contains("templ")));
    if (is_view && path.ends_with(name) && views.size() < max_view_count &&
        !std::ranges::contains(views, index)) {
      views.push_back(index);
    }
  }
}

const std::vector<std::uint32_t>& ViewIndex::find_views(ProcedureRef reference) {
  const auto [entry, is_new] = views_.try_emplace(reference);
  auto& views = entry->second;
  if (!is_new || files_by_stem_.empty()) return views;
  const auto& ir = program_.get_ir(reference.file);
  const auto& procedure = ir.procedures[reference.index];
  const bool is_php = program_.get_files()[reference.file].family == "php";
  for (auto id = procedure.first_value; id < procedure.end_value; ++id) {
    if (ir.values[id].is_string && ir.values[id].procedure == reference.index) {
      add_matches(std::string(ir.get_name(id)), !is_php, views);
    }
  }
  if (procedure.class_index != ir::no_index) {
    constexpr std::string_view suffix = "Controller";
    const auto class_name = ir.get_string(ir.classes[procedure.class_index].name);
    if (class_name.ends_with(suffix)) {
      add_matches(std::string(class_name.substr(0, class_name.size() - suffix.size())) + '/' +
                      std::string(ir.get_string(procedure.name)),
                  !is_php, views);
    }
  }
  return views;
}

}  // namespace vulnlore::dataflow
