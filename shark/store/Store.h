// The code cache's files. A Store is one process's view of them: the packs that it has mapped, and the entries that it
// has yet to write. It treats an entry as bytes, is thread-safe, and never touches the heap.
//
// Any number of processes share a directory without locks: a pack is renamed into place whole, and each entry is
// checked against its digest when it is read.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "shark/store/Pack.h"

namespace thresher::shark {

class Store {
 public:
  struct Options {
    std::string path;
    std::string readOnlyPath;  // may be empty
    uint64_t sizeLimit;
    uint64_t program;
  };
  struct Candidate {
    Row row;
    std::shared_ptr<const Pack> pack;
    size_t index = 0;
    std::shared_ptr<const std::string> unwritten;  // if it is in no pack
  };

  explicit Store(Options options);

  // False only if this program has no entry with that hint. It takes no lock.
  [[nodiscard]] bool mayHold(uint32_t hint) const;
  // This program's versions or the other programs', the newest first.
  std::vector<Candidate> find(const Digest& key, bool ofOtherPrograms);
  // Nothing if it is damaged.
  static std::optional<std::string> read(const Candidate& candidate);
  void noteUse(const Candidate& candidate);
  // Gives its Row::created.
  uint64_t add(const Digest& key, uint32_t hint, std::string_view bytes);

  // Whether only its owner can read what is written.
  [[nodiscard]] bool isPrivate() const;
  [[nodiscard]] size_t unwrittenBytes() const { return unwrittenBytes_.load(std::memory_order_relaxed); }
  // Writes what is new, and then sees what other processes have written. Gives why it could not write, or "".
  std::string flush(bool isLast);

 private:
  using Packs = std::vector<std::shared_ptr<const Pack>>;
  static constexpr size_t filterWords = 1 << 14;

  void mapPacks();
  void notice(uint32_t hint);

  const Options options_;
  std::array<std::atomic<uint32_t>, filterWords> filter_{};
  std::atomic<size_t> unwrittenBytes_{0};
  std::mutex flushing_;
  std::mutex lock_;
  Packs packs_;
  std::multimap<Digest, Candidate> unwritten_;
  std::map<std::shared_ptr<const Pack>, std::set<size_t>> used_;
};

}  // namespace thresher::shark
