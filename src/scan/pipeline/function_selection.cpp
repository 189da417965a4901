#include "scan/pipeline/function_selection.hpp"

#include <algorithm>
#include <functional>
#include <set>

namespace vulnlore::pipeline {
namespace {

constexpr std::size_t default_top = 20;
// An interactive report embeds the source of the leading functions by score and by score per line.
constexpr std::size_t interactive_top = 500;
constexpr std::size_t interactive_budget = 10'000;

}  // namespace

std::vector<std::uint32_t> select_functions(const Review& review, const RowSelection& rows) {
  const auto is_selected = [&](std::uint32_t function) {
    return rows.include_marked ? review.is_in_scope(function) : review.needs_review(function);
  };
  const auto select_top = [&](std::size_t default_count) {
    auto order = review.order;
    std::erase_if(order, std::not_fn(is_selected));
    if (rows.all || (review.branch && !rows.top)) return order;
    order.resize(std::min(order.size(), rows.top.value_or(default_count)));
    return order;
  };
  const auto select_within_budget = [&](std::size_t line_budget) {
    return ranker::select_within_budget(review.ranking, line_budget, is_selected);
  };
  if (!rows.is_interactive) {
    return rows.budget ? select_within_budget(*rows.budget) : select_top(default_top);
  }

  const auto top_functions = select_top(interactive_top);
  std::set<std::uint32_t> selected(top_functions.begin(), top_functions.end());
  if (!rows.top) {
    for (const auto function : select_within_budget(rows.budget.value_or(interactive_budget)))
      selected.insert(function);
  }
  return {selected.begin(), selected.end()};
}

}  // namespace vulnlore::pipeline
