#pragma once

#include <span>
#include <string_view>

#include "app/commands/tagger.hpp"
#include "app/report/destination.hpp"

namespace vulnlore::report {

/// Writes one row per record as JSON (the `tagger train` input format), or per mention in tables.
class TagWriter {
 public:
  explicit TagWriter(Destination& destination);

  void write_record(const commands::TaggedRecord& tagged);

 private:
  Destination& destination_;
  bool is_terminal_;
  std::string_view separator_;
};

void write_tuning_trials(Destination& destination, const commands::TaggerTrainingSummary& summary);
void write_tag_scores(Destination& destination, std::span<const commands::TagScores> results);

}  // namespace vulnlore::report
