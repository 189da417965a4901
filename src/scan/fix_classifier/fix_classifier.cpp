#include "scan/fix_classifier/fix_classifier.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/storage/binary.hpp"
#include "base/storage/envelope.hpp"

namespace vulnlore::fix_classifier {
namespace {

constexpr storage::Envelope envelope{"vulnlore fix classifier ", "1", "fix classifier",
                                     std::size_t{16} << 20};
constexpr int compression_level = 19;

void validate_stage(const Stage& stage) {
  if (stage.vocabulary.size() != stage.model.weights.size()) {
    throw Error(fmt::format("corrupt fix classifier: {} features, but {} weights",
                            stage.vocabulary.size(), stage.model.weights.size()));
  }
  const auto is_finite = [](float value) { return std::isfinite(value); };
  if (!std::ranges::is_sorted(stage.vocabulary) || !is_finite(stage.threshold + stage.model.bias) ||
      !std::ranges::all_of(stage.model.weights, is_finite)) {
    throw Error("corrupt fix classifier: features are not sorted, or a weight is not finite");
  }
}

}  // namespace

std::vector<learners::Entry> Stage::encode_row(const Features& features) const {
  std::vector<learners::Entry> row;
  for (const auto& [hash, value] : features) {
    const auto found = std::ranges::lower_bound(vocabulary, hash);
    if (found == vocabulary.end() || *found != hash) continue;
    row.push_back({static_cast<std::uint32_t>(found - vocabulary.begin()), value});
  }
  return row;
}

std::string serialize_fix_classifier(const FixClassifier& classifier) {
  return envelope.encode_file(storage::to_bytes(classifier), compression_level);
}

FixClassifier load_fix_classifier(const std::filesystem::path& file) {
  const auto path = file.empty() ? get_bundled_path("fix-classifier.model") : file;
  const auto bytes = read_file(path, envelope.max_bytes);
  return with_file_context(path, [&] {
    auto classifier = storage::from_bytes<FixClassifier>(envelope.decode_file(bytes));
    validate_stage(classifier.message);
    validate_stage(classifier.message_and_diff);
    return classifier;
  });
}

}  // namespace vulnlore::fix_classifier
