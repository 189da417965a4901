#include "analysis/index/terms.hpp"

#include <array>
#include <utility>

#include "base/hash.hpp"
#include "base/words.hpp"

namespace vulnlore::index {
namespace {

constexpr std::size_t min_word_length = 2;
constexpr std::size_t max_word_length = 24;
constexpr std::size_t max_identifier_length = 80;
/// The number of bytes tokenized per string or comment; longer literals are usually data.
constexpr std::size_t max_text_bytes = 400;

}  // namespace

TermHash hash_term(TermKind kind, std::string_view spelling) {
  const auto kind_bits = static_cast<TermHash>(kind);
  return (static_cast<TermHash>(hash_bytes(spelling, kind_bits)) & ~7U) | kind_bits;
}

std::vector<std::uint32_t> TermCollector::collect_function_terms(const syntax::ParsedFile& source,
                                                                 const syntax::Function& function) {
  using syntax::NodeCategory;
  if (function.kind == syntax::UnitKind::function) add_words(TermKind::name_word, function.name);
  std::string_view last_identifier;
  for (const auto& node : source.get_nodes(function)) {
    if (!syntax::is_token(node.category)) continue;
    const auto text = source.get_text(node.bytes);
    if (!syntax::is_code(node.category)) {
      add_words(TermKind::comment_word, text.substr(0, max_text_bytes));
      continue;
    }
    const auto previous =
        std::exchange(last_identifier, syntax::is_identifier(node.category) ? text : "");
    if (syntax::is_identifier(node.category)) {
      add_identifier(text);
    } else if (node.category == NodeCategory::string) {
      add_words(TermKind::string_word, text.substr(0, max_text_bytes));
    } else if (text == "(") {
      const bool is_call = !previous.empty() && node.bytes.begin > function.parameter_bytes.begin;
      if (is_call) add_term(TermKind::callee, previous.substr(0, max_identifier_length));
    } else if (node.category == NodeCategory::keyword ||
               (node.category == NodeCategory::symbol && text.find_first_of("){},;") != 0)) {
      add_term(TermKind::syntax, text.substr(0, max_word_length));
    }
  }
  return take_terms();
}

std::vector<std::uint32_t> TermCollector::collect_path_terms(std::string_view path) {
  add_words(TermKind::path_word, path.substr(0, path.rfind('.')));
  return take_terms();
}

void TermCollector::add_identifier(std::string_view text) {
  // Identifiers repeat within a function, so each is split into words only once.
  if (add_term(TermKind::identifier, text.substr(0, max_identifier_length))) {
    add_words(TermKind::word, text);
  }
}

bool TermCollector::add_term(TermKind kind, std::string_view spelling) {
  const auto hash = hash_term(kind, spelling);
  const auto [entry, is_new] = indices_by_hash_.try_emplace(hash, vocabulary_.hashes.size());
  if (is_new) {
    vocabulary_.hashes.push_back(hash);
    vocabulary_.ends.push_back(vocabulary_.spellings.append(spelling).size());
    is_collected_.resize(vocabulary_.hashes.size());
  }
  if (is_collected_[entry->second]) return false;
  is_collected_[entry->second] = true;
  collected_.push_back(entry->second);
  return true;
}

void TermCollector::add_words(TermKind kind, std::string_view text) {
  for_each_word(text, [&](std::string_view word) {
    if (word.size() < min_word_length || word.size() > max_word_length) return;
    std::array<char, max_word_length> lower;
    for (std::size_t i = 0; i < word.size(); ++i) lower[i] = to_lower(word[i]);
    add_term(kind, {lower.data(), word.size()});
  });
}

std::vector<std::uint32_t> TermCollector::take_terms() {
  for (const auto index : collected_) is_collected_[index] = false;
  auto terms = collected_;
  collected_.clear();
  return terms;
}

}  // namespace vulnlore::index
