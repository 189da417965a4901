#pragma once

#include "app/commands/locate.hpp"
#include "app/report/destination.hpp"

namespace vulnlore::report {

/// Streams each advisory's candidate commits as text, as JSON, or as a CSV fix list.
class LocateWriter {
 public:
  explicit LocateWriter(Destination& destination);

  void write_advisory(const commands::LocatedAdvisory& located);
  /// Commits the destination and logs `summary`.
  void finish(const commands::LocateSummary& summary);

 private:
  Destination& destination_;
};

void log_locator_training(const commands::LocatorTrainingSummary& summary);

}  // namespace vulnlore::report
