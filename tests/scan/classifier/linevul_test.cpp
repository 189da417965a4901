#include "scan/classifier/linevul.hpp"

#include "support/helpers.hpp"
#include "support/tagging.hpp"

namespace vulnlore::testing {
namespace {

// The expected values are sums over the first layer's attentions in Python's `transformers`.
TEST(LineVulTest, ScoresLinesBySummedTokenAttention) {
  auto model = transformer::load_model_directory(get_tiny_encoder_path("roberta"));
  model.config.labels = {"negative", "positive"};
  model.config.classifies_sequences = true;
  for (const auto& [name, shape] : transformer::compute_expected_shapes(model.config)) {
    const std::vector<float> zeros(transformer::count_elements(shape));
    model.tensors.try_emplace(
        name, transformer::make_tensor(transformer::ElementType::f32, shape, zeros));
  }
  const classifier::LineVul linevul(model, transformer::Precision::fp32);
  EXPECT_THAT(
      linevul.compute_line_scores("int f() {\n\n  return a;\n}"),
      ::testing::Pointwise(::testing::FloatNear(0.002F), {10.979F, 0.000F, 15.688F, 2.193F}));
}

}  // namespace
}  // namespace vulnlore::testing
