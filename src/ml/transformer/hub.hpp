#pragma once

// Downloads models by Hugging Face name into the cache directory that the official clients use.

#include <chrono>
#include <filesystem>
#include <string>
#include <string_view>

namespace vulnlore::transformer {

struct HubSettings {
  std::string endpoint;
  std::filesystem::path cache;
  std::string token;
  /// The path of a CA bundle; empty for the default bundle.
  std::string certificates;
  /// The timeout for a stalled transfer.
  long timeout_seconds = 10;
  /// The delay before the first retry after HTTP 429, 502, 503 or 504.
  std::chrono::milliseconds initial_retry_delay{1000};
  bool offline = false;
};

/// Reads HF_ENDPOINT, HF_HOME, HF_HUB_CACHE, HF_HUB_OFFLINE, HF_TOKEN and related variables.
HubSettings read_hub_settings();

/// Returns true if `name` has the form "name" or "owner/name".
bool is_hub_name(std::string_view name);

/// Returns the model's directory. Uses the network only if the cached model is incomplete.
std::filesystem::path fetch_model(const std::string& name, const HubSettings& hub);

}  // namespace vulnlore::transformer
