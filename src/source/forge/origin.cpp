#include "source/forge/origin.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "source/forge/url.hpp"

namespace vulnlore::forge {
namespace {

namespace fs = std::filesystem;

bool has_only_allowed_characters(std::string_view text, std::string_view punctuation) {
  return !text.empty() && std::ranges::all_of(text, [&](char c) {
    return is_letter(c) || is_digit(c) || punctuation.contains(c);
  });
}

/// `name` becomes a path under `--repos`, so it must not allow directory traversal.
bool is_safe_name(std::string_view name) {
  return std::ranges::all_of(split_text(name, '/'), [](std::string_view part) {
    return has_only_allowed_characters(part, "-_.~+") && part != "." && part != ".." &&
           to_lower(part) != ".git";
  });
}

}  // namespace

// Accepts `https://host/a/b`, `git@host:a/b` and `host.org/a/b`.
std::optional<RepositoryOrigin> parse_repository_url(std::string_view text) {
  const auto parts = split_url(text);
  auto host = to_lower(parts.host);
  const bool is_host_name =
      host.contains('.') && !host.starts_with('.') && parts.path.contains('/');
  if (parts.scheme.empty() && parts.user.empty() && !is_host_name) return std::nullopt;

  if (host.starts_with("www.")) host.erase(0, 4);
  auto name = parts.path.substr(0, parts.path.find("/-/"));
  // These forges have no nested groups, so path segments after `owner/name` are not part of the
  // name.
  if (host == "github.com" || host == "bitbucket.org" || host == "codeberg.org")
    name = name.substr(0, name.find('/', name.find('/') + 1));
  name = strip_repository_suffixes(name);
  if (!has_only_allowed_characters(host, "-.:") || !is_safe_name(name)) return std::nullopt;
  return RepositoryOrigin{.name = std::string(name), .host = std::move(host)};
}

RepositoryOrigin parse_origin(std::string_view text, const fs::path& base) {
  if (text.starts_with("file://")) text.remove_prefix(7);
  std::error_code error_code;
  auto directory = fs::canonical(base / text, error_code);
  if (error_code) directory = fs::canonical(text, error_code);

  const auto name = strip_repository_suffixes(text);
  if (std::ranges::count(name, '/') == 1 && is_safe_name(name)) {
    return {.name = std::string(name), .host = "github.com", .directory = directory};
  }
  if (error_code) {
    if (auto origin = parse_repository_url(text)) return *origin;
    if (text.contains("://")) throw Error(fmt::format("'{}' is not a repository URL", text));
    directory = text;
  }
  return {.name = directory.string(), .directory = directory};
}

std::optional<CommitLink> parse_commit_link(std::string_view url) {
  const auto fix = parse_commit_url(url);
  const auto origin = fix ? parse_repository_url(fix->repository) : std::nullopt;
  if (!origin) return std::nullopt;
  return CommitLink{*origin, fix->commit};
}

}  // namespace vulnlore::forge
