#include "ml/transformer/hub.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <set>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/logging.hpp"
#include "base/text.hpp"
#include "ml/transformer/config.hpp"
#include "ml/transformer/download.hpp"

namespace vulnlore::transformer {
namespace {

namespace fs = std::filesystem;

/// Returns the value of the first non-empty variable in `names`, or `fallback`.
std::string get_environment_value(std::initializer_list<const char*> names,
                                  const std::string& fallback = "") {
  for (const auto* name : names) {
    const char* value = std::getenv(name);
    if (value != nullptr && *value != '\0') return value;
  }
  return fallback;
}

std::string read_trimmed_file(const fs::path& file) {
  return fs::is_regular_file(file) ? std::string(trim_whitespace(read_file(file, 4096))) : "";
}

/// Expands a leading "~/", which no shell expands in container or CI settings.
std::string get_environment_path(std::initializer_list<const char*> names,
                                 const std::string& fallback) {
  const auto path = get_environment_value(names, fallback);
  return path.starts_with("~/") ? get_environment_value({"HOME"}) + path.substr(1) : path;
}

bool is_environment_flag_set(std::initializer_list<const char*> names) {
  return std::set<std::string>{"1", "on", "yes", "true"}.contains(
      to_lower(get_environment_value(names)));
}

std::string read_token(const std::string& home) {
  if (is_environment_flag_set({"HF_HUB_DISABLE_IMPLICIT_TOKEN"})) return "";
  const std::string token(
      trim_whitespace(get_environment_value({"HF_TOKEN", "HUGGING_FACE_HUB_TOKEN"})));
  return token.empty() ? read_trimmed_file(get_environment_path({"HF_TOKEN_PATH"}, home + "/token"))
                       : token;
}

/// Returns true if `has_file` is true for a configuration, a tokenizer and a weight file.
bool is_model_complete(const auto& has_file) {
  return has_file("config.json") &&
         (has_file("tokenizer.json") || has_file("vocab.txt") ||
          (has_file("vocab.json") && has_file("merges.txt"))) &&
         (has_file("model.safetensors") || has_file("pytorch_model.bin"));
}

fs::path download_model(const std::string& name, const fs::path& model_cache,
                        const HubSettings& hub) {
  std::string revision = "main";
  std::map<std::string, std::string> etags;
  const auto fetch_file = [&](const std::string& file) {
    const auto url = fmt::format("{}/{}/resolve/{}/{}", hub.endpoint, name, revision, file);
    const auto remote = find_remote_file(url, hub);
    if (!remote) return false;
    // Pins the remaining files to the same commit, in case the branch moves.
    if (etags.empty()) revision = remote->commit;
    download_file(*remote, model_cache / "blobs" / remote->etag, hub);
    etags[file] = remote->etag;
    // Validates the configuration first, to avoid downloading the weights of an unsupported model.
    if (file == "config.json") {
      parse_config(read_file(model_cache / "blobs" / remote->etag, std::size_t{1} << 24), name);
    }
    return true;
  };
  log_info(fmt::format("downloading {} into {}", name, hub.cache.string()));
  if (!is_model_complete(fetch_file)) {
    throw Error(name, etags.empty()
                          ? "no such directory, and no such model at " + hub.endpoint
                          : "the hub repository has no tokenizer or no unsharded weight file");
  }
  fetch_file("tokenizer_config.json");

  auto snapshot = model_cache / "snapshots" / revision;
  fs::create_directories(snapshot);
  for (const auto& [file, etag] : etags) {
    std::error_code ignored_error;
    fs::create_symlink(fs::path("../../blobs") / etag, snapshot / file, ignored_error);
  }
  fs::create_directories(model_cache / "refs");
  write_file(model_cache / "refs" / "main", revision);
  return snapshot;
}

}  // namespace

HubSettings read_hub_settings() {
  const auto home = get_environment_path(
      {"HF_HOME"}, get_environment_value({"XDG_CACHE_HOME"}, "~/.cache") + "/huggingface");
  HubSettings hub{
      .endpoint = get_environment_value({"HF_ENDPOINT"}, "https://huggingface.co"),
      .cache = get_environment_path({"HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE"}, home + "/hub"),
      .token = read_token(home),
      .certificates =
          get_environment_value({"REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE"}),
      .offline = is_environment_flag_set({"HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"}),
  };
  while (hub.endpoint.ends_with('/')) hub.endpoint.pop_back();
  const auto seconds =
      std::strtol(get_environment_value({"HF_HUB_DOWNLOAD_TIMEOUT"}).c_str(), nullptr, 10);
  if (seconds > 0) hub.timeout_seconds = seconds;
  return hub;
}

bool is_hub_name(std::string_view name) {
  const auto is_word_character = [](char c) { return is_letter(c) || is_digit(c) || c == '_'; };
  const auto parts = split_text(name, '/');
  return parts.size() <= 2 && std::ranges::all_of(parts, [&](std::string_view part) {
           return !part.empty() && is_word_character(part.front()) &&
                  std::ranges::all_of(
                      part, [&](char c) { return is_word_character(c) || c == '-' || c == '.'; });
         });
}

fs::path fetch_model(const std::string& name, const HubSettings& hub) {
  const auto model_cache =
      hub.cache / fmt::format("models--{}", fmt::join(split_text(name, '/'), "--"));
  auto snapshot = model_cache / "snapshots" / read_trimmed_file(model_cache / "refs" / "main");
  if (is_model_complete([&](const char* file) { return fs::exists(snapshot / file); }))
    return snapshot;
  if (hub.offline) {
    throw Error(name, "no such directory, and not in the cache while HF_HUB_OFFLINE is set");
  }
  return download_model(name, model_cache, hub);
}

}  // namespace vulnlore::transformer
