#pragma once

#include <string>
#include <vector>

#include "app/python/objects.hpp"
#include "app/report/destination.hpp"

namespace vulnlore::python {

/// Collects a command's rows without the GIL.
class RowCollector : public report::RowSink {
 public:
  void set_columns(std::span<const std::string> columns) override;
  void add_row(std::vector<table::Cell> row) override;

  /// Moves the rows out as dicts with the values of `--format jsonl`. Requires the GIL.
  nb::list take_rows();

 private:
  std::vector<std::string> columns_;
  std::vector<std::vector<table::Cell>> rows_;
};

}  // namespace vulnlore::python
