#include "ml/tagger/checkpoint.hpp"

#include "ml/transformer/weight_files.hpp"

namespace vulnlore::tagger {

namespace fs = std::filesystem;

void save_checkpoint(const fs::path& file, const Checkpoint& checkpoint) {
  if (file.empty()) return;
  transformer::TensorMap flat;
  for (const auto& [group, tensors] : checkpoint.groups) {
    for (const auto& [name, tensor] : tensors) flat[fs::path(group) / name] = tensor;
  }
  for (const auto& [name, values] : checkpoint.numbers) {
    flat[name] =
        transformer::make_tensor(transformer::ElementType::f32, {std::ssize(values)}, values);
  }
  fs::create_directories(file.parent_path());
  transformer::write_safetensors(file, flat);
}

Checkpoint load_checkpoint(const fs::path& file) {
  Checkpoint checkpoint;
  if (!fs::exists(file)) return checkpoint;
  for (const auto& [name, tensor] : transformer::read_safetensors(file)) {
    if (const fs::path path = name; path.has_parent_path()) {
      checkpoint.groups[path.parent_path()][path.filename()] = tensor;
    } else {
      checkpoint.numbers[name].assign(tensor.get_values<float>().begin(),
                                      tensor.get_values<float>().end());
    }
  }
  return checkpoint;
}

}  // namespace vulnlore::tagger
