#pragma once

// Finds the templates, and the PHP scripts used as views, that a procedure renders.

#include <cstdint>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "analysis/dataflow/value_index.hpp"

namespace vulnlore::dataflow {

class ViewIndex {
 public:
  explicit ViewIndex(const Program& program);

  /// Returns the files that a string literal in `procedure` names, or else those that the naming
  /// convention of Rails and ASP.NET gives it.
  const std::vector<std::uint32_t>& find_views(ProcedureRef procedure);

 private:
  void add_matches(std::string name, bool is_template_only,
                   std::vector<std::uint32_t>& views) const;

  const Program& program_;
  /// By file name in lower case, without extensions.
  std::unordered_map<std::string, std::vector<std::uint32_t>> files_by_stem_;
  std::map<ProcedureRef, std::vector<std::uint32_t>> views_;
};

}  // namespace vulnlore::dataflow
