#include "ml/transformer/model.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cmath>

#include "ml/stats/random.hpp"
#include "ml/transformer/encoder.hpp"
#include "ml/transformer/weight_files.hpp"
#include "support/helpers.hpp"
#include "support/scratch_directory.hpp"
#include "support/tagging.hpp"

namespace {
bool is_exchange_supported = true;
}  // namespace

/// Overrides libc's `renameat2`, to simulate a file system without RENAME_EXCHANGE, such as NFS.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int renameat2(int old_directory, const char* old_path, int new_directory,
                         const char* new_path, unsigned flags) noexcept {
  if (is_exchange_supported) {
    return static_cast<int>(
        syscall(SYS_renameat2, old_directory, old_path, new_directory, new_path, flags));
  }
  errno = EINVAL;
  return -1;
}

namespace vulnlore::testing {
namespace {

using namespace transformer;
namespace fs = std::filesystem;

class ModelDirectoryTest : public ::testing::Test {
 protected:
  void copy_fixture(const std::string& family) const {
    fs::remove_all(scratch / "m");
    fs::copy(get_tiny_encoder_path(family), scratch / "m");
  }

  [[nodiscard]] std::string get_load_error() const {
    return get_error_message(
        [&] { TransformerEncoder(load_model(scratch / "m"), Precision::int8); });
  }

  [[nodiscard]] std::string get_load_error_after_edit(const std::string& before,
                                                      const std::string& after) const {
    copy_fixture("bert");
    auto text = scratch.read_file("m/config.json");
    scratch.write_file("m/config.json", text.replace(text.find(before), before.size(), after));
    return get_load_error();
  }

  ScratchDirectory scratch;
};

std::vector<float> get_tensor_values(const TransformerModel& model, const std::string& name) {
  const auto tensor = model.get_f32_tensor(name);
  return {tensor.get_values<float>().begin(), tensor.get_values<float>().end()};
}

TEST_F(ModelDirectoryTest, RoundTripsBothFormats) {
  const auto model =
      attach_classifier(load_model(get_tiny_encoder_path("roberta")), {"O", "SN"}, 1);
  for (const auto& [format, tolerance] :
       {std::pair{ModelFormat::full, 0.0}, {ModelFormat::compact, 0.005}}) {
    save_model(model, scratch / "saved", format);
    const auto loaded = load_model(scratch / "saved");
    EXPECT_EQ(loaded.config.labels, model.config.labels);
    EXPECT_EQ(loaded.tokenizer->tokenize("Orbit 5.x"), model.tokenizer->tokenize("Orbit 5.x"));
    for (const auto& [name, tensor] : model.tensors) {
      EXPECT_THAT(
          get_tensor_values(loaded, name),
          ::testing::Pointwise(::testing::FloatNear(tolerance), get_tensor_values(model, name)));
    }
  }
  EXPECT_FALSE(fs::exists(scratch / "saved/model.safetensors"));
  EXPECT_EQ(std::ranges::distance(fs::directory_iterator(scratch.get_path())), 1);
}

TEST_F(ModelDirectoryTest, DoesNotReplaceForeignModel) {
  const auto model = load_model(get_tiny_encoder_path());
  copy_fixture("bert");
  EXPECT_THAT(get_error_message([&] { save_model(model, scratch / "m"); }),
              HasSubstr("not replaced"));
}

TEST_F(ModelDirectoryTest, PreservesUserFilesOnSave) {
  const auto model = load_model(get_tiny_encoder_path());
  save_model(model, scratch / "ours");
  scratch.write_file("ours/notes/today.md", "mine");
  save_model(model, scratch / "ours/");
  EXPECT_EQ(scratch.read_file("ours/notes/today.md"), "mine");
}

TEST_F(ModelDirectoryTest, ReplacesModelWithoutRenameExchange) {
  const auto model = load_model(get_tiny_encoder_path());
  save_model(model, scratch / "saved");
  scratch.write_file("saved/notes.md", "mine");
  is_exchange_supported = false;
  const auto message = get_error_message(
      [&] { save_model(attach_classifier(model, {"O", "SN"}, 1), scratch / "saved"); });
  is_exchange_supported = true;
  EXPECT_EQ(message, "nothing was thrown");
  EXPECT_THAT(load_model(scratch / "saved").config.labels, ::testing::ElementsAre("O", "SN"));
  EXPECT_EQ(scratch.read_file("saved/notes.md"), "mine");
  EXPECT_EQ(std::ranges::distance(fs::directory_iterator(scratch.get_path())), 1);
}

TEST_F(ModelDirectoryTest, KeepsNewModelIfReplacementFails) {
  const auto model = load_model(get_tiny_encoder_path());
  save_model(model, scratch / "saved");
  // A FIFO is a user file that cannot be copied.
  ASSERT_EQ(scratch.run_shell("mkfifo saved/pipe").status, 0);
  const auto message = get_error_message([&] { save_model(model, scratch / "saved"); });
  constexpr std::string_view prefix = "the new model is in ";
  ASSERT_THAT(message, HasSubstr(prefix));
  EXPECT_EQ(load_model(message.substr(message.find(prefix) + prefix.size())).config.family, "bert");
}

TEST_F(ModelDirectoryTest, KeepsLoadedWeightsWhenFileIsTruncated) {
  copy_fixture("bert");
  const auto model = load_model(scratch / "m");
  const std::string name = "embeddings.word_embeddings.weight";
  fs::resize_file(scratch / "m/model.safetensors", 0);
  EXPECT_EQ(get_tensor_values(model, name),
            get_tensor_values(load_model(get_tiny_encoder_path()), name));
}

TEST_F(ModelDirectoryTest, KeepsWeightsOfExistingLabel) {
  const auto before = attach_classifier(load_model(get_tiny_encoder_path()), {"O", "SN"}, 1);
  const auto old_weights = get_tensor_values(before, "classifier.weight");
  const auto new_weights =
      get_tensor_values(attach_classifier(before, {"SN", "new"}, 2), "classifier.weight");
  EXPECT_TRUE(std::equal(old_weights.begin() + 32, old_weights.end(), new_weights.begin()));
}

TEST_F(ModelDirectoryTest, ReportsUnsupportedSetting) {
  EXPECT_THAT(get_load_error_after_edit("\"bert\"", "\"gpt2\""),
              HasSubstr("config.json: unknown architecture 'gpt2'"));
  EXPECT_THAT(get_load_error_after_edit("\"gelu\"", "\"relu\""),
              HasSubstr("hidden_act \"relu\" is not supported"));
  EXPECT_THAT(get_load_error_after_edit("{", "{\"vulnlore_format\": 2,"),
              HasSubstr("needs a later vulnlore"));
}

TEST_F(ModelDirectoryTest, ReportsTensorThatContradictsConfig) {
  EXPECT_THAT(get_load_error_after_edit("\"intermediate_size\": 64", "\"intermediate_size\": 48"),
              HasSubstr("intermediate.dense.bias has shape [64], but config.json requires [48]"));
  EXPECT_THAT(get_load_error_after_edit("\"num_hidden_layers\": 2", "\"num_hidden_layers\": 3"),
              HasSubstr("model.safetensors: tensor encoder.layer.2."));
}

TEST_F(ModelDirectoryTest, RejectsNonFiniteTensor) {
  copy_fixture("bert");
  auto tensors = read_safetensors(scratch / "m/model.safetensors");
  tensors["embeddings.LayerNorm.bias"] =
      make_tensor(ElementType::f32, {32}, std::vector<float>(32, NAN));
  write_safetensors(scratch / "m/model.safetensors", tensors);
  EXPECT_THAT(get_load_error(), HasSubstr("embeddings.LayerNorm.bias contains non-finite values"));
}

TEST_F(ModelDirectoryTest, RejectsTruncatedOrCorruptWeightsWithoutCrashing) {
  stats::Random random(1);
  for (const std::string family : {"bert", "roberta", "electra"}) {
    copy_fixture(family);
    const std::string name = family == "bert" ? "m/model.safetensors" : "m/pytorch_model.bin";
    const auto original = scratch.read_file(name);
    for (std::size_t size = 0; size < original.size(); size += 1 + size / 4) {
      scratch.write_file(name, original.substr(0, size));
      EXPECT_THAT(get_load_error(), HasSubstr(name)) << size;
    }
    for (int round = 0; round < 200; ++round) {
      auto corrupt_bytes = original;
      corrupt_bytes[random.draw_index(4000)] = static_cast<char>(random.draw_bits());
      scratch.write_file(name, corrupt_bytes);
      EXPECT_THAT(get_error_message([&] { load_model(scratch / "m"); }),
                  ::testing::AnyOf(HasSubstr(name), "nothing was thrown"));
    }
  }
}

TEST_F(ModelDirectoryTest, RejectsPickleCallWithoutExecutingIt) {
  copy_fixture("roberta");
  const auto marker = scratch / "ran";
  const auto size = static_cast<char>(marker.string().size());
  scratch.write_file("m/pytorch_model.bin",
                     std::string("\x80\x02") + "cos\nmkdir\nU" + size + marker.string() + "\x85R.");
  EXPECT_THAT(get_load_error(), HasSubstr("(os.mkdir); no code was executed"));
  EXPECT_FALSE(fs::exists(marker));
}

TEST(TensorTest, ConvertsHalfPrecisionToF32) {
  const std::vector<std::uint16_t> bits{0x3c00, 0xc000};
  EXPECT_EQ(convert_to_f32(make_tensor(ElementType::f16, {2}, bits)).get_values<float>()[0], 1);
  EXPECT_EQ(convert_to_f32(make_tensor(ElementType::bf16, {2}, bits)).get_values<float>()[1], -2);
}

}  // namespace
}  // namespace vulnlore::testing
