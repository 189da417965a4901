#include "ml/transformer/hub.hpp"

#include <fmt/format.h>
#include <httplib.h>
#include <unistd.h>

#include <atomic>
#include <thread>
#include <utility>

#include "base/files.hpp"
#include "base/hash.hpp"
#include "ml/transformer/model.hpp"
#include "support/helpers.hpp"
#include "support/scratch_directory.hpp"
#include "support/tagging.hpp"

namespace vulnlore::testing {
namespace {

using namespace transformer;
namespace fs = std::filesystem;

/// Serves the tiny encoders through a mock of the Hugging Face hub API.
class HubDownloadTest : public ::testing::Test {
 protected:
  HubDownloadTest() {
    server.Get("/tiny/(\\w+)/resolve/\\w+/(.+)",
               [&](const auto& request, auto& response) { handle_request(request, response); });
    hub.endpoint = fmt::format("http://127.0.0.1:{}", server.bind_to_any_port("127.0.0.1"));
    listener = std::jthread([&] { server.listen_after_bind(); });
    server.wait_until_ready();
  }
  ~HubDownloadTest() override { server.stop(); }

  void handle_request(const httplib::Request& request, httplib::Response& response) {
    if (request.method == failing_method && failure_count-- > 0) {
      response.status = failure_status;
      response.set_header("Retry-After", retry_after);
      return;
    }
    const auto file = get_tiny_encoder_path(request.matches[1]) / request.matches[2].str();
    if (!fs::exists(file)) {
      response.status = 404;
      return;
    }
    const auto bytes = read_file(file, 1 << 20);
    const bool is_weights = bytes.size() > 50'000;
    response.set_header("X-Repo-Commit", "c0ffee");
    if (is_weights && large_file_handler) {
      large_file_handler(request, response);
      return;
    }
    response.set_header("ETag", is_weights && !weights_etag.empty()
                                    ? weights_etag
                                    : fmt::format("\"{:x}\"", hash_bytes(bytes)));
    response.set_content_provider(
        bytes.size(), "application/octet-stream",
        [=, this](std::size_t offset, std::size_t length, httplib::DataSink& sink) {
          if (is_weights) length = std::min<std::size_t>(length, remaining_bytes);
          if (is_weights) remaining_bytes -= length;
          return length > 0 && sink.write(&bytes[offset], length);
        });
  }

  ScratchDirectory scratch;
  HubSettings hub{.cache = scratch / "hub", .initial_retry_delay = std::chrono::milliseconds(1)};
  /// The next `failure_count` requests with `failing_method` get `failure_status`.
  std::atomic<int> failure_count = 0;
  std::string failing_method = "HEAD";
  int failure_status = 429;
  std::string retry_after = "0";
  /// The number of weight bytes to send before the connection is closed.
  std::atomic<std::size_t> remaining_bytes = SIZE_MAX;
  std::string weights_etag;
  /// If set, handles requests for weight files.
  httplib::Server::Handler large_file_handler;
  httplib::Server server;
  std::jthread listener;
};

TEST_F(HubDownloadTest, CachesModelInStandardLayoutForOfflineUse) {
  for (const std::string family : {"bert", "roberta", "electra"}) {
    const auto directory = fetch_model("tiny/" + family, hub);
    EXPECT_EQ(directory, hub.cache / ("models--tiny--" + family) / "snapshots/c0ffee");
    EXPECT_EQ(load_model_directory(directory).config.family, family);
  }
  EXPECT_EQ(scratch.read_file("hub/models--tiny--bert/refs/main"), "c0ffee");
  server.stop();
  listener.join();
  EXPECT_TRUE(fs::is_symlink(fetch_model("tiny/bert", hub) / "config.json"));
}

TEST_F(HubDownloadTest, ResumesInterruptedDownload) {
  const auto size = fs::file_size(get_tiny_encoder_path() / "model.safetensors");
  remaining_bytes = 40'000;
  EXPECT_THAT(get_error_message([&] { fetch_model("tiny/bert", hub); }),
              HasSubstr("model.safetensors"));
  EXPECT_FALSE(fs::exists(hub.cache / "models--tiny--bert/snapshots"));
  remaining_bytes = size - 40'000;
  EXPECT_EQ(read_file(fetch_model("tiny/bert", hub) / "model.safetensors", size),
            read_file(get_tiny_encoder_path() / "model.safetensors", size));
}

TEST_F(HubDownloadTest, WaitsForRetryAfterWhenRateLimited) {
  failure_count = 1;
  retry_after = "1";
  const auto start_time = std::chrono::steady_clock::now();
  EXPECT_TRUE(fs::exists(fetch_model("tiny/bert", hub) / "model.safetensors"));
  EXPECT_GE(std::chrono::steady_clock::now() - start_time, std::chrono::seconds(1));
}

TEST_F(HubDownloadTest, RetriesTransferWhileUnavailable) {
  failure_count = 5;
  failing_method = "GET";
  failure_status = 503;
  EXPECT_EQ(load_model_directory(fetch_model("tiny/bert", hub)).config.family, "bert");
}

TEST_F(HubDownloadTest, StopsAfterFiveRetries) {
  failure_count = 100;
  EXPECT_THAT(get_error_message([&] { fetch_model("tiny/bert", hub); }), HasSubstr("HTTP 429"));
  EXPECT_EQ(failure_count, 94);
}

TEST_F(HubDownloadTest, DoesNotWaitForLongRetryAfter) {
  failure_count = 100;
  retry_after = "3600";
  EXPECT_THAT(get_error_message([&] { fetch_model("tiny/bert", hub); }), HasSubstr("HTTP 429"));
  EXPECT_EQ(failure_count, 99);
}

TEST_F(HubDownloadTest, VerifiesChecksum) {
  weights_etag = std::string(64, 'a');
  EXPECT_THAT(get_error_message([&] { fetch_model("tiny/bert", hub); }), HasSubstr("checksum"));
  EXPECT_FALSE(fs::exists(hub.cache / "models--tiny--bert/blobs" / weights_etag));
  weights_etag =
      scratch
          .run_shell("sha256sum " +
                     quote_for_shell((get_tiny_encoder_path() / "model.safetensors").string()))
          .out.substr(0, 64);
  EXPECT_TRUE(fs::exists(fetch_model("tiny/bert", hub) / "model.safetensors"));
}

TEST_F(HubDownloadTest, ReportsUnavailableModel) {
  EXPECT_THAT(get_error_message([&] { fetch_model("tiny/absent", hub); }),
              HasSubstr("tiny/absent: no such directory"));
  EXPECT_FALSE(fs::exists(hub.cache));
}

TEST_F(HubDownloadTest, RejectsEtagThatIsNotHash) {
  weights_etag = "../elsewhere";
  EXPECT_THAT(get_error_message([&] { fetch_model("tiny/bert", hub); }),
              HasSubstr("not a Hugging Face hub"));
}

TEST_F(HubDownloadTest, ReportsUncachedModelWhenOffline) {
  hub.offline = true;
  EXPECT_THAT(get_error_message([&] { fetch_model("tiny/bert", hub); }),
              HasSubstr("HF_HUB_OFFLINE"));
}

TEST(HubNameTest, RejectsPaths) {
  EXPECT_FALSE(is_hub_name("../bert") || is_hub_name("/bert") || is_hub_name("a/b/c"));
}

TEST_F(HubDownloadTest, FollowsRedirectToGetOnlyStoreWithoutToken) {
  const auto weights = read_file(get_tiny_encoder_path() / "model.safetensors", 1 << 20);
  std::atomic<int> tokens_at_hub = 0;
  std::atomic<int> tokens_at_store = 0;
  httplib::Server store;
  store.Get("/signed", [&](const auto& request, auto& response) {
    tokens_at_store += request.has_header("Authorization");
    if (request.method != "GET") response.status = 403;
    response.set_content(request.method == "GET" ? weights : "refused", "text/plain");
  });
  const auto link = fmt::format("http://127.0.0.1:{}/signed", store.bind_to_any_port("127.0.0.1"));
  const std::jthread store_thread([&] { store.listen_after_bind(); });
  store.wait_until_ready();
  large_file_handler = [&](const auto& request, auto& response) {
    tokens_at_hub += request.get_header_value("Authorization") == "Bearer secret";
    response.set_header("X-Linked-ETag", "\"abc\"");
    response.set_header("X-Linked-Size", std::to_string(weights.size()));
    response.set_redirect(link);
  };
  hub.token = "secret";
  EXPECT_EQ(get_error_message([&] { fetch_model("tiny/bert", hub); }), "nothing was thrown");
  store.stop();
  EXPECT_EQ(scratch.read_file("hub/models--tiny--bert/blobs/abc"), weights);
  EXPECT_EQ(tokens_at_hub, 2);
  EXPECT_EQ(tokens_at_store, 0);
}

TEST_F(HubDownloadTest, ReportsServerErrorMessage) {
  large_file_handler = [](const auto& /*request*/, auto& response) {
    response.status = 403;
    response.set_header("X-Error-Message", "Access is restricted");
  };
  EXPECT_THAT(get_error_message([&] { fetch_model("tiny/bert", hub); }),
              HasSubstr("Access is restricted"));
}

TEST(HubSettingsTest, ReadsEnvironmentLikeOfficialClient) {
  const ScratchDirectory scratch;
  scratch.write_file("models/token", "stored\n");
  const auto read_settings_with = [&](std::vector<std::string> variables) {
    variables.insert(variables.end(), {"HOME=" + scratch.get_path().string(), "HF_HOME=~/models"});
    std::vector<char*> pointers;
    pointers.reserve(variables.size() + 1);
    for (auto& variable : variables) pointers.push_back(variable.data());
    pointers.push_back(nullptr);
    auto* const original_environment = std::exchange(environ, pointers.data());
    auto hub = read_hub_settings();
    environ = original_environment;
    return hub;
  };
  EXPECT_EQ(read_settings_with({}).cache, scratch / "models/hub");
  EXPECT_EQ(read_settings_with({}).token, "stored");
  EXPECT_EQ(read_settings_with({"HF_TOKEN=given\n"}).token, "given");
  EXPECT_EQ(read_settings_with({"HF_HUB_DISABLE_IMPLICIT_TOKEN=1"}).token, "");
}

}  // namespace
}  // namespace vulnlore::testing
