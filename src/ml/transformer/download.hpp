#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>

#include "ml/transformer/hub.hpp"

namespace vulnlore::transformer {

struct RemoteFile {
  std::string url;
  std::string commit;
  /// The content hash: SHA-256 for an LFS file, otherwise the git blob id.
  std::string etag;
  std::optional<std::size_t> size;
};

/// Returns nullopt if the hub responds with HTTP 404.
std::optional<RemoteFile> find_remote_file(const std::string& url, const HubSettings& hub);

/// `blob` is created only after the download is complete and verified. Partial data is stored in
/// BLOB.incomplete, from which a later call resumes.
void download_file(const RemoteFile& file, const std::filesystem::path& blob,
                   const HubSettings& hub);

}  // namespace vulnlore::transformer
