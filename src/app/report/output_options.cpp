#include "app/report/output_options.hpp"

#include <array>
#include <utility>

namespace vulnlore::report {

std::string get_format_name(Format format) {
  constexpr std::array names = {"table",    "json",  "jsonl", "csv",  "parquet", "html",
                                "markdown", "sarif", "osv",   "cve5", "conll"};
  return names.at(std::to_underlying(format));
}

}  // namespace vulnlore::report
