#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdio>

#include "base/atomic_output.hpp"
#include "base/error.hpp"
#include "base/files.hpp"
#include "base/formats/json.hpp"
#include "ml/transformer/hub.hpp"
#include "ml/transformer/model.hpp"
#include "ml/transformer/weight_files.hpp"

namespace vulnlore::transformer {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_auxiliary_file_size = std::size_t{64} << 20;
constexpr auto config_name = "config.json";
constexpr auto full_name = "model.safetensors";
/// A distinct file name, so that `transformers` does not load quantized values as weights.
constexpr auto compact_name = "model.int8.safetensors";
constexpr auto pytorch_name = "pytorch_model.bin";

/// Only auxiliary files are copied from a model to the models that are fine-tuned from it.
bool is_auxiliary_file(const std::string& name) {
  return is_tokenizer_file(name) || (name.starts_with("vulnlore_") && name.ends_with(".json"));
}

fs::path find_weight_file(const fs::path& directory) {
  for (const auto* name : {compact_name, full_name, pytorch_name}) {
    if (fs::exists(directory / name)) return directory / name;
  }
  throw Error(directory, fmt::format("has neither {} nor {}", full_name, pytorch_name));
}

std::string normalize_tensor_name(std::string name, const std::string& family) {
  if (name.starts_with(family + '.')) name.erase(0, family.size() + 1);
  // Early BERT checkpoints use TensorFlow's parameter names.
  if (name.ends_with(".gamma")) return name.substr(0, name.rfind('.')) + ".weight";
  if (name.ends_with(".beta")) return name.substr(0, name.rfind('.')) + ".bias";
  return name;
}

TensorMap validate_tensors(const TensorMap& stored, const TransformerConfig& config) {
  TensorMap found;
  for (const auto& [name, tensor] : stored)
    found[normalize_tensor_name(name, config.family)] = tensor;
  TensorMap tensors;
  const auto add_required_tensor = [&](const std::string& name, const Shape& shape) {
    if (!found.contains(name)) throw Error(fmt::format("tensor {} is missing", name));
    const auto& tensor = tensors[name] = found.at(name);
    if (tensor.shape != shape) {
      throw Error(fmt::format("tensor {} has shape {}, but {} requires {}", name, tensor.shape,
                              config_name, shape));
    }
    if (tensor.type == ElementType::other ||
        (tensor.type == ElementType::i8 && shape.size() != 2)) {
      throw Error(fmt::format("tensor {} has a type or layout that is not supported", name));
    }
    return tensor.type;
  };
  for (const auto& [name, shape] : compute_expected_shapes(config)) {
    if (add_required_tensor(name, shape) == ElementType::i8)
      add_required_tensor(name + "_scale", {shape.front()});
  }
  return tensors;
}

TensorMap make_stored_tensors(const TransformerModel& model, ModelFormat format) {
  TensorMap stored;
  for (const auto& [name, shape] : compute_expected_shapes(model.config)) {
    const bool is_head = name.starts_with("classifier.");
    const auto stored_name = is_head ? name : model.config.family + '.' + name;
    if (format == ModelFormat::compact && shape.size() == 2 && !is_head) {
      const auto [values, scales] = model.get_quantized_tensor(name);
      stored[stored_name] = values;
      stored[stored_name + "_scale"] = scales;
    } else {
      stored[stored_name] = model.get_f32_tensor(name);
    }
  }
  return stored;
}

void write_model_files(const TransformerModel& model, const fs::path& directory,
                       ModelFormat format) {
  write_safetensors(directory / (format == ModelFormat::full ? full_name : compact_name),
                    make_stored_tensors(model, format));
  write_file(directory / config_name, serialize_config(model.config));
  auto files = model.files;
  // Without `add_prefix_space`, `transformers` rejects pre-split words or tokenizes them
  // differently.
  if (model.config.family == "roberta") {
    auto& text = files.try_emplace("tokenizer_config.json", "{}").first->second;
    auto settings = formats::parse_json(text);
    settings["add_prefix_space"] = true;
    text = settings.dump(2);
  }
  for (const auto& [name, text] : files) write_file(directory / name, text);
}

/// Preserves files that the user stored in the model directory when the model is replaced.
void copy_user_files(const fs::path& old_directory, const fs::path& temporary_directory) {
  for (const auto& entry : fs::directory_iterator(old_directory)) {
    const std::string name = entry.path().filename();
    if (name == full_name || name == compact_name || is_auxiliary_file(name)) continue;
    using enum fs::copy_options;
    if (!fs::exists(temporary_directory / name))
      fs::copy(entry, temporary_directory / name, recursive | copy_symlinks);
  }
}

/// Moves `source` to `target`, and deletes the previous `target`.
void replace_directory(const fs::path& source, const fs::path& target) {
  if (!fs::exists(target)) return fs::rename(source, target);
  copy_user_files(target, source);
  auto previous = source;
  // NFS, FUSE and overlay file systems may not support an atomic exchange.
  if (renameat2(AT_FDCWD, source.c_str(), AT_FDCWD, target.c_str(), RENAME_EXCHANGE) != 0) {
    previous = make_temporary_path(target);
    fs::rename(target, previous);
    std::error_code error;
    fs::rename(source, target, error);
    if (error) {
      fs::rename(previous, target);
      throw fs::filesystem_error("rename", source, target, error);
    }
  }
  std::error_code ignored_error;
  fs::remove_all(previous, ignored_error);
}

}  // namespace

TransformerModel load_model_directory(const fs::path& directory) {
  if (!fs::exists(directory / config_name)) {
    throw Error(directory,
                fs::exists(directory) ? "not a model: it has no config.json" : "no such directory");
  }
  TransformerModel model{parse_config(read_file(directory / config_name, max_auxiliary_file_size),
                                      directory / config_name)};
  const auto file = find_weight_file(directory);
  const auto stored = file.filename() == pytorch_name ? read_pytorch(file) : read_safetensors(file);
  model.tensors = with_file_context(file, [&] { return validate_tensors(stored, model.config); });

  for (const auto& entry : fs::directory_iterator(directory)) {
    const std::string name = entry.path().filename();
    if (is_auxiliary_file(name)) model.files[name] = read_file(entry, max_auxiliary_file_size);
  }
  if (model.files.contains("tokenizer.json")) {
    for (const auto* redundant_name : {"vocab.txt", "vocab.json", "merges.txt"})
      model.files.erase(redundant_name);
  }
  model.tokenizer = std::make_shared<const Tokenizer>(model.files, directory);
  if (model.tokenizer->get_max_token_id() >= model.config.vocabulary_size) {
    throw Error(directory, "the tokenizer has more tokens than the model");
  }
  return model;
}

TransformerModel load_model(const std::string& directory_or_name) {
  if (fs::exists(directory_or_name) || !is_hub_name(directory_or_name)) {
    return load_model_directory(directory_or_name);
  }
  return load_model_directory(fetch_model(directory_or_name, read_hub_settings()));
}

void check_replaceable(const fs::path& directory) {
  if (!fs::exists(directory) || (fs::is_directory(directory) && fs::is_empty(directory))) return;
  const auto config = directory / config_name;
  if (!fs::is_regular_file(config) ||
      !read_file(config, max_auxiliary_file_size).contains("\"vulnlore_format\"")) {
    throw Error(directory, "exists and is not a model that vulnlore saved, so it is not replaced");
  }
}

void save_model(const TransformerModel& model, const fs::path& directory, ModelFormat format) {
  check_replaceable(directory);
  auto target = fs::weakly_canonical(fs::absolute(directory));
  if (!target.has_filename()) target = target.parent_path();
  const fs::path temporary_directory = make_temporary_path(target);
  fs::create_directories(temporary_directory);
  try {
    write_model_files(model, temporary_directory, format);
  } catch (...) {
    fs::remove_all(temporary_directory);
    throw;
  }
  try {
    replace_directory(temporary_directory, target);
  } catch (const fs::filesystem_error& error) {
    // Keeps `temporary_directory`, because training the new model may have taken hours.
    throw Error(directory, fmt::format("cannot replace: {}; the new model is in {}",
                                       error.code().message(), temporary_directory.string()));
  }
}

}  // namespace vulnlore::transformer
