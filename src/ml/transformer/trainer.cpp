#include "ml/transformer/trainer.hpp"

#include "base/module.hpp"
#include "base/parallel.hpp"

namespace vulnlore::transformer {

std::unique_ptr<Trainer> make_trainer(const TransformerModel& model,
                                      const TrainerSettings& settings) {
  static auto* const new_trainer = reinterpret_cast<TrainerFactory*>(load_module_function(
      "finetune", "vulnlore_new_trainer",
      "training needs the fine-tuning module: install the conda package vulnlore-training, or "
      "use `scripts/run` in a checkout"));
  TensorMap weights;
  for (const auto& [name, shape] : compute_expected_shapes(model.config))
    weights[name] = model.get_f32_tensor(name);
  return std::unique_ptr<Trainer>(new_trainer(model.config, weights, settings, get_thread_count()));
}

}  // namespace vulnlore::transformer
