#include "app/commands/diagnostic_recorder.hpp"

#include <gtest/gtest.h>

#include "base/logging.hpp"
#include "base/parallel.hpp"

namespace vulnlore::commands {
namespace {

TEST(DiagnosticRecorderTest, RecordsSeverityAndMessageButNoProgress) {
  DiagnosticRecorder recorder;
  log_info("first");
  Progress("counting").advance();
  log_warning("second");
  const auto diagnostics = recorder.make_result(0).diagnostics;
  ASSERT_EQ(diagnostics.size(), 2);
  EXPECT_EQ(diagnostics[0].format_line(), "first");
  EXPECT_EQ(diagnostics[1].format_line(), "warning: second");
}

TEST(DiagnosticRecorderTest, RecordsFromParallelLoops) {
  DiagnosticRecorder recorder;
  run_in_parallel(100, [](std::size_t) { log_warning("from a worker"); });
  EXPECT_EQ(recorder.make_result(0).diagnostics.size(), 100);
}

TEST(DiagnosticRecorderTest, ForwardsEveryDiagnosticBeyondItsLimit) {
  std::size_t forwarded_count = 0;
  ExecutionContext context{.on_diagnostic = [&](const Diagnostic&) { ++forwarded_count; }};
  const ExecutionContextScope scope(&context);
  DiagnosticRecorder recorder;
  for (std::size_t index = 0; index <= max_recorded_diagnostics; ++index) log_warning("again");
  EXPECT_EQ(forwarded_count, max_recorded_diagnostics + 1);
  EXPECT_EQ(recorder.make_result(0).diagnostics.size(), max_recorded_diagnostics);
}

TEST(DiagnosticRecorderTest, KeepsTheCallersCancellation) {
  ExecutionContext context;
  const ExecutionContextScope scope(&context);
  const DiagnosticRecorder recorder;
  context.is_cancel_requested = true;
  EXPECT_THROW(throw_if_cancelled(), Cancelled);
}

}  // namespace
}  // namespace vulnlore::commands
