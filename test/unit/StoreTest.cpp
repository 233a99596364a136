#include <fmt/core.h>
#include <sys/stat.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <random>

#include "shark/store/Compaction.h"
#include "shark/store/Store.h"
#include "test/unit/Catch.h"

namespace thresher::shark {
namespace {

class ScratchCache {
 public:
  ScratchCache() { REQUIRE(mkdtemp(path.data()) != nullptr); }
  ScratchCache(const ScratchCache&) = delete;
  ScratchCache& operator=(const ScratchCache&) = delete;
  ~ScratchCache() { std::filesystem::remove_all(path); }

  [[nodiscard]] std::unique_ptr<Store> open(uint64_t program = 1) const {
    return std::make_unique<Store>(Store::Options{path, "", sizeLimit, program});
  }
  [[nodiscard]] std::vector<Folder::File> packs() const { return Folder(path, false).list(Folder::packSuffix); }
  [[nodiscard]] uint64_t size() const {
    uint64_t bytes = 0;
    for (const Folder::File& file : packs()) bytes += file.size;
    return bytes;
  }

  // As one process would.
  void put(int first, int count, size_t bytes = 100) const {
    const std::unique_ptr<Store> store = open();
    for (int i = first; i < first + count; i++) store->add(keyFor(i), i, contentOf(i, bytes));
    REQUIRE(store->flush(true).empty());
  }

  static Digest keyFor(int number) { return Hasher().add(number).finish(); }
  static std::string contentOf(int number, size_t bytes = 100) { return fmt::format("{:<{}}", number, bytes); }

  // qemu cannot list a directory of ext4 for a 32-bit guest.
  std::string path = "/dev/shm/thresher-XXXXXX";
  uint64_t sizeLimit = uint64_t{1} << 30;
};

std::vector<std::string> versionsOf(Store& store, int number, bool ofOtherPrograms = false) {
  std::vector<std::string> versions;
  for (const Store::Candidate& candidate : store.find(ScratchCache::keyFor(number), ofOtherPrograms)) {
    if (std::optional<std::string> bytes = Store::read(candidate)) {
      versions.push_back(*bytes);
      store.noteUse(candidate);
    }
  }
  return versions;
}

TEST_CASE("A store gives its versions newest first, before and after they are written") {
  const ScratchCache cache;
  const std::unique_ptr<Store> store = cache.open();
  CHECK_FALSE(store->mayHold(7));
  store->add(ScratchCache::keyFor(1), 7, "old");
  store->add(ScratchCache::keyFor(1), 7, "new");
  const std::vector<std::string> both{"new", "old"};
  CHECK(versionsOf(*store, 1) == both);
  REQUIRE(store->flush(false).empty());
  CHECK(versionsOf(*store, 1) == both);

  const std::unique_ptr<Store> later = cache.open();
  CHECK(later->mayHold(7));
  CHECK(versionsOf(*later, 1) == both);
  CHECK(versionsOf(*later, 1, true).empty());
  const std::unique_ptr<Store> stranger = cache.open(2);
  CHECK_FALSE(stranger->mayHold(7));
  CHECK(versionsOf(*stranger, 1).empty());
  CHECK(versionsOf(*stranger, 1, true) == both);
}

TEST_CASE("Many runs leave few packs, and lose nothing") {
  const ScratchCache cache;
  for (int run = 0; run < 60; run++) cache.put(3 * run, 3);
  CHECK(cache.packs().size() <= 8);
  const std::unique_ptr<Store> store = cache.open();
  for (int i = 0; i < 180; i++) REQUIRE(versionsOf(*store, i) == std::vector{ScratchCache::contentOf(i)});
}

TEST_CASE("A full cache drops what was used longest ago") {
  ScratchCache cache;
  cache.sizeLimit = 100'000;
  for (int run = 0; run < 30; run++) {
    cache.put(10 * run, 10, 1000);
    REQUIRE(cache.size() <= cache.sizeLimit);
    const std::unique_ptr<Store> user = cache.open();
    REQUIRE(versionsOf(*user, 0).size() == 1);
    user->flush(true);
  }
  const std::unique_ptr<Store> store = cache.open();
  CHECK(versionsOf(*store, 1).empty());
  CHECK(versionsOf(*store, 150).empty());
  CHECK(versionsOf(*store, 280).size() == 1);
}

TEST_CASE("A damaged pack gives the right bytes or none") {
  std::mt19937 random(1);  // NOLINT(*-msc*,*-random-generator-seed)
  size_t lost = 0;
  for (int round = 0; round < 200; round++) {
    const ScratchCache cache;
    cache.put(0, 8, 20);
    const Folder::File file = cache.packs().front();
    const std::string path = cache.path + "/" + file.name;
    {
      std::fstream stream(path, std::ios::in | std::ios::out | std::ios::binary);
      for (int i = 0; i < 4; i++)
        stream.seekp(static_cast<std::streamoff>(random() % file.size)).put(static_cast<char>(random()));
    }
    if (round % 4 == 0) std::filesystem::resize_file(path, random() % file.size);
    const std::unique_ptr<Store> store = cache.open();
    for (int i = 0; i < 8; i++) {
      const std::vector<std::string> versions = versionsOf(*store, i);
      lost += versions.empty() ? 1 : 0;
      for (const std::string& bytes : versions) REQUIRE(bytes == ScratchCache::contentOf(i, 20));
    }
    compact(Folder(cache.path, false), 1);
    REQUIRE(cache.size() == 0);
  }
  CHECK(lost > 200);
}

TEST_CASE("What another user could write is not read") {
  const ScratchCache cache;
  cache.put(0, 1);
  const std::string pack = cache.path + "/" + cache.packs().front().name;
  REQUIRE(versionsOf(*cache.open(), 0).size() == 1);
  const std::string& opened = GENERATE(true, false) ? pack : cache.path;
  REQUIRE(chmod(opened.c_str(), GENERATE(0770, 0707)) == 0);
  CHECK(versionsOf(*cache.open(), 0).empty());
}

}  // namespace
}  // namespace thresher::shark
