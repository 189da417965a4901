#pragma once

#include <cstdint>
#include <memory>
#include <vector>

struct TSLanguage;

namespace vulnlore::syntax {

/// A grammar with a dense parse-table row for every state. The generated table stores most states
/// as sparse lists, and searching them takes 10% of the parse time.
class UnpackedLanguage {
 public:
  explicit UnpackedLanguage(const TSLanguage& packed);

  [[nodiscard]] const TSLanguage* get() const { return language_.get(); }

 private:
  std::vector<std::uint16_t> table_;
  std::shared_ptr<TSLanguage> language_;
};

}  // namespace vulnlore::syntax
