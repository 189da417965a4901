#pragma once

#include <cstddef>
#include <string>

#include "advisory/record/streams.hpp"

namespace vulnlore::record {

struct JsonRecord {
  std::string text;
  std::size_t line = 0;
};

/// Splits `stream` into records without parsing them, so that memory use is bounded by one record
/// and a malformed record affects no other. A record is a top-level object (JSON Lines), an element
/// of a top-level array, or an element of the list in an NVD feed or an OSV response.
/// Oversized records and non-comment text between records yield an Error.
ResultStream<JsonRecord> split_json_records(TextStream stream);

}  // namespace vulnlore::record
