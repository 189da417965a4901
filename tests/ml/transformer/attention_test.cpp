#include "ml/transformer/attention.hpp"

#include <numeric>

#include "ml/stats/random.hpp"
#include "support/helpers.hpp"

namespace vulnlore::testing {
namespace {

TEST(AttentionTest, GradientMatchesFiniteDifferences) {
  for (const std::size_t token_count : {1, 5, 35}) {
    const transformer::AttentionHead head{
        .token_count = token_count, .hidden_size = 12, .head_size = 6, .head_index = 1};
    stats::Random random(token_count);
    std::vector<float> projected(token_count * 3 * head.hidden_size);
    std::vector<float> incoming(token_count * head.hidden_size);
    for (auto* values : {&projected, &incoming})
      std::ranges::generate(*values, [&] { return random.draw_normal(); });
    const auto compute_perturbed_loss = [&](std::size_t index, float change) {
      auto changed = projected;
      changed[index] += change;
      std::vector<float> context(incoming.size());
      transformer::compute_attention(changed.data(), head, context.data());
      return std::inner_product(context.begin(), context.end(), incoming.begin(), 0.0);
    };

    std::vector<float> gradient(projected.size());
    transformer::compute_attention_gradient(projected.data(), incoming.data(), head,
                                            gradient.data());
    for (std::size_t index = 0; index < projected.size(); ++index) {
      ASSERT_NEAR(
          gradient[index],
          (compute_perturbed_loss(index, 0.02F) - compute_perturbed_loss(index, -0.02F)) / 0.04,
          2e-3)
          << index;
    }
  }
}

}  // namespace
}  // namespace vulnlore::testing
