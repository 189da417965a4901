#include "app/study/negatives_settings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <functional>
#include <ranges>

#include "base/text.hpp"

namespace vulnlore::study {
namespace {

using Text = const std::string&;

template <class T>
T parse_choice(Text text, Text name, const std::map<std::string, T>& choices) {
  if (const auto found = choices.find(to_lower(text)); found != choices.end()) return found->second;
  throw Error(fmt::format("{} must be one of {}, not '{}'", name,
                          fmt::join(choices | std::views::keys, ", "), text));
}

std::size_t parse_positive_count(Text text, Text name) {
  const auto count = parse_count_setting(text, name);
  if (count == 0) throw Error(name + " must be at least 1");
  return count;
}

double parse_positive_number(Text text, Text name) {
  const auto number = parse_number_setting(text, name);
  if (number <= 0) throw Error(name + " must be above 0");
  return number;
}

std::vector<std::string> parse_languages(Text text) {
  std::vector<std::string> languages;
  for (const auto id : split_text(text, ' ')) {
    if (id == "all") return {};
    if (syntax::find_language_by_id(id) == nullptr)
      throw Error(fmt::format("unknown language '{}'", id));
    languages.emplace_back(id);
  }
  return languages;
}

}  // namespace

NegativesSettings parse_negatives_settings(const StudySettings& settings) {
  using Task = NegativesSettings::Task;
  using Test = NegativesSettings::Test;
  NegativesSettings parsed;
  std::string learner = "auto";
  auto oversampling = learners::Oversampling::none;
  const std::map<std::string, std::function<void(Text, Text)>> readers = {
      {"seed", [](Text, Text) {}},
      {"task",
       [&](Text text, Text name) {
         parsed.task =
             parse_choice<Task>(text, name, {{"score", Task::score}, {"count", Task::count}});
       }},
      {"test",
       [&](Text text, Text name) {
         parsed.test = parse_choice<Test>(text, name,
                                          {{"sample", Test::sample}, {"projects", Test::projects}});
       }},
      {"language", [&](Text text, Text) { parsed.languages = parse_languages(text); }},
      {"representation",
       [&](Text text, Text name) {
         std::map<std::string, std::optional<dataset::Representation>> choices = {{"text", {}}};
         choices.insert(dataset::representation_names.begin(), dataset::representation_names.end());
         parsed.representation = parse_choice(text, name, choices);
       }},
      {"split",
       [&](Text text, Text name) {
         parsed.split = parse_choice(text, name, dataset::split_method_names);
       }},
      {"ratio", [&](Text text, Text) { parsed.ratio = dataset::parse_ratio(text); }},
      {"learner", [&](Text text, Text) { learner = text; }},
      {"oversampling",
       [&](Text text, Text name) {
         oversampling = parse_choice(text, name, learners::oversampling_names);
       }},
      {"trials",
       [&](Text text, Text name) { parsed.search.trial_count = parse_positive_count(text, name); }},
      {"seconds",
       [&](Text text, Text name) {
         parsed.search.timeout_seconds = parse_positive_number(text, name);
       }},
      {"encoder", [&](Text text, Text) { parsed.linevul.encoder = text; }},
      {"epochs", [&](Text text,
                     Text name) { parsed.linevul.epoch_count = parse_positive_count(text, name); }},
      {"learning_rate",
       [&](Text text, Text name) {
         parsed.linevul.learning_rate = parse_positive_number(text, name);
       }},
      {"device", [&](Text text, Text) { parsed.linevul.device = text; }},
      {"functions",
       [&](Text text, Text name) { parsed.max_function_count = parse_positive_count(text, name); }},
  };
  for (const auto& [name, text] : settings) parse_choice(name, "a setting", readers)(text, name);

  if (parsed.task == Task::score && (learner == "linevul") == parsed.representation.has_value()) {
    throw Error("the learner linevul and the representation text go together");
  }
  if (learner == "linevul" && oversampling != learners::Oversampling::none) {
    throw Error("linevul takes no over-sampling");
  }
  if (learner != "auto" && learner != "linevul")
    parsed.hyperparameters = learners::parse_learner_config(learner);
  parsed.hyperparameters.oversampling = parsed.search.oversampling = oversampling;
  if (parsed.search.timeout_seconds && !settings.contains("trials"))
    parsed.search.trial_count = SIZE_MAX;
  for (const auto& candidate : learners::get_learners())
    parsed.search.learners.push_back(&candidate);
  return parsed;
}

}  // namespace vulnlore::study
