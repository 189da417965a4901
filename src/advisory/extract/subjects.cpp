#include "advisory/extract/subjects.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "advisory/extract/name_shape.hpp"

namespace vulnlore::extract {
namespace {

struct NameVariant {
  std::string key;
  Subject subject;
  std::set<std::size_t> sentences;
  bool precedes_versions = false;
};

std::vector<NameVariant> collect_name_variants(const Document& document,
                                               std::span<const NameMention> names) {
  const auto adjacency = compute_version_adjacency(document);
  std::vector<NameVariant> variants;
  std::map<std::string, std::size_t> indices;
  for (const auto& name : names) {
    if (name.kind != Tag::product) continue;
    // The first product named is usually the advisory's subject.
    const float weight = name.probability * (variants.empty() ? 2 : 1);
    const auto [found, is_new] =
        indices.try_emplace(make_name_key(document.get_text(name.words)), variants.size());
    if (is_new) variants.push_back({found->first, {name}});
    auto& [key, subject, sentences, precedes_versions] = variants[found->second];
    if (name.probability > subject.name.probability + 0.2F) subject.name = name;
    subject.weight += weight;
    subject.first_words.push_back(name.words.begin);
    sentences.insert(document.words[name.words.begin].sentence);
    precedes_versions |= adjacency[name.words.end - 1] == 1;
  }
  return variants;
}

/// Two names are one product if one contains the other, unless they share a sentence, or both
/// precede versions and differ by more than a vendor prefix.
bool are_variants_of_one_product(const NameVariant& candidate, const NameVariant& other) {
  const auto& longer = candidate.key.size() > other.key.size() ? candidate.key : other.key;
  const auto& shorter = candidate.key.size() > other.key.size() ? other.key : candidate.key;
  if (!longer.contains(shorter)) return false;
  if (candidate.precedes_versions && other.precedes_versions) return longer.ends_with(shorter);
  return std::ranges::find_first_of(candidate.sentences, other.sentences) ==
         candidate.sentences.end();
}

/// Prefers the shorter name if only that name precedes versions, and else the higher weight.
bool is_preferred_variant(const NameVariant& candidate, const NameVariant& other) {
  const auto& shorter = candidate.key.size() < other.key.size() ? candidate : other;
  if (shorter.precedes_versions && candidate.precedes_versions != other.precedes_versions)
    return &shorter == &candidate;
  return candidate.subject.weight > other.subject.weight;
}

}  // namespace

std::vector<Subject> gather_subjects(const Document& document, std::span<const NameMention> names) {
  std::vector<NameVariant> merged;
  for (auto& variant : collect_name_variants(document, names)) {
    const auto known = std::ranges::find_if(
        merged, [&](auto& other) { return are_variants_of_one_product(other, variant); });
    if (known == merged.end()) {
      merged.push_back(std::move(variant));
      continue;
    }
    if (is_preferred_variant(variant, *known)) std::swap(*known, variant);
    std::ranges::copy(variant.subject.first_words, std::back_inserter(known->subject.first_words));
    known->precedes_versions |= variant.precedes_versions;
  }
  std::vector<Subject> subjects;
  subjects.reserve(merged.size());
  for (auto& variant : merged) subjects.push_back(std::move(variant.subject));
  return subjects;
}

}  // namespace vulnlore::extract
