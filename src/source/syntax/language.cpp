#include "source/syntax/language.hpp"

#include <algorithm>
#include <unordered_map>

#include "base/file_name.hpp"
#include "base/text.hpp"
#include "source/syntax/languages/languages.hpp"

namespace vulnlore::syntax {
namespace {

class ExtensionTable {
 public:
  explicit ExtensionTable(std::span<const Language> languages) {
    for (const auto& language : languages) {
      for (const auto extension : split_text(language.extensions, ' ')) {
        if (!extension.empty()) languages_[extension] = &language;
      }
    }
  }

  /// Looks up the double extension of `path`, such as "blade.php", then its last extension.
  [[nodiscard]] const Language* find_language(std::string_view path) const {
    const auto name = get_file_name(path);
    const auto dot = name.rfind('.');
    if (dot == std::string_view::npos) return nullptr;
    const auto extension = name.substr(dot + 1);
    auto found = languages_.find(name.substr(name.substr(0, dot).rfind('.') + 1));
    if (found == languages_.end()) found = languages_.find(extension);
    if (found == languages_.end()) found = languages_.find(to_lower(extension));
    return found == languages_.end() ? nullptr : found->second;
  }

 private:
  std::unordered_map<std::string_view, const Language*> languages_;
};

}  // namespace

std::span<const Language> get_languages() {
  // The order of the languages determines the kind ids in `Ngram` values.
  static const auto languages = [] {
    std::vector<Language> table;
    for (const auto make_languages :
         {make_c_languages, make_java_languages, make_python_languages, make_javascript_languages,
          make_go_languages, make_php_languages, make_csharp_languages, make_rust_languages,
          make_ruby_languages}) {
      table.append_range(make_languages());
    }
    return table;
  }();
  return languages;
}

std::span<const Language> get_template_languages() {
  static const auto languages = make_template_languages();
  return languages;
}

const Language* find_language_by_id(std::string_view id) {
  for (const auto languages : {get_languages(), get_template_languages()}) {
    const auto found = std::ranges::find(languages, id, &Language::id);
    if (found != languages.end()) return &*found;
  }
  return nullptr;
}

const Language* find_language_by_path(std::string_view path) {
  static const ExtensionTable table(get_languages());
  return table.find_language(path);
}

const Language* find_template_language(std::string_view path) {
  static const ExtensionTable table(get_template_languages());
  return table.find_language(path);
}

}  // namespace vulnlore::syntax
