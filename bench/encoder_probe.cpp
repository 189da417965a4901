// encoder_probe tokens|states MODEL: for each JSON string on standard input, prints a line with its
// tokens as [id, first byte, end byte], or with its tokens' last states in fp32.

#include <iostream>
#include <nlohmann/json.hpp>

#include "ml/transformer/encoder.hpp"

namespace {

using namespace vulnlore::transformer;
using nlohmann::json;

void print_encoder_outputs(const TransformerModel& model, bool prints_states) {
  std::optional<TransformerEncoder> encoder;
  if (prints_states) encoder.emplace(model, Precision::fp32);
  for (std::string line; std::getline(std::cin, line);) {
    auto result = json::array();
    TokenSequence sequence;
    for (const auto& [id, begin, end] :
         model.tokenizer->tokenize(json::parse(line).get<std::string>())) {
      result.push_back({id, begin, end});
      sequence.output_indexes.push_back(sequence.ids.size());
      sequence.ids.push_back(id);
    }
    if (encoder) {
      TokenBatch batch;
      batch.add_window(sequence,
                       split_into_windows(sequence, model.config.get_max_sequence_length()).at(0),
                       model);
      result = encoder->encode_batch(batch);
    }
    std::cout << result << '\n';
  }
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) throw std::invalid_argument("usage: encoder_probe tokens|states MODEL");
  print_encoder_outputs(load_model(argv[2]), std::string_view(argv[1]) == "states");
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 2;
}
