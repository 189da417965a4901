#include "analysis/history/source_history.hpp"

#include <string>

#include "source/syntax/language.hpp"
#include "source/syntax/language_detection.hpp"

namespace vulnlore::history {

git::HistoryWalker open_source_history(const git::Repository& repository, storage::Cache& cache) {
  std::string extensions;
  for (const auto languages : {syntax::get_languages(), syntax::get_template_languages()}) {
    for (const auto& language : languages) extensions.append(language.extensions) += ' ';
  }
  return {repository, cache, syntax::may_be_source, extensions};
}

}  // namespace vulnlore::history
