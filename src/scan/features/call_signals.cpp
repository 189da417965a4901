#include "scan/features/call_signals.hpp"

#include <algorithm>
#include <unordered_set>

#include "analysis/call_graph/name_resolver.hpp"
#include "base/text.hpp"
#include "scan/features/aggregation.hpp"

namespace vulnlore::features {
namespace {

constexpr float max_input_distance = 5;

bool reads_input(std::span<const index::TermHash> terms) {
  static const auto sources = [] {
    std::unordered_set<index::TermHash> hashes;
    for (const auto name :
         split_text("read fread pread recv recvfrom recvmsg fgets fgetc getc getline "
                    "fscanf sscanf mmap getenv "
                    "SSL_read readline readLine readObject readByte readInt readFully "
                    "getParameter getHeader "
                    "getHeaders getCookies getInputStream getReader getQueryString "
                    "getRequestURI getPathInfo "
                    "getNextEntry unpack loads urlparse urlsplit get_argument",
                    ' ')) {
      hashes.insert(index::hash_term(index::TermKind::callee, name));
    }
    for (const auto word :
         split_text("parse decode read load unpack deserialize recv receive request", ' ')) {
      hashes.insert(index::hash_term(index::TermKind::name_word, word));
    }
    return hashes;
  }();
  return std::ranges::any_of(terms, [](index::TermHash term) {
    return (index::get_term_kind(term) == index::TermKind::callee ||
            index::get_term_kind(term) == index::TermKind::name_word) &&
           sources.contains(term);
  });
}

Values compute_input_distances(const Features& features) {
  Values distances(features.size(), max_input_distance);
  for (std::size_t i = 0; i < features.size(); ++i) {
    if (reads_input(features.terms[i])) distances[i] = 0;
  }
  for (int hop = 1; hop < max_input_distance; ++hop) {
    for (std::size_t i = 0; i < features.size(); ++i) {
      for (const auto callee : features.callees[i])
        distances[callee] = std::min(distances[callee], distances[i] + 1);
    }
  }
  return distances;
}

}  // namespace

void add_call_signals(const index::CodeIndex& code_index, Features& features) {
  const call_graph::NameResolver resolver(code_index);
  for (std::uint32_t caller = 0; caller < features.size(); ++caller) {
    const auto file_index = features.function_refs[caller].file_index;
    for (const auto term : features.terms[caller]) {
      for (const auto callee : resolver.find_callees(term, file_index)) {
        if (callee == caller) continue;
        features.callees.append_item(callee);
        ++features.signals[caller][Signal::callee_count];
        ++features.signals[callee][Signal::caller_count];
      }
    }
    features.callees.finish_row();
  }
  set_column(features.signals, Signal::input_distance, compute_input_distances(features));
}

}  // namespace vulnlore::features
