#include "ml/transformer/finetune/torch_parameters.hpp"

#include <ATen/Context.h>
#include <ATen/ops/_fused_adamw.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/dot.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/zeros.h>
#include <ATen/ops/zeros_like.h>
#include <c10/core/GradMode.h>

#include <cmath>

#include "base/error.hpp"

namespace vulnlore::transformer {
namespace {

at::Tensor wrap_as_torch_tensor(const Tensor& tensor) {
  return at::from_blob(const_cast<std::byte*>(tensor.bytes.data()), tensor.shape, at::kFloat);
}

Tensor convert_from_torch(const at::Tensor& tensor) {
  const auto owner = std::make_shared<const at::Tensor>(tensor.detach().cpu().contiguous());
  const std::span bytes(static_cast<const std::byte*>(owner->const_data_ptr()), owner->nbytes());
  return {ElementType::f32, owner->sizes().vec(), bytes, owner};
}

at::Device resolve_device(const std::string& name) {
  try {
    const at::Device device(name);
    at::zeros({1}, device);
    return device;
  } catch (const std::exception&) {
    throw Error("device '" + name + "' is not available in this build of libtorch");
  }
}

}  // namespace

TorchParameters::TorchParameters(const TransformerConfig& config, const TensorMap& source,
                                 TrainerSettings settings)
    : source_(source),
      settings_(std::move(settings)),
      layer_count_(config.layer_count),
      device_(resolve_device(settings_.device)),
      product_type_(device_.is_cpu() && __builtin_cpu_supports("avx512bf16") ? at::kBFloat16
                                                                             : at::kFloat),
      step_count_(at::zeros({}, device_)) {}

at::Tensor TorchParameters::add_parameter(const ParameterSpec& spec, const std::string& suffix,
                                          at::ScalarType type) {
  std::vector<std::string> names;
  std::vector<at::Tensor> pieces;
  pieces.reserve(spec.names.size());
  for (const auto& name : spec.names) {
    pieces.push_back(wrap_as_torch_tensor(source_.at(names.emplace_back(name + suffix))));
  }
  const auto master = at::cat(pieces).to(device_);
  auto working = master.to(type);
  if (spec.depth < settings_.first_trained_depth) return working;
  const auto layers_above = std::max<std::int64_t>(layer_count_ - spec.depth, 0);
  trainable_.push_back({names, working, master, at::zeros_like(master), at::zeros_like(master),
                        std::pow(settings_.layer_decay, layers_above)});
  return working.requires_grad_();
}

TorchParameters::Table TorchParameters::make_table(const ParameterSpec& spec) {
  return add_parameter(spec, ".weight", at::kFloat);
}

TorchParameters::Linear TorchParameters::make_linear(const ParameterSpec& spec) {
  const auto type = spec.depth > layer_count_ ? at::kFloat : product_type_;
  return {add_parameter(spec, ".weight", type), add_parameter(spec, ".bias", type)};
}

TorchParameters::Norm TorchParameters::make_norm(const ParameterSpec& spec) {
  return {add_parameter(spec, ".weight", at::kFloat), add_parameter(spec, ".bias", at::kFloat)};
}

void TorchParameters::apply_gradients(double learning_rate) {
  const c10::NoGradGuard no_gradients;
  auto squares = at::zeros({}, device_);
  for (const auto& parameter : trainable_) {
    const auto gradient = parameter.working.grad().reshape({-1}).to(at::kFloat);
    squares += at::dot(gradient, gradient);
  }
  if (!std::isfinite(squares.item<float>())) {
    throw Error("training diverged: try a lower learning rate");
  }
  const auto divisor = squares.sqrt().clamp_min(1);
  step_count_ += 1;
  // Updates one parameter at a time, so that `master` is still cached when copied to `working`.
  for (auto& parameter : trainable_) {
    const auto gradient = parameter.working.grad().to(at::kFloat).contiguous();
    const auto decay = parameter.master.dim() == 2 ? settings_.weight_decay : 0;
    at::_fused_adamw_({parameter.master}, {gradient}, {parameter.mean}, {parameter.variance}, {},
                      {step_count_}, learning_rate * parameter.learning_rate_factor, 0.9, 0.999,
                      decay, 1e-8, false, false, divisor);
    parameter.working.copy_(parameter.master);
    parameter.working.mutable_grad().reset();
  }
}

TensorMap TorchParameters::get_weights() const {
  TensorMap tensors;
  for (const auto& parameter : trainable_) {
    const auto pieces = parameter.master.detach().chunk(std::ssize(parameter.names));
    for (std::size_t i = 0; i < pieces.size(); ++i)
      tensors[parameter.names[i]] = convert_from_torch(pieces[i].clone());
  }
  return tensors;
}

std::map<std::string, at::Tensor> TorchParameters::get_named_state() const {
  std::map<std::string, at::Tensor> named{{"steps", step_count_}};
  for (const auto& parameter : trainable_) {
    named[parameter.names.front()] = parameter.master;
    named[parameter.names.front() + ".mean"] = parameter.mean;
    named[parameter.names.front() + ".variance"] = parameter.variance;
  }
  return named;
}

TensorMap TorchParameters::get_state() const {
  TensorMap tensors;
  for (const auto& [name, tensor] : get_named_state()) tensors[name] = convert_from_torch(tensor);
  return tensors;
}

void TorchParameters::restore_state(const TensorMap& state) {
  const c10::NoGradGuard no_gradients;
  for (const auto& [name, tensor] : get_named_state()) {
    const auto saved = state.find(name);
    if (saved == state.end() || saved->second.type != ElementType::f32 ||
        saved->second.shape != tensor.sizes().vec()) {
      throw Error("the saved training state does not match the model: tensor " + name);
    }
    tensor.copy_(wrap_as_torch_tensor(saved->second));
  }
  for (auto& parameter : trainable_) parameter.working.copy_(parameter.master);
}

}  // namespace vulnlore::transformer
