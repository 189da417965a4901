#include "corpus/mining/distributed_mining.hpp"

#include <map>
#include <memory>

#include "base/atomic_output.hpp"
#include "base/files.hpp"
#include "base/logging.hpp"
#include "base/storage/binary.hpp"
#include "corpus/store/schema.hpp"
#include "corpus/store/shard.hpp"

namespace vulnlore::mining {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_shard_bytes = std::size_t{16} << 30;

/// Temporary shard file, deleted by the destructor.
class ShardFile {
 public:
  /// `compressed` is the result of `read_compressed`, or empty for a new shard.
  explicit ShardFile(const fs::path& sibling_path, std::string_view compressed = {})
      : path_(make_temporary_path(sibling_path)) {
    if (compressed.empty()) return;
    const auto bytes = storage::decompress_frame(compressed, max_shard_bytes);
    if (!bytes) throw Error("cannot decompress a received shard: the data is corrupt");
    write_file(path_, *bytes);
  }
  ShardFile(const ShardFile&) = delete;
  ShardFile& operator=(const ShardFile&) = delete;
  ~ShardFile() { std::remove(path_.c_str()); }

  [[nodiscard]] storage::Database open_database() const {
    auto database = store::open_corpus(path_, storage::Database::Access::create);
    // Durability is unnecessary, because a lost shard is mined again.
    database.execute_script("PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY");
    return database;
  }
  [[nodiscard]] std::string read_compressed() const {
    return storage::compress_frame(read_file(path_, max_shard_bytes), 1);
  }

 private:
  fs::path path_;
};

/// Paths are absolute, because a worker has a different current directory.
struct MiningTask {
  struct Fix {
    std::string name, host, directory, commit, location;
    store::FixMetadata metadata;

    void fields(auto& io) {
      io(name, host, directory, commit, location, metadata.advisory, metadata.cwe, metadata.source,
         metadata.split);
    }
  };

  std::vector<Fix> fixes;
  std::string clones;
  MiningConfig config;
  std::string shard;

  void fields(auto& io) {
    io(fixes, clones, config.clones.offline, config.clones.allowed_hosts, config.pairs_only, shard);
  }
};

struct MiningTaskResult {
  std::size_t warning_count = 0;
  std::string shard;

  void fields(auto& io) { io(warning_count, shard); }
};

std::string serialize_mining_task(const RepositoryFixes& fixes, const MiningConfig& config,
                                  const fs::path& corpus) {
  MiningTask task{.clones = absolute(config.clones.directory), .config = config};
  for (const auto* fix : fixes) {
    const auto& [name, host, directory] = *fix->origin;
    task.fixes.push_back({name, host, directory.empty() ? directory : absolute(directory),
                          fix->commit, fix->location, fix->metadata});
  }
  const ShardFile file(corpus);
  auto shard = file.open_database();
  store::initialize_shard(shard, corpus, task.fixes.front().name);
  task.shard = file.read_compressed();
  return storage::to_bytes(task);
}

}  // namespace

std::size_t mine_distributed(std::span<const ListedFix> fixes, const MiningConfig& config,
                             const fs::path& corpus, const TaskExecutor& executor) {
  auto database = store::open_corpus(corpus, storage::Database::Access::create);
  const auto repositories = group_by_repository(fixes);
  std::vector<std::string> tasks;
  tasks.reserve(repositories.size());
  for (const auto& repository_fixes : repositories)
    tasks.push_back(serialize_mining_task(repository_fixes, config, corpus));

  // Merges shards in the order of a local run, because split assignment depends on row ids.
  std::map<std::size_t, std::unique_ptr<ShardFile>> pending_shards;
  const auto merge_next_shard = [&] {
    if (const auto file = std::move(pending_shards.extract(pending_shards.begin()).mapped())) {
      auto shard = file->open_database();
      store::merge_shard(shard, database);
    }
  };
  std::size_t warning_count = 0;
  std::size_t merged_count = 0;
  Progress progress("Mining repositories", tasks.size());
  executor(tasks, [&](const TaskResult& task_result) {
    auto& file = pending_shards[task_result.task_index];
    if (task_result.error.empty()) {
      const auto result = storage::from_bytes<MiningTaskResult>(task_result.result);
      warning_count += result.warning_count;
      file = std::make_unique<ShardFile>(corpus, result.shard);
    } else {
      ++warning_count;
      record_repository_failure(repositories.at(task_result.task_index), task_result.error,
                                database);
    }
    for (; pending_shards.contains(merged_count); ++merged_count) merge_next_shard();
    progress.advance();
  });
  return warning_count;
}

std::string execute_mining_task(std::string_view task, const fs::path& directory) {
  auto [listed, clones, config, initial_shard] = storage::from_bytes<MiningTask>(task);
  config.clones.directory = clones;
  std::vector<ListedFix> fixes;
  fixes.reserve(listed.size());
  for (const auto& fix : listed) {
    fixes.push_back({forge::RepositoryOrigin{fix.name, fix.host, fix.directory}, fix.commit,
                     fix.metadata, fix.location});
  }
  const ShardFile file(directory / "shard", initial_shard);
  auto shard = file.open_database();
  const auto warning_count = mine_fixes(fixes, config, shard);
  return storage::to_bytes(MiningTaskResult{warning_count, file.read_compressed()});
}

}  // namespace vulnlore::mining
