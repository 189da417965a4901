#include "source/forge/forge.hpp"

#include <fmt/format.h>

#include "base/percent_encoding.hpp"
#include "base/text.hpp"
#include "source/forge/origin.hpp"
#include "source/forge/url.hpp"
#include "source/git/lookup.hpp"

namespace vulnlore::forge {

std::string Forge::make_lines_url(std::string_view path, std::uint32_t first,
                                  std::uint32_t last) const {
  return fmt::format("{}{}{}{}{}{}", file_url_prefix, percent_encode_path(path), line_range_prefix,
                     first, line_range_separator, last);
}

std::optional<Forge> detect_forge(const codebase::Codebase& codebase) {
  if (!codebase.get_commit()) return std::nullopt;
  const auto url = git::get_origin_url(*codebase.get_repository());
  auto origin = parse_repository_url(url);
  if (!origin) return std::nullopt;
  auto& host = origin->host;
  // The port in an SSH URL is not the web server's port.
  if (split_url(url).scheme != "https") host = host.substr(0, host.find(':'));

  const auto make_forge = [&](std::string_view commits, std::string_view files,
                              std::string_view before, std::string_view between) {
    return Forge{
        origin->name, fmt::format("{}/{}/", origin->get_url(), commits),
        fmt::format("{}/{}/{}/", origin->get_url(), files, codebase.get_commit()->to_hex()), before,
        between};
  };
  const auto host_contains = [&](std::string_view word) { return host.contains(word); };
  if (host_contains("gitlab")) return make_forge("-/commit", "-/blob", "#L", "-");
  if (host_contains("bitbucket.org")) return make_forge("commits", "src", "#lines-", ":");
  if (host_contains("codeberg") || host_contains("gitea") || host_contains("forgejo"))
    return make_forge("commit", "src/commit", "#L", "-L");
  return make_forge("commit", "blob", "#L", "-L");
}

bool is_committed(const codebase::Codebase& codebase, const std::string& path,
                  const git::ObjectId& blob) {
  if (codebase.get_root().empty()) return true;
  const auto committed = git::find_file(*codebase.get_repository(), *codebase.get_commit(), path);
  return committed && committed->blob == blob;
}

std::string percent_encode_path(std::string_view path) {
  return vulnlore::encode_percent(path, "/-._~");
}

}  // namespace vulnlore::forge
