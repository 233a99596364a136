#include "shark/store/Pack.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <random>
#include <tuple>

namespace thresher::shark {
namespace {

struct Header {
  // Read in the other byte order it is another number, and the file is ignored.
  static constexpr uint64_t thisFormat = 0x5468'7265'7368'0001;

  uint64_t format;
  uint64_t count;
};

std::string_view checksumOf(const Digest& key, std::string_view bytes, Digest& room) {
  room = Hasher().add(key).add(bytes).finish();
  return {reinterpret_cast<const char*>(room.data()), room.size()};
}

bool writeItems(Descriptor descriptor, std::vector<Pack::Item>& items) {
  FILE* file = descriptor ? fdopen(descriptor.get(), "w") : nullptr;
  if (file == nullptr) return false;
  descriptor.release();
  std::vector<char> buffer(size_t{256} << 10);
  std::setvbuf(file, buffer.data(), _IOFBF, buffer.size());
  const Header header{Header::thisFormat, items.size()};
  std::fwrite(&header, sizeof(header), 1, file);
  uint64_t offset = sizeof(header) + (items.size() * Pack::overheadPerItem);
  for (Pack::Item& item : items) {
    item.row.size = static_cast<uint32_t>(item.sealed.size());
    item.row.offset = std::exchange(offset, offset + item.row.size);
    std::fwrite(&item.row, sizeof(Row), 1, file);
  }
  for (const Pack::Item& item : items) std::fwrite(&item.lastUse, sizeof(item.lastUse), 1, file);
  for (const Pack::Item& item : items) std::fwrite(item.sealed.data(), 1, item.sealed.size(), file);
  const bool isWhole = std::ferror(file) == 0;
  return std::fclose(file) == 0 && isWhole;
}

}  // namespace

uint64_t cacheTime() {
  static std::atomic<uint64_t> last{0};
  const auto now =
      static_cast<uint64_t>(std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count());
  uint64_t before = last.load();
  while (!last.compare_exchange_weak(before, std::max(now, before + 1))) {
  }
  return std::max(now, before + 1);
}

std::string seal(const Digest& key, std::string_view bytes) {
  Digest room;
  return std::string(checksumOf(key, bytes, room)).append(bytes);
}

std::optional<std::string> unseal(const Digest& key, std::string_view sealed) {
  Digest room;
  if (sealed.size() < room.size()) return std::nullopt;
  std::string bytes(sealed.substr(room.size()));
  if (!sealed.starts_with(checksumOf(key, bytes, room))) return std::nullopt;
  return bytes;
}

std::unique_ptr<Pack> Pack::open(const Folder& folder, const std::string& name) {
  const Descriptor file = folder.open(name, O_RDONLY);
  Header header{};
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0 || pread(file.get(), &header, sizeof(header), 0) != sizeof(header))
    return nullptr;
  const auto size = static_cast<uint64_t>(status.st_size);
  if (header.format != Header::thisFormat || size < sizeof(header) || size > SIZE_MAX / 2 ||
      header.count > (size - sizeof(header)) / overheadPerItem)
    return nullptr;
  const void* start = mmap(nullptr, size, PROT_READ, MAP_SHARED, file.get(), 0);
  if (start == MAP_FAILED) return nullptr;
  return std::make_unique<Pack>(name, std::string_view(static_cast<const char*>(start), size), header.count);
}

bool Pack::write(const Folder& folder, std::vector<Item> items) {
  std::ranges::sort(items, {}, [](const Item& x) { return std::tie(x.row.program, x.row.key); });
  const std::string stem = fmt::format("{:016x}-{:08x}", cacheTime(), std::random_device()());
  const std::string temporary = stem + std::string(Folder::temporarySuffix);
  if (writeItems(folder.open(temporary, O_WRONLY | O_CREAT | O_EXCL), items) &&
      folder.rename(temporary, stem + std::string(Folder::packSuffix)))
    return true;
  const int reason = errno;
  std::ignore = folder.remove(temporary);
  errno = reason;
  return false;
}

Pack::Pack(std::string name, std::string_view mapping, size_t count)
    : name(std::move(name)),
      rows(reinterpret_cast<const Row*>(mapping.data() + sizeof(Header)), count),
      mapping_(mapping) {}

Pack::~Pack() { munmap(const_cast<char*>(mapping_.data()), mapping_.size()); }

std::span<const Row> Pack::rowsOf(uint64_t program) const {
  const auto found = std::ranges::equal_range(rows, program, {}, &Row::program);
  return {found.begin(), found.end()};
}

std::vector<size_t> Pack::find(uint64_t program, const Digest& key) const {
  std::vector<size_t> indices;
  for (const Row& row : std::ranges::equal_range(rowsOf(program), key, {}, &Row::key))
    indices.push_back(&row - rows.data());
  return indices;
}

std::vector<size_t> Pack::findAnyProgram(const Digest& key) const {
  std::call_once(sorted_, [&] {
    for (size_t i = 0; i < rows.size(); i++) byKey_.emplace_back(truncatedDigest(rows[i].key), i);
    std::ranges::sort(byKey_);
  });
  std::vector<size_t> indices;
  for (const auto& [start, index] :
       std::ranges::equal_range(byKey_, truncatedDigest(key), {}, &std::pair<uint64_t, size_t>::first)) {
    if (rows[index].key == key) indices.push_back(index);
  }
  return indices;
}

Pack::Item Pack::item(size_t index) const {
  const Row row = rows[index];
  return {row, lastUses()[index], row.offset < mapping_.size() ? mapping_.substr(row.offset, row.size) : ""};
}

// Processes may overwrite each other's times, which only makes an entry seem older.
void Pack::markUsed(const Folder& folder, const std::set<size_t>& indices) const {
  const Descriptor file = folder.open(name, O_WRONLY);
  if (!file) return;
  const auto [first, last] = std::ranges::minmax(indices);
  std::vector<uint64_t> times(lastUses() + first, lastUses() + last + 1);
  const uint64_t now = cacheTime();
  for (const size_t index : indices) times[index - first] = now;
  std::ignore = pwrite(file.get(), times.data(), times.size() * sizeof(uint64_t),
                       reinterpret_cast<const char*>(lastUses() + first) - mapping_.data());
}

}  // namespace thresher::shark
