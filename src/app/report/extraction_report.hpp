#pragma once

#include "advisory/extract/extraction.hpp"
#include "app/report/destination.hpp"

namespace vulnlore::report {

/// Streams extractions in any format of `read`. JSON, JSON Lines and CSV include the description,
/// so that corrected rows are valid training input.
class ExtractionWriter {
 public:
  explicit ExtractionWriter(Destination& destination);

  void write_extraction(const record::Advisory& advisory, const extract::Extraction& extraction);

 private:
  Destination& destination_;
};

}  // namespace vulnlore::report
