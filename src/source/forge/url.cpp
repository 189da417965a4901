#include "source/forge/url.hpp"

#include <algorithm>

namespace vulnlore::forge {
namespace {

/// Removes and returns the prefix of `text` before the first of `delimiters`, or all of `text`.
std::string_view consume_until(std::string_view& text, std::string_view delimiters) {
  const auto prefix = text.substr(0, text.find_first_of(delimiters));
  text.remove_prefix(std::min(text.size(), prefix.size() + 1));
  return prefix;
}

}  // namespace

UrlParts split_url(std::string_view url) {
  UrlParts parts;
  parts.query = consume_until(url, "#");
  auto rest = consume_until(parts.query, "?");
  if (const auto offset = rest.find("://"); offset != std::string_view::npos) {
    parts.scheme = rest.substr(0, offset);
    rest.remove_prefix(offset + 3);
  }
  if (const auto offset = rest.substr(0, rest.find('/')).rfind('@');
      offset != std::string_view::npos) {
    parts.user = rest.substr(0, offset);
    rest.remove_prefix(offset + 1);
  }
  parts.host = consume_until(rest, parts.scheme.empty() && !parts.user.empty() ? ":/" : "/");
  parts.path = rest;
  return parts;
}

std::string_view strip_repository_suffixes(std::string_view name) {
  while (name.ends_with('/')) name.remove_suffix(1);
  if (name.ends_with(".git")) name.remove_suffix(4);
  return name;
}

}  // namespace vulnlore::forge
