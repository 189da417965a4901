#include "ml/transformer/download.hpp"

#include <curl/curl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/sha.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cstdio>
#include <thread>

#include "base/directory_lock.hpp"
#include "base/error.hpp"
#include "base/execution_context.hpp"
#include "base/files.hpp"
#include "base/handle.hpp"
#include "base/logging.hpp"
#include "base/text.hpp"
#include "ml/transformer/weight_files.hpp"

namespace vulnlore::transformer {
namespace {

namespace fs = std::filesystem;
using Request = Handle<CURL, curl_easy_cleanup>;

constexpr int max_attempts = 3;
constexpr int max_backoff_count = 5;
constexpr std::chrono::seconds max_retry_delay{300};
constexpr std::size_t megabyte = 1'000'000;

Request make_request(const std::string& url, const HubSettings& hub) {
  Request request(curl_easy_init());
  auto* curl = request.get();
  curl_easy_setopt(curl, CURLOPT_URL, url.c_str());
  curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(curl, CURLOPT_USERAGENT, "vulnlore");
  curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
  curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, hub.timeout_seconds);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, hub.timeout_seconds);
  if (!hub.certificates.empty()) curl_easy_setopt(curl, CURLOPT_CAINFO, hub.certificates.c_str());
  if (!hub.token.empty()) {
    // libcurl does not forward the token on a redirect to another host.
    curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
    curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, hub.token.c_str());
  }
  return request;
}

long get_http_status(const Request& request) {
  long status = 0;
  curl_easy_getinfo(request.get(), CURLINFO_RESPONSE_CODE, &status);
  return status;
}

/// Returns header `name` from the first response in the redirect chain that has it, or "".
std::string find_header(const Request& request, const char* name) {
  for (int response = 0;; ++response) {
    curl_header* header = nullptr;
    const auto code = curl_easy_header(request.get(), name, 0, CURLH_HEADER, response, &header);
    if (code == CURLHE_OK) return header->value;
    if (code != CURLHE_MISSING) return "";
  }
}

[[noreturn]] void throw_download_error(const std::string& url, const Request& request,
                                       CURLcode code) {
  std::string reason = curl_easy_strerror(code);
  if (const auto status = get_http_status(request); status == 401 || status == 403) {
    reason = fmt::format("HTTP {}: the model does not exist or requires HF_TOKEN", status);
  } else if (status >= 400) {
    reason = fmt::format("HTTP {}", status);
  }
  // `hub_message` reports causes such as a gated model or an expired token.
  if (const auto hub_message = find_header(request, "x-error-message"); !hub_message.empty()) {
    reason += fmt::format(" (hub message: {})", hub_message);
  }
  throw Error(fmt::format("cannot download {}: {}", url, reason));
}

/// Performs `request`, and repeats it while the server is rate limiting or temporarily unavailable.
/// The delay doubles after each attempt, and is at least the server's Retry-After.
CURLcode perform_with_backoff(const Request& request, const HubSettings& hub) {
  using namespace std::chrono_literals;
  auto backoff = hub.initial_retry_delay;
  for (int retry_count = 0;; ++retry_count, backoff *= 2) {
    const auto code = curl_easy_perform(request.get());
    const auto status = get_http_status(request);
    const bool is_transient = status == 429 || (status >= 502 && status <= 504);
    if (code != CURLE_HTTP_RETURNED_ERROR || !is_transient || retry_count == max_backoff_count) {
      return code;
    }
    curl_off_t retry_after = 0;
    curl_easy_getinfo(request.get(), CURLINFO_RETRY_AFTER, &retry_after);
    if (retry_after > max_retry_delay.count()) return code;
    const auto delay =
        std::max<std::chrono::milliseconds>(backoff, std::chrono::seconds(retry_after));
    log_info(
        fmt::format("HTTP {} from the hub; retrying in {:g} s", status, delay.count() / 1000.0));
    for (auto remaining = delay; remaining > 0ms; remaining -= 100ms) {
      throw_if_cancelled();
      std::this_thread::sleep_for(std::min(remaining, 100ms));
    }
  }
}

/// Hashes are used as file names, so only lowercase hexadecimal digits are accepted.
bool is_hash(std::string_view text) {
  return !text.empty() && text.size() <= 64 &&
         text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

struct Transfer {
  std::FILE* stream;
  std::size_t size;
  Progress* progress;
};

std::size_t write_response_chunk(char* bytes, std::size_t /*item_size*/, std::size_t count,
                                 void* state) {
  auto& transfer = *static_cast<Transfer*>(state);
  try {
    transfer.progress->advance((transfer.size + count) / megabyte - transfer.size / megabyte);
  } catch (const Cancelled&) {
    return CURL_WRITEFUNC_ERROR;  // Exceptions must not propagate through libcurl.
  }
  transfer.size += count;
  return std::fwrite(bytes, 1, count, transfer.stream);
}

void resume_download(const RemoteFile& file, const fs::path& partial, std::FILE* stream,
                     const HubSettings& hub) {
  for (int attempt = 1;; ++attempt) {
    const auto downloaded_size = fs::file_size(partial);
    if (downloaded_size > 0 && downloaded_size == file.size) return;
    Progress progress("megabytes of " + file.url.substr(file.url.rfind('/') + 1),
                      file.size.value_or(0) / megabyte);
    progress.advance(downloaded_size / megabyte);
    Transfer transfer{stream, downloaded_size, &progress};
    const auto request = make_request(file.url, hub);
    curl_easy_setopt(request.get(), CURLOPT_RESUME_FROM_LARGE,
                     static_cast<curl_off_t>(downloaded_size));
    curl_easy_setopt(request.get(), CURLOPT_WRITEFUNCTION, write_response_chunk);
    curl_easy_setopt(request.get(), CURLOPT_WRITEDATA, &transfer);
    const auto code = perform_with_backoff(request, hub);
    if (std::fflush(stream) != 0) throw Error(partial, "cannot write: " + get_errno_message());
    if (code == CURLE_OK) return;
    if (code == CURLE_RANGE_ERROR) fs::resize_file(partial, 0);
    if (attempt == max_attempts || code == CURLE_HTTP_RETURNED_ERROR) {
      throw_download_error(file.url, request, code);
    }
  }
}

bool is_intact(const RemoteFile& file, const fs::path& partial) {
  const auto size = fs::file_size(partial);
  if (file.size && size != *file.size) return false;
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  if (file.etag.size() != 2 * digest.size() || size == 0) return true;
  SHA256(read_weight_file(partial).get_values<unsigned char>().data(), size, digest.data());
  return fmt::format("{:02x}", fmt::join(digest, "")) == file.etag;
}

}  // namespace

std::optional<RemoteFile> find_remote_file(const std::string& url, const HubSettings& hub) {
  const auto request = make_request(url, hub);
  curl_easy_setopt(request.get(), CURLOPT_NOBODY, 1L);
  const auto code = perform_with_backoff(request, hub);
  RemoteFile file{url, find_header(request, "x-repo-commit"),
                  find_header(request, "x-linked-etag")};
  // For an LFS file the metadata is in the redirect, whose target may reject every method but GET.
  if (code != CURLE_OK && file.etag.empty()) {
    if (get_http_status(request) == 404) return std::nullopt;
    throw_download_error(url, request, code);
  }
  if (file.etag.empty()) file.etag = find_header(request, "etag");
  if (file.etag.starts_with("W/")) file.etag.erase(0, 2);
  std::erase(file.etag, '"');
  if (!is_hash(file.commit) || !is_hash(file.etag)) {
    throw Error(fmt::format(
        "cannot download {}: the server is not a Hugging Face hub (invalid commit or ETag header)",
        url));
  }
  curl_off_t size = -1;
  curl_easy_getinfo(request.get(), CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &size);
  if (code != CURLE_OK) size = -1;
  const auto linked_size = find_header(request, "x-linked-size");
  std::from_chars(linked_size.data(), linked_size.data() + linked_size.size(), size);
  if (size >= 0) file.size = size;
  return file;
}

void download_file(const RemoteFile& file, const fs::path& blob, const HubSettings& hub) {
  if (fs::exists(blob)) return;
  const DirectoryLock lock(blob.parent_path(), DirectoryLock::Mode::blocking);
  // Another process may have downloaded `blob` while this process waited for the lock.
  if (fs::exists(blob)) return;
  const fs::path partial = blob.string() + ".incomplete";
  const Handle<std::FILE, fclose> stream(std::fopen(partial.c_str(), "ab"));
  if (!stream) throw Error(partial, "cannot write: " + get_errno_message());
  resume_download(file, partial, stream.get(), hub);
  if (!is_intact(file, partial)) {
    fs::remove(partial);
    throw Error(fmt::format("cannot download {}: size or checksum mismatch", file.url));
  }
  fsync(fileno(stream.get()));
  fs::rename(partial, blob);
}

}  // namespace vulnlore::transformer
