#include <fmt/format.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>

#include "base/atomic_output.hpp"
#include "base/files.hpp"
#include "base/formats/json.hpp"
#include "base/handle.hpp"
#include "ml/transformer/weight_files.hpp"

namespace vulnlore::transformer {
namespace {

using nlohmann::json;

/// The safetensors `dtype` names, indexed by `ElementType`.
constexpr std::array<std::string_view, 4> type_names{"F32", "F16", "BF16", "I8"};

Tensor parse_tensor_entry(const json& entry, const Tensor& data) {
  const auto type = static_cast<ElementType>(
      std::ranges::find(type_names, entry.at("dtype").get<std::string>()) - type_names.begin());
  const auto [begin, end] = entry.at("data_offsets").get<std::array<std::size_t, 2>>();
  auto tensor = make_tensor_view(data, begin, type, entry.at("shape"));
  if (type != ElementType::other && end - begin != tensor.bytes.size()) {
    throw Error(fmt::format("data_offsets span {} bytes, but the shape requires {}", end - begin,
                            tensor.bytes.size()));
  }
  return tensor;
}

TensorMap parse_safetensors(Tensor data) {
  std::uint64_t length = 0;
  if (data.bytes.size() >= sizeof length) std::memcpy(&length, data.bytes.data(), sizeof length);
  if (length == 0 || length > data.bytes.size() - sizeof length) {
    throw Error("not a safetensors file, or truncated");
  }
  const auto header = formats::parse_json({data.get_values<char>().data() + sizeof length, length});
  data.bytes = data.bytes.subspan(sizeof length + length);
  TensorMap tensors;
  for (const auto& [name, entry] : header.items()) {
    if (name == "__metadata__") continue;
    tensors[name] =
        with_file_context("tensor " + name, [&] { return parse_tensor_entry(entry, data); });
  }
  return tensors;
}

}  // namespace

Tensor read_weight_file(const std::filesystem::path& file) {
  const auto size = std::filesystem::file_size(file);
  if (size == 0) throw Error("the file is empty");
  const Handle<std::FILE, fclose> stream(std::fopen(file.c_str(), "rbe"));
  if (!stream) throw Error("cannot read: " + get_errno_message());
  void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw Error("cannot read: " + get_errno_message());
  Tensor bytes{.type = ElementType::i8,
               .bytes = {static_cast<const std::byte*>(memory), size},
               .owner = {memory, [size](void* mapping) { munmap(mapping, size); }}};
  // With small pages, page faults would take longer than the copy.
  madvise(memory, size, MADV_HUGEPAGE);
  if (std::fread(memory, 1, size, stream.get()) == size) return bytes;
  throw Error(std::ferror(stream.get()) != 0 ? "cannot read: " + get_errno_message()
                                             : "the file was truncated while it was read");
}

Tensor make_tensor_view(const Tensor& storage, std::size_t offset, ElementType type, Shape shape) {
  const auto size = count_elements(shape) * get_element_size(type);
  if (offset > storage.bytes.size() || size > storage.bytes.size() - offset) {
    throw Error("the file is truncated or corrupt");
  }
  const auto bytes = storage.bytes.subspan(offset, size);
  if (size > 0 && reinterpret_cast<std::uintptr_t>(bytes.data()) % get_element_size(type) != 0) {
    return make_tensor(type, std::move(shape), std::vector(bytes.begin(), bytes.end()));
  }
  return {type, std::move(shape), bytes, storage.owner};
}

TensorMap read_safetensors(const std::filesystem::path& file) {
  return with_file_context(file, [&] { return parse_safetensors(read_weight_file(file)); });
}

void write_safetensors(const std::filesystem::path& file, const TensorMap& tensors) {
  // Sorting by descending element size keeps every tensor aligned.
  std::vector<std::pair<std::string, Tensor>> ordered(tensors.begin(), tensors.end());
  std::ranges::stable_sort(ordered, std::greater{},
                           [](const auto& entry) { return get_element_size(entry.second.type); });
  json header{{"__metadata__", {{"format", "pt"}}}};
  std::size_t offset = 0;
  for (const auto& [name, tensor] : ordered) {
    header[name] = {{"dtype", type_names.at(static_cast<std::size_t>(tensor.type))},
                    {"shape", tensor.shape},
                    {"data_offsets", {offset, offset + tensor.bytes.size()}}};
    offset += tensor.bytes.size();
  }
  auto text = header.dump();
  while (text.size() % 8 != 0) text += ' ';
  const std::uint64_t length = text.size();

  AtomicOutput output(file);
  output.write({reinterpret_cast<const char*>(&length), sizeof length});
  output.write(text);
  for (const auto& [name, tensor] : ordered) {
    output.write({tensor.get_values<char>().data(), tensor.bytes.size()});
  }
  output.commit();
}

}  // namespace vulnlore::transformer
