#pragma once

// Command registration functions, defined in one source file per command group.

#include "app/registry/command.hpp"
#include "app/report/destination.hpp"

namespace vulnlore::registry {

using commands::Status;
using report::Destination;
using report::Format;

/// Adds `scan` and `mark`.
void add_scan_commands(Command& root);
/// Adds `entry-points` and `flows`.
void add_flow_commands(Command& root);
void add_backtest_command(Command& root);
void add_functions_command(Command& root);
/// Adds `mine` and `corpus`.
void add_corpus_commands(Command& root);
void add_train_command(Command& root);
void add_evaluate_command(Command& root);
/// Adds `read` and `check`.
void add_advisory_commands(Command& root);
/// Adds `locate` and `train-locator`.
void add_locate_commands(Command& root);
void add_tagger_commands(Command& root);
void add_study_command(Command& root);

}  // namespace vulnlore::registry
