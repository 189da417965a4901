#pragma once

// Function metrics, named as in SciTools Understand. docs/representations.md defines them.

#include <array>
#include <cstddef>
#include <string_view>

#include "source/syntax/parsed_file.hpp"

namespace vulnlore::metrics {

enum class Metric : std::size_t {
  lines,
  blank_lines,
  code_lines,
  comment_lines,
  declarative_lines,
  executable_lines,
  statements,
  declarations,
  executable_statements,
  semicolons,
  comment_ratio,
  cyclomatic,
  modified_cyclomatic,
  strict_cyclomatic,
  essential,
  sum_cyclomatic,
  sum_modified_cyclomatic,
  sum_strict_cyclomatic,
  sum_essential,
  nesting,
  paths,
  log_paths,
  knots,
  min_essential_knots,
  max_essential_knots,
  inputs,
  outputs,
};

/// Indexed by `Metric`.
constexpr auto metric_names = std::to_array<std::string_view>({"CountLine",
                                                               "CountLineBlank",
                                                               "CountLineCode",
                                                               "CountLineComment",
                                                               "CountLineCodeDecl",
                                                               "CountLineCodeExe",
                                                               "CountStmt",
                                                               "CountStmtDecl",
                                                               "CountStmtExe",
                                                               "CountSemicolon",
                                                               "RatioCommentToCode",
                                                               "Cyclomatic",
                                                               "CyclomaticModified",
                                                               "CyclomaticStrict",
                                                               "Essential",
                                                               "SumCyclomatic",
                                                               "SumCyclomaticModified",
                                                               "SumCyclomaticStrict",
                                                               "SumEssential",
                                                               "MaxNesting",
                                                               "CountPath",
                                                               "CountPathLog",
                                                               "Knots",
                                                               "MinEssentialKnots",
                                                               "MaxEssentialKnots",
                                                               "CountInput",
                                                               "CountOutput"});

struct Metrics {
  std::array<double, metric_names.size()> values{};

  double& operator[](Metric metric) { return values[static_cast<std::size_t>(metric)]; }
};

/// `function` must be one of `source.functions`.
Metrics compute_metrics(const syntax::ParsedFile& source, const syntax::Function& function);

}  // namespace vulnlore::metrics
