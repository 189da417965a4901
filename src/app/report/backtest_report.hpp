#pragma once

#include "app/commands/backtest.hpp"
#include "app/report/destination.hpp"

namespace vulnlore::report {

/// Table and HTML output show caveats before the estimates; other formats log the caveats.
void write_backtest(Destination& destination, const commands::BacktestSummary& summary);

}  // namespace vulnlore::report
