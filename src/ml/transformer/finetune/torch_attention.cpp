#include "ml/transformer/finetune/torch_attention.hpp"

#include <ATen/ops/cat.h>
#include <ATen/ops/scaled_dot_product_attention.h>
#include <torch/csrc/autograd/custom_function.h>

#include "ml/transformer/finetune/parallel_heads.hpp"

namespace vulnlore::transformer {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

/// On a CPU, libtorch's attention takes 20% of a training step; `compute_attention` takes 5%.
struct NativeAttention : torch::autograd::Function<NativeAttention> {
  static at::Tensor forward(AutogradContext* autograd_context, const at::Tensor& projected,
                            const std::vector<std::int64_t>& lengths, std::int64_t head_count) {
    autograd_context->save_for_backward({projected});
    autograd_context->saved_data["lengths"] = lengths;
    autograd_context->saved_data["heads"] = head_count;
    const auto width = projected.size(1) / 3;
    auto context = projected.new_empty({projected.size(0), width});
    for_each_head(lengths, width, head_count, [&](std::size_t row, AttentionHead head) {
      compute_attention(projected.const_data_ptr<float>() + row * 3 * width, head,
                        context.data_ptr<float>() + row * width);
    });
    return context;
  }

  static variable_list backward(AutogradContext* autograd_context, const variable_list& gradients) {
    const auto projected = autograd_context->get_saved_variables().front();
    const auto incoming = gradients.front().contiguous();
    const auto width = incoming.size(1);
    const auto outgoing = projected.new_empty(projected.sizes());
    for_each_head(autograd_context->saved_data["lengths"].toIntVector(), width,
                  autograd_context->saved_data["heads"].toInt(),
                  [&](std::size_t row, AttentionHead head) {
                    compute_attention_gradient(projected.const_data_ptr<float>() + row * 3 * width,
                                               incoming.const_data_ptr<float>() + row * width, head,
                                               outgoing.data_ptr<float>() + row * 3 * width);
                  });
    return {outgoing, {}, {}};
  }
};

}  // namespace

at::Tensor compute_torch_attention(const at::Tensor& projected,
                                   const std::vector<std::int64_t>& lengths,
                                   std::int64_t head_count) {
  if (projected.is_cpu())
    return NativeAttention::apply(projected.contiguous(), lengths, head_count);
  std::vector<at::Tensor> contexts;
  for (const auto& sequence : projected.split_with_sizes(lengths)) {
    const auto length = sequence.size(0);
    const auto parts = sequence.view({1, length, 3, head_count, -1}).unbind(2);
    const auto context = at::scaled_dot_product_attention(
        parts[0].transpose(1, 2), parts[1].transpose(1, 2), parts[2].transpose(1, 2));
    contexts.push_back(context.transpose(1, 2).reshape({length, -1}));
  }
  return at::cat(contexts);
}

}  // namespace vulnlore::transformer
