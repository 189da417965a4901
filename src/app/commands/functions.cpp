#include "app/commands/functions.hpp"

#include <utility>

#include "app/commands/diagnostic_recorder.hpp"

namespace vulnlore::commands {

Result<codebase::Coverage> list_functions(
    const FunctionsOptions& options,
    const std::function<void(const ListedFunction&)>& on_function) {
  DiagnosticRecorder recorder;
  auto source_options = options.source;
  if (options.all_kinds) source_options.selection.units = syntax::Units::all;
  const auto codebase = source_options.open_codebase();
  auto coverage = codebase::for_each_source(codebase, [&](const auto& file, const auto& source) {
    for (const auto& function : source.functions) {
      RepresentationValues values;
      if (options.representations.metrics)
        values.metrics = metrics::compute_metrics(source, function);
      if (options.representations.ngrams) values.ngrams = metrics::count_ngrams(source, function);
      on_function({file.path, *source.language, function, std::move(values)});
    }
  });
  return recorder.make_result(std::move(coverage));
}

}  // namespace vulnlore::commands
