#include "ml/transformer/matmul.hpp"

#include "support/helpers.hpp"

namespace vulnlore::testing {
namespace {

using namespace transformer;

TEST(MatmulTest, ComputesMaximumInt8ProductsExactly) {
  constexpr std::int64_t width = 64;
  constexpr std::size_t rows = 9 * row_alignment;
  const auto limit = static_cast<std::int8_t>(get_max_exact_weight());
  const PackedWeights weights(
      make_tensor(ElementType::i8, {width, width}, std::vector(width * width, limit)));
  const std::vector<std::uint8_t> input(rows * width, 255);
  std::vector<float> output(rows * width);
  weights.multiply(input.data(), rows, output.data());
  EXPECT_THAT(output, ::testing::Each(255.0F * limit * width));
}

}  // namespace
}  // namespace vulnlore::testing
