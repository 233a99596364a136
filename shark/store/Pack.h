// A file of entries, mapped. It is written under another name and renamed into place, and then only its times of last
// use change. Nothing in it is believed: each entry is copied out and checked against its digest.
//
//   header | a Row for each entry, by program and key | each one's time of last use | each one's digest and bytes
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "shark/store/Folder.h"
#include "vm/support/Digest.h"

namespace thresher::shark {

// Nanoseconds of the calendar, and never the same twice in a process.
uint64_t cacheTime();

struct Row {
  uint64_t program;  // who made it: a hint
  Digest key;        // several versions may share one
  uint64_t created;  // a cacheTime, which also tells versions apart
  uint64_t offset;
  uint32_t size;  // with the digest
  uint32_t hint;  // from the method's name
};

// The bytes, behind a digest of them and their key.
std::string seal(const Digest& key, std::string_view bytes);
// Nothing if they are damaged.
std::optional<std::string> unseal(const Digest& key, std::string_view sealed);

class Pack {
 public:
  struct Item {
    Row row;
    uint64_t lastUse;
    std::string_view sealed;
  };
  static constexpr uint64_t overheadPerItem = sizeof(Row) + sizeof(uint64_t);

  // Null if it is not a pack of this format.
  static std::unique_ptr<Pack> open(const Folder& folder, const std::string& name);
  // False, with errno set and nothing left behind, if it could not.
  static bool write(const Folder& folder, std::vector<Item> items);

  Pack(std::string name, std::string_view mapping, size_t count);
  Pack(const Pack&) = delete;
  Pack& operator=(const Pack&) = delete;
  ~Pack();

  // The caller of the rest holds a TruncationGuard, in case the file is truncated.
  [[nodiscard]] std::span<const Row> rowsOf(uint64_t program) const;
  [[nodiscard]] std::vector<size_t> find(uint64_t program, const Digest& key) const;
  [[nodiscard]] std::vector<size_t> findAnyProgram(const Digest& key) const;
  [[nodiscard]] Item item(size_t index) const;
  void markUsed(const Folder& folder, const std::set<size_t>& indices) const;

  const std::string name;
  const std::span<const Row> rows;

 private:
  [[nodiscard]] const uint64_t* lastUses() const {
    return reinterpret_cast<const uint64_t*>(rows.data() + rows.size());
  }

  std::string_view mapping_;
  mutable std::once_flag sorted_;
  mutable std::vector<std::pair<uint64_t, size_t>> byKey_;
};

}  // namespace thresher::shark
