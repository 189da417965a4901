// Classifier file format. N-grams are stored by name, so that files remain valid after grammar
// updates.

#include "scan/classifier/classifier.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "base/files.hpp"
#include "base/storage/binary.hpp"
#include "base/storage/envelope.hpp"

namespace vulnlore::classifier {
namespace {

namespace fs = std::filesystem;

constexpr storage::Envelope envelope{"vulnlore classifier ", "1", "classifier",
                                     std::size_t{2} << 30};
constexpr int compression_level = 6;

/// Exactly one of `linear` and `trees` is non-empty.
struct SerializedClassifier {
  std::string representation;
  std::vector<std::string> columns;
  learners::LinearModel linear;
  learners::TreeEnsemble trees;
  Calibration calibration;
  std::vector<std::string> languages;

  void fields(auto& io) { io(representation, columns, linear, trees, calibration, languages); }
};

/// Weights of larger magnitude could overflow to a NaN score when summed.
bool is_valid_weight(float weight) { return std::abs(weight) < 1e18; }

dataset::ColumnMap make_validated_columns(const SerializedClassifier& stored) {
  const auto entry = dataset::representation_names.find(stored.representation);
  if (entry == dataset::representation_names.end())
    throw Error(fmt::format("the model is from a later vulnlore: unknown representation '{}'",
                            stored.representation));
  dataset::ColumnMap columns(entry->second, stored.columns);
  const auto& [weights, bias] = stored.linear;
  if (columns.size() != stored.columns.size() || !stored.trees.is_valid(columns.size()) ||
      (!weights.empty() && weights.size() != columns.size()) ||
      !std::ranges::all_of(weights, is_valid_weight) || !is_valid_weight(bias) ||
      !std::ranges::all_of(stored.trees.nodes, is_valid_weight, &learners::TreeNode::value) ||
      !is_valid_weight(stored.calibration.slope) || !is_valid_weight(stored.calibration.offset)) {
    throw Error("the model's weights are corrupt");
  }
  return columns;
}

class MatrixClassifier : public Classifier {
 public:
  explicit MatrixClassifier(SerializedClassifier stored)
      : columns_(make_validated_columns(stored)),
        names_(std::move(stored.columns)),
        model_(stored.linear.weights.empty() ? learners::Model(std::move(stored.trees))
                                             : learners::Model(std::move(stored.linear))),
        calibration_(stored.calibration) {
    languages = std::move(stored.languages);
  }

  [[nodiscard]] std::vector<float> score_functions(
      const syntax::ParsedFile& source) const override {
    learners::SparseMatrix rows(columns_.size());
    for (const auto& function : source.functions) rows.add_row(columns_.make_row(source, function));
    auto scores = learners::compute_margins(model_, rows);
    for (auto& score : scores) score = calibration_.get_probability(score);
    return scores;
  }

  /// Lists the features of `function` in descending order of their contribution to the margin.
  [[nodiscard]] ClassifierExplanation explain_score(
      const syntax::ParsedFile& source, const syntax::Function& function) const override {
    constexpr std::size_t max_reason_count = 3;
    auto row = columns_.make_row(source, function);
    const auto contributions = compute_contributions(row);
    std::erase_if(row,
                  [&](const learners::Entry& entry) { return contributions[entry.column] <= 0; });
    std::ranges::stable_sort(row, std::greater(),
                             [&](auto entry) { return contributions[entry.column]; });
    ClassifierExplanation explanation;
    for (const auto& [column, value] :
         std::span(row).first(std::min(row.size(), max_reason_count))) {
      explanation.reasons.push_back(columns_.get_representation() ==
                                            dataset::Representation::metrics
                                        ? fmt::format("{} is {:g}", names_[column], value)
                                        : fmt::format("has {} × ({})", value, names_[column]));
    }
    return explanation;
  }

 private:
  [[nodiscard]] std::vector<float> compute_contributions(
      std::span<const learners::Entry> row) const {
    std::vector<float> values(columns_.size());
    for (const auto& [column, value] : row) values[column] = value;
    std::vector<float> contributions(values.size());
    if (const auto* linear = std::get_if<learners::LinearModel>(&model_)) {
      std::ranges::transform(values, linear->weights, contributions.begin(), std::multiplies());
    } else {
      std::get<learners::TreeEnsemble>(model_).add_contributions(values, contributions);
    }
    return contributions;
  }

  dataset::ColumnMap columns_;
  std::vector<std::string> names_;
  learners::Model model_;
  Calibration calibration_;
};

bool has_classifier_header(const fs::path& file) {
  std::string header(envelope.prefix.size(), '\0');
  if (fs::is_regular_file(file)) std::ifstream(file).read(header.data(), std::ssize(header));
  return header == envelope.prefix;
}

}  // namespace

std::unique_ptr<Classifier> load_classifier(const fs::path& path) {
  if (fs::is_directory(path)) return load_linevul(path);
  if (!has_classifier_header(path)) return nullptr;
  const auto bytes = read_file(path, envelope.max_bytes);
  return with_file_context(path, [&] {
    return std::make_unique<MatrixClassifier>(
        storage::from_bytes<SerializedClassifier>(envelope.decode_file(bytes)));
  });
}

std::string serialize_classifier(const learners::Model& model, const dataset::ColumnMap& columns,
                                 Calibration calibration,
                                 const std::vector<std::string>& languages) {
  SerializedClassifier stored{
      .columns = columns.get_names(), .calibration = calibration, .languages = languages};
  for (const auto& [name, representation] : dataset::representation_names) {
    if (representation == columns.get_representation()) stored.representation = name;
  }
  if (const auto* linear = std::get_if<learners::LinearModel>(&model)) {
    stored.linear = *linear;
  } else {
    stored.trees = std::get<learners::TreeEnsemble>(model);
  }
  make_validated_columns(stored);
  return envelope.encode_file(storage::to_bytes(stored), compression_level);
}

}  // namespace vulnlore::classifier
