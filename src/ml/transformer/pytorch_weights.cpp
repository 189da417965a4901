#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "base/error.hpp"
#include "base/handle.hpp"
#include "ml/transformer/pickle.hpp"
#include "ml/transformer/weight_files.hpp"

namespace vulnlore::transformer {
namespace {

using Kind = PickleValue::Kind;

std::string_view get_byte_view(const Tensor& bytes) {
  return {bytes.get_values<char>().data(), bytes.bytes.size()};
}

/// A tensor's location in a storage, from the arguments of `torch._utils._rebuild_tensor_v2`.
struct TensorRecord {
  std::string storage;
  ElementType type = ElementType::other;
  std::size_t element_size = 0;
  std::size_t offset = 0;
  Shape shape;
  Shape strides;
};

Shape parse_dimensions(const PickleValue& tuple) {
  constexpr std::size_t max_dimensions = 8;
  if (tuple.items.size() > max_dimensions)
    throw Error("invalid tensor shape: more than 8 dimensions");
  Shape numbers;
  for (const auto* item : tuple.items) numbers.push_back(item->number);
  return numbers;
}

TensorRecord parse_tensor_record(const PickleValue& value) {
  const auto& call = value.text == "torch._utils._rebuild_parameter" ? value[0][0] : value;
  if (call.kind != Kind::call || call.text != "torch._utils._rebuild_tensor_v2") {
    throw Error(fmt::format("contains a non-tensor object ({}); no code was executed", call.text));
  }
  static const std::map<std::string_view, std::pair<ElementType, std::size_t>> storages{
      {"torch.FloatStorage", {ElementType::f32, 4}},
      {"torch.HalfStorage", {ElementType::f16, 2}},
      {"torch.BFloat16Storage", {ElementType::bf16, 2}},
      {"torch.LongStorage", {ElementType::other, 8}},
      {"torch.DoubleStorage", {ElementType::other, 8}},
      {"torch.IntStorage", {ElementType::other, 4}},
      {"torch.ByteStorage", {ElementType::other, 1}},
      {"torch.BoolStorage", {ElementType::other, 1}}};
  const auto& arguments = call[0];
  const auto& id = arguments[0][0];
  const auto storage = storages.find(id[1].text);
  if (storage == storages.end()) throw Error(fmt::format("unknown storage {}", id[1].text));
  const auto [type, size] = storage->second;
  return {std::string(id[2].text),
          type,
          size,
          count_elements({arguments[1].number}),
          parse_dimensions(arguments[2]),
          parse_dimensions(arguments[3])};
}

std::map<std::string, TensorRecord> parse_state_dictionary(const PickleValue& dictionary) {
  const bool is_ordered = dictionary.text == "collections.OrderedDict";
  if (dictionary.kind != Kind::items && !is_ordered) {
    throw Error(
        fmt::format("contains no tensor dictionary ({}); no code was executed", dictionary.text));
  }
  std::map<std::string, TensorRecord> records;
  for (std::size_t key = is_ordered ? 1 : 0; key < dictionary.items.size(); key += 2) {
    records[std::string(dictionary[key].text)] = parse_tensor_record(dictionary[key + 1]);
  }
  return records;
}

/// Models converted from TensorFlow store their matrices in column-major order.
Tensor convert_to_row_major(const Tensor& columns) {
  const auto size = get_element_size(columns.type);
  const std::size_t rows = columns.shape[0];
  const std::size_t width = columns.shape[1];
  std::vector<std::byte> bytes(columns.bytes.size());
  for (std::size_t index = 0; index < rows * width; ++index) {
    std::memcpy(&bytes[index * size], &columns.bytes[(index % width * rows + index / width) * size],
                size);
  }
  return make_tensor(columns.type, columns.shape, std::move(bytes));
}

Tensor load_tensor(const TensorRecord& record, const TensorMap& storages) {
  if (!storages.contains(record.storage)) throw Error("missing storage " + record.storage);
  auto tensor = make_tensor_view(storages.at(record.storage), record.offset * record.element_size,
                                 record.type, record.shape);
  const auto& shape = record.shape;
  if (tensor.bytes.empty() || record.strides == Shape{1}) return tensor;
  if (shape.size() == 2 && record.strides == Shape{shape[1], 1}) return tensor;
  if (shape.size() == 2 && record.strides == Shape{1, shape[0]})
    return convert_to_row_major(tensor);
  // No encoder uses other strides. `validate_tensors` rejects a required tensor of this type.
  return {ElementType::other, shape};
}

TensorMap load_tensors(const std::map<std::string, TensorRecord>& records,
                       const TensorMap& storages) {
  TensorMap tensors;
  for (const auto& [name, record] : records) {
    tensors[name] =
        with_file_context("tensor " + name, [&] { return load_tensor(record, storages); });
  }
  return tensors;
}

/// Returns the archive members, keyed by base name.
TensorMap extract_zip_members(const Tensor& file) {
  const Handle<archive, archive_read_free> zip(archive_read_new());
  const auto check_archive = [&](bool is_valid) {
    const char* reason = archive_error_string(zip.get());
    if (!is_valid) throw Error(fmt::format("corrupt archive: {}", reason ? reason : "bad size"));
  };
  archive_read_support_format_zip_seekable(zip.get());
  check_archive(archive_read_open_memory(zip.get(), file.bytes.data(), file.bytes.size()) ==
                ARCHIVE_OK);
  TensorMap members;
  // `torch.save` does not compress, so the total member size cannot exceed the file size.
  auto remaining_size = std::ssize(file.bytes);
  archive_entry* entry = nullptr;
  int status = ARCHIVE_OK;
  while ((status = archive_read_next_header(zip.get(), &entry)) == ARCHIVE_OK) {
    const auto size = archive_entry_size(entry);
    const char* name = archive_entry_pathname(entry);
    check_archive(size >= 0 && size <= remaining_size && name != nullptr);
    remaining_size -= size;
    std::vector<std::byte> bytes(size);
    check_archive(archive_read_data(zip.get(), bytes.data(), size) == size);
    members[std::filesystem::path(name).filename()] =
        make_tensor(ElementType::i8, {}, std::move(bytes));
  }
  check_archive(status == ARCHIVE_EOF);
  return members;
}

TensorMap read_zip_format(const Tensor& file) {
  const auto members = extract_zip_members(file);
  if (!members.contains("data.pkl")) throw Error("not a PyTorch weight file: it has no data.pkl");
  Unpickler unpickler(get_byte_view(members.at("data.pkl")));
  return load_tensors(parse_state_dictionary(unpickler.read_pickle()), members);
}

/// The legacy format: three header pickles, the state dictionary, the storage names, then each
/// storage's data.
TensorMap read_legacy_format(const Tensor& file) {
  Unpickler unpickler(get_byte_view(file));
  if (const auto& magic = unpickler.read_pickle(); magic.kind != Kind::number) {
    throw Error(fmt::format("not a PyTorch weight file ({}); no code was executed", magic.text));
  }
  unpickler.read_pickle();
  unpickler.read_pickle();
  const auto records = parse_state_dictionary(unpickler.read_pickle());
  std::map<std::string_view, std::size_t> element_sizes;
  for (const auto& [name, record] : records) element_sizes[record.storage] = record.element_size;
  TensorMap storages;
  for (const auto* name : unpickler.read_pickle().items) {
    const auto count = count_elements({static_cast<std::int64_t>(unpickler.read_integer(8))});
    const auto bytes = unpickler.read_bytes(count * element_sizes[name->text]);
    storages[std::string(name->text)] = {
        ElementType::i8, {}, std::as_bytes(std::span(bytes)), file.owner};
  }
  return load_tensors(records, storages);
}

}  // namespace

TensorMap read_pytorch(const std::filesystem::path& file) {
  return with_file_context(file, [&] {
    const auto bytes = read_weight_file(file);
    return get_byte_view(bytes).starts_with("PK") ? read_zip_format(bytes)
                                                  : read_legacy_format(bytes);
  });
}

}  // namespace vulnlore::transformer
