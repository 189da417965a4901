#include <rapidcheck.h>

#include <nlohmann/json.hpp>

#include "base/files.hpp"
#include "base/unicode.hpp"
#include "ml/transformer/encoder.hpp"
#include "support/helpers.hpp"
#include "support/tagging.hpp"

namespace vulnlore::testing {
namespace {

using namespace transformer;

/// Compares each model family with reference outputs from `transformers`.
class EncoderFamilyTest : public ::testing::TestWithParam<std::string> {
 protected:
  [[nodiscard]] std::vector<float> compute_states(const std::vector<TokenSequence>& passages,
                                                  Precision precision) const {
    std::vector<float> states(passages.back().output_indexes.size() * model.config.hidden_size);
    TransformerEncoder(model, precision)
        .encode_sequences(passages, [&](auto passage, auto word, auto rows) {
          if (passage + 1 == passages.size())
            std::ranges::copy(rows, &states[word * model.config.hidden_size]);
        });
    return states;
  }

  [[nodiscard]] TokenSequence tokenize_text(const std::string& text) const {
    TokenSequence passage;
    for (const auto& token : model.tokenizer->tokenize(text)) {
      passage.output_indexes.push_back(passage.ids.size());
      passage.ids.push_back(token.id);
    }
    return passage;
  }

  TransformerModel model = load_model(get_tiny_encoder_path(GetParam()));
  nlohmann::json expected =
      nlohmann::json::parse(read_file(get_tiny_encoder_path(GetParam() + ".json"), 1 << 20));
  TokenSequence first = tokenize_text(expected["tokens"][0]["text"]);
};

INSTANTIATE_TEST_SUITE_P(AllFamilies, EncoderFamilyTest,
                         ::testing::Values("bert", "roberta", "electra"));

TEST_P(EncoderFamilyTest, MatchesHuggingFaceTokensAndOffsets) {
  for (const auto& item : expected["tokens"]) {
    const std::string text = item["text"];
    std::vector<std::size_t> byte_offsets{0};
    while (byte_offsets.back() < text.size())
      byte_offsets.push_back(byte_offsets.back() +
                             decode_character(text, byte_offsets.back()).size);
    const auto tokens = model.tokenizer->tokenize(text);
    ASSERT_EQ(tokens.size(), item["ids"].size()) << text;
    for (std::size_t index = 0; index < tokens.size(); ++index) {
      const auto& offsets = item["offsets"][index];
      EXPECT_EQ(tokens[index],
                (Token{item["ids"][index], byte_offsets[offsets[0]], byte_offsets[offsets[1]]}))
          << index << " in " << text;
    }
  }
}

TEST_P(EncoderFamilyTest, KeepsTokenOffsetsInRangeForArbitraryBytes) {
  EXPECT_TRUE(rc::check([&](const std::string& bytes) {
    for (const auto& token : model.tokenizer->tokenize(bytes)) {
      RC_ASSERT(token.begin <= token.end && token.end <= bytes.size());
      RC_ASSERT(token.id >= 0 && token.id < model.config.vocabulary_size);
    }
    std::vector<std::int32_t> ids;
    model.tokenizer->append_word(bytes, ids);
    RC_ASSERT(!ids.empty());
  }));
}

TEST_P(EncoderFamilyTest, MatchesPyTorchStates) {
  const std::vector<float> reference_states = expected["states"];
  EXPECT_THAT(compute_states({first}, Precision::fp32),
              ::testing::Pointwise(::testing::FloatNear(1e-4), reference_states));
  EXPECT_THAT(compute_states({first}, Precision::int8),
              ::testing::Pointwise(::testing::FloatNear(0.1), reference_states));
}

TEST_P(EncoderFamilyTest, ComputesInt8StatesIndependentlyOfBatch) {
  const auto other = tokenize_text(std::string(300, '!') + " Orbit");
  EXPECT_EQ(compute_states({other, first, first}, Precision::int8),
            compute_states({first}, Precision::int8));
}

TEST(TokenWindowTest, AssignsEachOutputOnceWithMargin) {
  EXPECT_TRUE(rc::check([] {
    const auto tokens = *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, 3000));
    const auto max_length = *rc::gen::inRange<std::size_t>(4, 513);
    TokenSequence passage{std::vector<std::int32_t>(tokens)};
    for (std::size_t index = 0; index < tokens; index += 1 + index % 2)
      passage.output_indexes.push_back(index);
    std::size_t assigned_count = 0;
    for (const auto& window : split_into_windows(passage, max_length)) {
      RC_ASSERT(window.first_output == assigned_count && window.end <= tokens);
      RC_ASSERT(window.end - window.begin + 2 <= max_length);
      const auto margin = (max_length - 2) / 8;
      RC_ASSERT(passage.output_indexes[assigned_count] >=
                window.begin + (window.begin == 0 ? 0 : margin));
      assigned_count = window.end_output;
      RC_ASSERT(passage.output_indexes[assigned_count - 1] <
                window.end - (window.end == tokens ? 0 : margin));
    }
    RC_ASSERT(assigned_count == passage.output_indexes.size());
  }));
}

}  // namespace
}  // namespace vulnlore::testing
