#include "base/formats/yaml.hpp"

#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>

#include <algorithm>
#include <map>
#include <set>
#include <sstream>
#include <utility>
#include <vector>

#include "base/encoding.hpp"
#include "base/formats/text_input.hpp"
#include "base/text.hpp"

namespace vulnlore::formats {
namespace {

/// yaml-cpp needs about 300 bytes of memory per input byte of a long list.
constexpr std::size_t max_yaml_bytes = std::size_t{2} << 20;
constexpr std::size_t max_expanded_bytes = 2 * max_yaml_bytes;

/// Checks depth and expanded size on parser events, before a tree is built.
class LimitChecker : public YAML::EventHandler {
 public:
  void OnDocumentStart(const YAML::Mark& mark) override {
    // At an unexpected comma, the parser emits empty documents indefinitely.
    if (std::exchange(document_start_, mark.pos) == mark.pos) {
      throw YAML::Exception(mark, "unexpected character");
    }
    anchor_sizes_.clear();
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    add_node(mark, anchor, {});
  }
  void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                const std::string& value) override {
    add_node(mark, anchor, {.bytes = 1 + value.size()});
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    if (!anchor_sizes_.contains(anchor)) throw YAML::Exception(mark, "recursive alias");
    add_node(mark, YAML::NullAnchor, anchor_sizes_[anchor]);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    check_limits(mark, {.depth = 1});
    open_nodes_.push_back({mark, anchor});
  }
  void OnSequenceEnd() override {
    auto closed = open_nodes_.back();
    open_nodes_.pop_back();
    ++closed.size.depth;
    bytes_ -= closed.size.bytes - 1;
    add_node(closed.mark, closed.anchor, closed.size);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value style) override {
    OnSequenceStart(mark, tag, anchor, style);
  }
  void OnMapEnd() override { OnSequenceEnd(); }

 private:
  /// The size of a node after alias expansion.
  struct Size {
    std::size_t bytes = 1;
    std::size_t depth = 0;
  };
  struct OpenNode {
    YAML::Mark mark;
    YAML::anchor_t anchor;
    Size size;
  };

  void check_limits(const YAML::Mark& mark, Size next) const {
    if (open_nodes_.size() + next.depth > max_nesting_depth) {
      throw YAML::Exception(mark,
                            fmt::format("YAML is nested more than {} deep", max_nesting_depth));
    }
    if (bytes_ + next.bytes > max_expanded_bytes) {
      throw YAML::Exception(
          mark, fmt::format("YAML aliases expand it past {} MiB", max_expanded_bytes >> 20U));
    }
  }

  void add_node(const YAML::Mark& mark, YAML::anchor_t anchor, Size size) {
    check_limits(mark, size);
    bytes_ += size.bytes;
    if (anchor != YAML::NullAnchor) anchor_sizes_[anchor] = size;
    if (open_nodes_.empty()) return;
    auto& parent_size = open_nodes_.back().size;
    parent_size = {parent_size.bytes + size.bytes, std::max(parent_size.depth, size.depth)};
  }

  std::vector<OpenNode> open_nodes_;
  std::map<YAML::anchor_t, Size> anchor_sizes_;
  std::size_t bytes_ = 0;
  int document_start_ = -1;
};

/// Removes code fences and replaces no-break spaces in indentation or after a colon with spaces.
std::string normalize_yaml(std::string_view text) {
  constexpr std::string_view no_break_space = "\u00a0";
  std::string normalized;
  for_each_line(text, [&](std::string_view line, std::size_t /*number*/) {
    if (line.starts_with('`') && is_code_fence(line)) line = {};
    while (!line.empty()) {
      const bool is_indentation =
          line.starts_with(no_break_space) &&
          (normalized.empty() || std::string_view("\n :-").contains(normalized.back()));
      normalized += is_indentation ? ' ' : line.front();
      line.remove_prefix(is_indentation ? no_break_space.size() : 1);
    }
    normalized += '\n';
  });
  return normalized;
}

/// Returns the lines of `text` that are not UTF-8, by line number.
std::map<std::size_t, std::string_view> find_invalid_lines(std::string_view text) {
  std::map<std::size_t, std::string_view> lines;
  for_each_line(text, [&](std::string_view line, std::size_t number) {
    if (find_invalid_utf8(line)) lines.emplace(number, line);
  });
  return lines;
}

std::vector<YAML::Node> load_documents(const std::string& text) {
  // yaml-cpp reports an unterminated quote only if the text has no trailing line break.
  std::istringstream stream(text.substr(0, text.find_last_not_of(" \t\n") + 1));
  YAML::Parser parser(stream);
  for (LimitChecker checker; parser.HandleNextDocument(checker);) continue;
  return YAML::LoadAll(text);
}

}  // namespace

void read_yaml_documents(std::string_view text, const std::filesystem::path& file,
                         const YamlHandler& on_document) {
  if (text.size() > max_yaml_bytes) {
    throw Error(file,
                fmt::format("YAML is larger than the limit of {} MiB", max_yaml_bytes >> 20U));
  }
  const auto normalized = normalize_yaml(text);
  const auto invalid_lines = find_invalid_lines(normalized);
  try {
    const auto documents = load_documents(normalized);
    for (std::size_t i = 0; i < documents.size(); ++i) {
      const auto invalid_line =
          invalid_lines.lower_bound(i == 0 ? 0 : get_line_number(documents[i]));
      const auto end_line = i + 1 < documents.size() ? get_line_number(documents[i + 1]) : SIZE_MAX;
      const bool is_valid = invalid_line == invalid_lines.end() || invalid_line->first >= end_line;
      if (is_valid && !documents[i].IsNull()) on_document(documents[i]);
    }
  } catch (const YAML::ParserException& error) {
    const auto* hint = normalized.contains("\n\t") ? "; indent with spaces, not tabs" : "";
    throw Error(file, std::max(error.mark.line + 1, 1), "not valid YAML: " + error.msg + hint);
  } catch (const YAML::Exception& error) {
    throw add_location(Error(error.msg), file, std::max(error.mark.line + 1, 1));
  }
  // Reported last, so that the valid documents are read.
  if (!invalid_lines.empty()) {
    const auto& [number, line] = *invalid_lines.begin();
    with_line_context(file, number, [&] { require_utf8(line); });
  }
}

void read_yaml(std::string_view text, const std::filesystem::path& file,
               const YamlHandler& on_document) {
  bool has_document = false;
  read_yaml_documents(text, file, [&](const YAML::Node& document) {
    if (std::exchange(has_document, true)) {
      reject_node(document,
                  "a second document starts here; delete the --- or use consistent indentation");
    }
    on_document(document);
  });
}

void reject_node(const YAML::Node& node, const std::string& message) {
  throw YAML::Exception(node.Mark(), message);
}

std::size_t get_line_number(const YAML::Node& node) { return node.Mark().line + 1; }

void for_each_entry(const YAML::Node& map, std::string (*normalize_key)(std::string_view),
                    const EntryHandler& visit) {
  if (!map.IsMap()) reject_node(map, "expected lines of `name: value`");
  std::set<std::string> seen;
  for (const auto& entry : map) {
    if (!entry.first.IsScalar()) reject_node(entry.first, "expected a scalar key");
    const auto name = normalize_key(entry.first.Scalar());
    if (!seen.insert(name).second)
      reject_node(entry.first, fmt::format("'{}' is given twice", name));
    try {
      visit(name, entry.second);
    } catch (const Error& error) {
      reject_node(entry.first, fmt::format("{}: {}", name, error.what()));
    }
  }
}

}  // namespace vulnlore::formats
