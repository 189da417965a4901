#include "app/study/tagging_tasks.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "app/study/summary.hpp"
#include "base/parallel.hpp"
#include "ml/stats/random.hpp"
#include "ml/stats/tsne.hpp"
#include "ml/tagger/structshot.hpp"
#include "ml/tagger/tagging_scores.hpp"

namespace vulnlore::study {
namespace {

using tagger::NeighborRule;
using tagger::Sentence;
using tagger::StructShot;
using tagger::Tagger;

/// A test set with precomputed word states, shared by all methods.
struct EmbeddedTestSet {
  EmbeddedTestSet(const Tagger& tagger, std::vector<Sentence> truth)
      : sentences(std::move(truth)),
        states(tagger.embed_sentences(tagger::collect_words(sentences))) {}

  /// `classifier` is a `Tagger` or a `StructShot`.
  [[nodiscard]] StudyRecord score_classifier(const auto& classifier, StudySettings labels) const {
    std::vector<tagger::Tagging> taggings(sentences.size());
    run_in_parallel(sentences.size(), [&](std::size_t index) {
      taggings[index] = classifier.classify_states(states[index]);
    });
    StudyRecord record{std::move(labels)};
    for (const auto& [kind, scores] : tagger::score_taggings(sentences, taggings)) {
      for (const auto& [name, value] : {std::pair{" precision", scores.words.compute_precision()},
                                        {" recall", scores.words.compute_recall()},
                                        {" F1", scores.words.compute_f1()},
                                        {" span F1", scores.spans.compute_f1()}}) {
        if (value) record.values[kind + name] = *value;
      }
    }
    return record;
  }

  std::vector<Sentence> sentences;
  std::vector<std::vector<float>> states;
};

constexpr std::array structshot_variants{std::pair{NeighborRule::nearest, "SS"},
                                         std::pair{NeighborRule::second, "SS2"}};

/// Appends the unweighted mean over categories for each combination of the other labels.
void add_means(std::vector<StudyRecord>& records) {
  std::vector<StudyCell> pooled{{.records = records}};
  for (auto& record : pooled.front().records) record.labels["category"] = "mean";
  for (const auto& group : group_repeats(pooled)) {
    auto& mean = records.emplace_back(group.labels);
    for (const auto& [name, values] : group.values)
      mean.values[name] = *stats::compute_mean(values);
  }
}

StudyRecord compute_split_statistics(std::span<const Sentence> sentences, StudySettings labels) {
  StudyRecord record{std::move(labels),
                     {{"sentences", sentences.size()}, {"share with a mention", 0}}};
  double words = 0;
  for (const auto& sentence : sentences) words += sentence.words.size();
  for (const auto& sentence : sentences) {
    const auto mentions = tagger::find_mentions(sentence.tags);
    if (!mentions.empty()) record.values["share with a mention"] += 1.0 / sentences.size();
    for (const auto& [range, kind] : mentions) {
      record.values[kind + " share of words"] += (range.end - range.begin) / words;
    }
  }
  return record;
}

}  // namespace

std::vector<StudyRecord> score_taggers(const TaggingTrial& trial) {
  const auto& settings = trial.settings;
  const auto categories =
      settings.tests_source ? std::vector{settings.source} : trial.list_target_categories();
  const auto source = trial.fine_tune();
  const auto source_sample = trial.sample_category(settings.source, settings.sample).train;
  const bool transfers = settings.transfer_count > 0;
  const bool per_category = transfers && settings.per_category;
  auto stage = transfers && !per_category
                   ? trial.train_transfer(source, trial.list_target_categories())
                   : source;
  Tagger tagger(stage.model);

  const std::string method = transfers ? "FT+TL" : "FT";
  std::vector<StudyRecord> records;
  for (const auto& category : categories) {
    if (per_category) {
      stage = trial.train_transfer(source, std::span(&category, 1));
      tagger = Tagger(stage.model);
    }
    const EmbeddedTestSet test(tagger, trial.read_split(category, "test"));
    records.push_back(test.score_classifier(tagger, {{"category", category}, {"method", method}}));
    records.back().values.insert(stage.metadata.begin(), stage.metadata.end());
    if (settings.shots == 0) continue;
    const auto support = tagger::sample_support(trial.sample_category(category, {}).train,
                                                settings.shots, trial.seed);
    for (const auto& [neighbor, name] : structshot_variants) {
      records.push_back(
          test.score_classifier(StructShot(tagger, support, neighbor, source_sample),
                                {{"category", category}, {"method", method + '+' + name}}));
      records.back().values.insert(stage.metadata.begin(), stage.metadata.end());
    }
  }
  add_means(records);
  return records;
}

std::vector<StudyRecord> compute_data_statistics(const TaggingTrial& trial) {
  std::vector<StudyRecord> records;
  const auto describe_splits = [&](const std::string& category) {
    const auto [train, valid] = trial.sample_category(category, {});
    for (const auto& [split, sentences] : {std::pair{"train", train},
                                           {"valid", valid},
                                           {"test", trial.read_split(category, "test")}}) {
      records.push_back(
          compute_split_statistics(sentences, {{"category", category}, {"split", split}}));
    }
  };
  for (const auto& category : trial.list_target_categories()) describe_splits(category);
  add_means(records);
  describe_splits(trial.settings.source);
  return records;
}

std::vector<StudyRecord> project_words(const TaggingTrial& trial) {
  constexpr std::size_t max_words_per_kind = 300;
  constexpr std::size_t max_words_per_sentence = 6;
  const auto sentences = trial.sample_category(trial.settings.source, trial.settings.sample).train;
  std::vector<StudyRecord> records;
  for (const auto& [when, model] :
       {std::pair{"before", transformer::load_model(trial.settings.encoder)},
        {"after", trial.fine_tune().model}}) {
    const auto states = Tagger(model).embed_sentences(tagger::collect_words(sentences));
    const auto width = model.config.hidden_size;
    const auto first = records.size();
    std::map<std::string, std::size_t> kind_counts;
    std::vector<float> rows;
    stats::Random random(trial.seed);
    for (std::size_t index = 0; index < sentences.size(); ++index) {
      const auto& tags = sentences[index].tags;
      std::vector<std::size_t> indexes(tags.size());
      std::iota(indexes.begin(), indexes.end(), 0);
      random.shuffle_items(indexes);
      std::map<std::string, std::size_t> sentence_kind_counts;
      for (const auto word : indexes) {
        const std::string kind(tagger::get_tag_kind(tags[word]));
        if (++sentence_kind_counts[kind] > max_words_per_sentence ||
            ++kind_counts[kind] > max_words_per_kind)
          continue;
        records.push_back({{{"when", when}, {"tag", kind}}});
        std::copy_n(&states[index][word * width], width, std::back_inserter(rows));
      }
    }
    for (auto index = first; const auto [x, y] : stats::compute_tsne(rows, width, trial.seed)) {
      records[index++].values = {{"x", x}, {"y", y}};
    }
  }
  return records;
}

std::vector<StudyRecord> evaluate_support_sets(const TaggingTrial& trial) {
  constexpr std::size_t max_support_size = 10;
  constexpr std::size_t mislabeled_count = 10;
  const auto& settings = trial.settings;
  const Tagger tagger(trial.fine_tune().model);
  const auto source_sample = trial.sample_category(settings.source, settings.sample).train;
  const EmbeddedTestSet test(tagger, trial.read_split(settings.category, "test"));
  auto pool = trial.sample_category(settings.category, {}).train;
  std::erase_if(
      pool, [](const Sentence& sentence) { return tagger::find_mentions(sentence.tags).empty(); });

  std::vector<StudyRecord> records;
  std::vector<Sentence> support;
  const auto score_support_set = [&](const std::string& label, std::size_t number) {
    for (const auto& [neighbor, name] : structshot_variants) {
      records.push_back(test.score_classifier(StructShot(tagger, support, neighbor, source_sample),
                                              {{label, std::to_string(number)}, {"method", name}}));
    }
  };
  for (std::size_t index = 0; index < std::min(pool.size(), max_support_size + mislabeled_count);
       ++index) {
    support.push_back(pool[index]);
    if (index < max_support_size) {
      score_support_set("support sentences", support.size());
    } else {
      // Simulates a labeling error in which all mentions were missed.
      std::ranges::fill(support.back().tags, tagger::outside_tag);
      score_support_set("bad sentence", index - max_support_size + 1);
      support.pop_back();
    }
  }
  return records;
}

}  // namespace vulnlore::study
