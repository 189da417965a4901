// A saved LineVul model is an encoder directory plus the metadata file `vulnlore_linevul.json`.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>

#include "base/parallel.hpp"
#include "base/storage/format_version.hpp"
#include "scan/classifier/classifier.hpp"
#include "scan/classifier/linevul.hpp"

namespace vulnlore::classifier {
namespace {

constexpr auto metadata_file_name = "vulnlore_linevul.json";
constexpr int format_version = 1;

class LineVulClassifier : public Classifier {
 public:
  LineVulClassifier(const transformer::TransformerModel& model, const nlohmann::json& metadata)
      : model_(model), calibration_{metadata.at("slope"), metadata.at("offset")} {
    languages = metadata.at("languages");
  }

  [[nodiscard]] std::vector<float> score_functions(
      const syntax::ParsedFile& source) const override {
    std::vector<float> scores(source.functions.size());
    run_in_parallel(scores.size(), [&](std::size_t i) {
      scores[i] = calibration_.get_probability(
          model_.predict_margin(source.get_indented_text(source.functions[i])));
    });
    return scores;
  }

  [[nodiscard]] ClassifierExplanation explain_score(
      const syntax::ParsedFile& source, const syntax::Function& function) const override {
    constexpr std::size_t max_line_count = 3;
    const auto attention = model_.compute_line_scores(source.get_indented_text(function));
    std::vector<std::uint32_t> lines(attention.size());
    std::iota(lines.begin(), lines.end(), 0);
    std::erase_if(lines, [&](auto line) { return attention[line] == 0; });
    std::ranges::stable_sort(lines, std::greater(), [&](auto line) { return attention[line]; });
    lines.resize(std::min(lines.size(), max_line_count));
    for (auto& line : lines) line += function.start_line;
    return {{fmt::format("look at line{} {}", lines.size() > 1 ? "s" : "", fmt::join(lines, ", "))},
            lines};
  }

 private:
  LineVul model_;
  Calibration calibration_;
};

}  // namespace

void save_linevul(transformer::TransformerModel model, Calibration calibration,
                  const std::vector<std::string>& languages,
                  const std::filesystem::path& directory) {
  const nlohmann::json metadata = {{"format", format_version},
                                   {"slope", calibration.slope},
                                   {"offset", calibration.offset},
                                   {"languages", languages}};
  model.files[metadata_file_name] = metadata.dump(2) + '\n';
  transformer::save_model(model, directory);
}

std::unique_ptr<Classifier> load_linevul(const std::filesystem::path& directory) {
  if (!std::filesystem::exists(directory / metadata_file_name))
    throw Error(directory, "not a LineVul model");
  const auto model = transformer::load_model_directory(directory);
  return with_file_context(directory / metadata_file_name, [&] {
    const auto metadata = nlohmann::json::parse(model.files.at(metadata_file_name));
    storage::check_version("LineVul model", metadata.at("format"), format_version);
    return std::make_unique<LineVulClassifier>(model, metadata);
  });
}

}  // namespace vulnlore::classifier
