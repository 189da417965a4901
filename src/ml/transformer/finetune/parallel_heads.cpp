#include "ml/transformer/finetune/parallel_heads.hpp"

#include <numeric>
#include <vector>

namespace vulnlore::transformer {

void for_each_head(std::span<const std::int64_t> lengths, std::size_t width, std::size_t head_count,
                   const std::function<void(std::size_t row, AttentionHead head)>& process_head) {
  std::vector<std::size_t> rows(lengths.size());
  std::exclusive_scan(lengths.begin(), lengths.end(), rows.begin(), std::size_t{0});
#pragma omp parallel for schedule(dynamic)
  for (std::size_t task = 0; task < rows.size() * head_count; ++task) {
    const std::size_t token_count = lengths[task / head_count];
    process_head(rows[task / head_count],
                 {token_count, width, width / head_count, task % head_count});
  }
}

}  // namespace vulnlore::transformer
