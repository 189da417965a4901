#include "source/forge/commit_url.hpp"

#include <algorithm>
#include <initializer_list>
#include <map>

#include "base/text.hpp"
#include "source/forge/url.hpp"

namespace vulnlore::forge {

constexpr auto npos = std::string_view::npos;

bool is_commit_hash(std::string_view text) {
  constexpr std::size_t min_length = 7;
  constexpr std::size_t max_length = 40;
  return text.size() >= min_length && text.size() <= max_length &&
         text.find_first_not_of("0123456789abcdefABCDEF") == npos;
}

std::optional<CommitReference> make_commit_reference(std::string_view repository,
                                                     std::string_view commit) {
  const auto is_alphanumeric = [](char c) { return is_letter(c) || is_digit(c); };
  commit = {commit.begin(), std::ranges::find_if_not(commit, is_alphanumeric)};
  repository = strip_repository_suffixes(repository);
  if (repository.empty() || !is_commit_hash(commit)) return std::nullopt;
  return CommitReference{std::string(repository), to_lower(commit)};
}

namespace {

/// A URL split at its path, which starts and ends with a slash so that markers match any segment.
struct Page {
  std::string site;
  std::string path;
  std::map<std::string, std::string> parameters;

  [[nodiscard]] std::string get_parameter(const std::string& name) const {
    const auto found = parameters.find(name);
    return found == parameters.end() ? "" : found->second;
  }

  /// Returns the URL up to the first of `markers`, or "" if the path contains none.
  [[nodiscard]] std::string get_url_before(std::initializer_list<std::string_view> markers) const {
    auto offset = npos;
    for (const auto marker : markers) offset = std::min(offset, path.find(marker));
    return offset == npos ? "" : site + path.substr(0, offset);
  }
};

Page parse_page(std::string_view url) {
  const auto parts = split_url(url);
  Page page{std::string(url.begin(), parts.host.end()), "/" + std::string(parts.path)};
  if (!page.path.ends_with('/')) page.path += '/';
  // gitweb separates parameters with semicolons, which records often escape.
  std::string query(parts.query);
  for (const auto* separator : {"&amp;", "%3B", "%3b", "&"}) {
    query = replace_all(query, separator, ";");
  }
  query = replace_all(query, "%2F", "/");
  for (const auto pair : split_text(query, ';')) {
    if (const auto offset = pair.find('='); offset != npos) {
      page.parameters.emplace(pair.substr(0, offset), pair.substr(offset + 1));
    }
  }
  return page;
}

/// Parses "git.kernel.org/stable/c/HASH". The stable repository also has all mainline commits.
std::optional<CommitReference> parse_kernel_page(const Page& page) {
  if (!page.site.ends_with("git.kernel.org")) return std::nullopt;
  for (const std::string_view prefix : {"/stable/c/", "/torvalds/c/", "/linus/"}) {
    if (!page.path.starts_with(prefix)) continue;
    return make_commit_reference("https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux",
                                 page.path.substr(prefix.size()));
  }
  return std::nullopt;
}

/// Parses "/gitweb/?p=name.git;a=commit;h=HASH" (any order) or "/name.git?a=commit;h=HASH".
std::optional<CommitReference> parse_gitweb_page(const Page& page) {
  const auto action = page.get_parameter("a");
  if (!action.starts_with("commit") && action != "patch") return std::nullopt;
  const auto project = page.get_parameter("p");
  auto repository = page.site + page.path;
  if (!project.empty()) {
    if (page.path.contains("/gitweb")) repository = page.get_url_before({"/gitweb"}) + '/';
    if (repository.ends_with("//git.kernel.org/")) repository += "pub/scm/";
  }
  return make_commit_reference(repository + project, page.get_parameter("h"));
}

/// Parses cgit's "/name.git/commit/FILE?h=BRANCH&id=HASH", and the patch and diff views.
std::optional<CommitReference> parse_cgit_page(const Page& page) {
  const auto commit = page.get_parameter("id");
  auto repository = page.get_url_before({"/commit/"});
  // Patch trackers use the same URLs with decimal ids, and `id2` selects a range of commits.
  if (repository.empty() && std::ranges::any_of(commit, is_letter) &&
      !page.parameters.contains("id2")) {
    repository = page.get_url_before({"/patch/", "/diff/", "/rawdiff/"});
  }
  // Legacy kernel.org URLs use /cgit/, but the repositories are under /pub/scm/.
  return make_commit_reference(
      replace_all(repository, "git.kernel.org/cgit/", "git.kernel.org/pub/scm/"), commit);
}

/// Parses GitLab's "/-/merge_requests/7/diffs?commit_id=HASH".
std::optional<CommitReference> parse_merge_request_page(const Page& page) {
  return make_commit_reference(page.get_url_before({"/-/merge_requests/", "/merge_requests/"}),
                               page.get_parameter("commit_id"));
}

/// GitHub, GitLab, Bitbucket, Gitea, Gitiles and gitweb put a marker segment before the hash.
std::optional<CommitReference> parse_commit_path(const Page& page) {
  for (const std::string_view marker : {"/-/commit/", "/-/commits/", "/commit/", "/commits/", "/+/",
                                        "/commitdiff/", "/commitdiff_plain/", ".git/patch/"}) {
    const auto offset = page.path.rfind(marker);
    if (offset == npos) continue;
    auto reference = make_commit_reference(
        page.get_url_before({page.path.substr(offset), "/pull/", "/pulls/", "/pull-requests/"}),
        page.path.substr(offset + marker.size()));
    if (reference) return reference;
  }
  return std::nullopt;
}

}  // namespace

std::optional<CommitReference> parse_commit_url(std::string_view url) {
  const auto page = parse_page(url);
  for (const auto parse : {parse_kernel_page, parse_gitweb_page, parse_cgit_page,
                           parse_merge_request_page, parse_commit_path}) {
    if (auto reference = parse(page)) return reference;
  }
  return std::nullopt;
}

}  // namespace vulnlore::forge
