#include "app/report/function_report.hpp"

#include <cstdint>
#include <utility>

#include "app/report/representation_cells.hpp"

namespace vulnlore::report {

void set_function_columns(Destination& destination, const commands::FunctionsOptions& options) {
  std::vector<std::string> columns = {"path",     "name",     "start_line",
                                      "end_line", "language", "scope"};
  append_column_names(options.representations, columns);
  columns.emplace_back("kind");
  destination.set_columns(std::move(columns));
}

void write_function(Destination& destination, const commands::ListedFunction& listed) {
  const auto& function = listed.function;
  std::vector<table::Cell> row = {listed.path,
                                  function.name,
                                  std::uint64_t{function.start_line},
                                  std::uint64_t{function.end_line},
                                  std::string(listed.language.id),
                                  function.scope};
  append_cells(listed.representations, row);
  row.emplace_back(std::string(syntax::get_kind_name(function.kind)));
  destination.write_row(std::move(row));
}

}  // namespace vulnlore::report
