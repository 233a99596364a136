#include "shark/store/Compaction.h"

#include <algorithm>
#include <ctime>
#include <memory>
#include <tuple>
#include <vector>

#include "shark/store/Pack.h"
#include "vm/support/TruncationGuard.h"

namespace thresher::shark {
namespace {

constexpr size_t mostSmallPacks = 8;
constexpr uint64_t smallestFullPack = uint64_t{1} << 20;
constexpr uint64_t fullPacksPerCache = 16;
constexpr int64_t secondsOfATemporary = 600;  // an older one's writer has died
constexpr uint64_t nanosPerSecond = 1'000'000'000;

using Files = std::vector<Folder::File>;

uint64_t sizeOf(const Files& files) {
  uint64_t size = 0;
  for (const Folder::File& file : files) size += file.size;
  return size;
}

// Without what is damaged, doubled, beyond a key's versions, or not used since `cutoff`.
void dropUnwanted(std::vector<Pack::Item>& items, uint64_t cutoff) {
  std::erase_if(items, [&](const Pack::Item& x) { return x.lastUse <= cutoff || !unseal(x.row.key, x.sealed); });
  std::ranges::sort(items, std::greater(),
                    [](const Pack::Item& x) { return std::tie(x.row.program, x.row.key, x.lastUse); });
  std::vector<Pack::Item> kept;
  size_t firstVersion = 0;
  for (const Pack::Item& item : items) {
    if (kept.empty() || kept.back().row.program != item.row.program || kept.back().row.key != item.row.key)
      firstVersion = kept.size();
    const auto versions = std::span(kept).subspan(firstVersion);
    if (versions.size() < mostVersions &&
        std::ranges::find(versions, item.sealed, &Pack::Item::sealed) == versions.end())
      kept.push_back(item);
  }
  items = std::move(kept);
}

// Files of another format go too. If there is no room for the new pack, they all stay unless `mustShrink`.
void rewrite(const Folder& folder, const Files& files, uint64_t cutoff, bool mustShrink) {
  std::vector<std::unique_ptr<Pack>> packs;
  std::vector<Pack::Item> items;
  for (const Folder::File& file : files) {
    const Pack* pack = packs.emplace_back(Pack::open(folder, file.name)).get();
    for (size_t i = 0; pack != nullptr && i < pack->rows.size(); i++) items.push_back(pack->item(i));
  }
  dropUnwanted(items, cutoff);
  if (!items.empty() && !Pack::write(folder, std::move(items)) && !mustShrink) return;
  for (const Folder::File& file : files) std::ignore = folder.remove(file.name);
}

// A pack is merged only with a group of about its own size, so each byte is rewritten only a few times.
void coalesce(const Folder& folder, uint64_t fullSize) {
  Files files = folder.list(Folder::packSuffix);
  std::erase_if(files, [&](const Folder::File& x) { return x.size >= fullSize / 2; });
  if (files.size() <= mostSmallPacks) return;
  std::ranges::sort(files, {}, &Folder::File::size);
  Files chosen;
  for (const Folder::File& file : files) {
    const uint64_t size = sizeOf(chosen);
    const bool isEnough = files.size() - chosen.size() <= mostSmallPacks / 2;
    if (size + file.size > fullSize || (isEnough && file.size > size)) break;
    chosen.push_back(file);
  }
  rewrite(folder, chosen, 0, false);
}

// Frees a quarter of the limit, so that it is seldom needed. Only one pack is mapped at a time. False if the cache fits
// already.
bool evict(const Folder& folder, uint64_t sizeLimit) {
  const Files files = folder.list(Folder::packSuffix);
  uint64_t size = sizeOf(files);
  if (size <= sizeLimit) return false;
  struct Use {
    uint64_t time;
    uint64_t size;
    size_t file;
  };
  std::vector<Use> uses;
  for (size_t i = 0; i < files.size(); i++) {
    const std::unique_ptr<Pack> pack = Pack::open(folder, files[i].name);
    uint64_t rest = files[i].size;
    for (size_t j = 0; pack != nullptr && j < pack->rows.size(); j++) {
      const Pack::Item item = pack->item(j);
      rest -=
          uses.emplace_back(Use{item.lastUse, std::min<uint64_t>(rest, item.sealed.size() + Pack::overheadPerItem), i})
              .size;
    }
    const auto modified = static_cast<uint64_t>(files[i].modified) * nanosPerSecond;
    uses.push_back({pack != nullptr && !pack->rows.empty() ? UINT64_MAX : modified, rest, i});
  }
  std::ranges::sort(uses, {}, &Use::time);
  std::vector<bool> shrinks(files.size());
  uint64_t cutoff = 0;
  for (auto use = uses.begin(); use != uses.end() && size > sizeLimit - (sizeLimit / 4); ++use) {
    size -= use->size;
    cutoff = use->time;
    shrinks[use->file] = true;
  }
  for (size_t i = 0; i < files.size(); i++) {
    if (shrinks[i]) rewrite(folder, {files[i]}, cutoff, true);
  }
  return true;
}

}  // namespace

void compact(const Folder& folder, uint64_t sizeLimit) {
  if (!folder.tryLock()) return;
  const TruncationGuard reading;
  for (const Folder::File& temporary : folder.list(Folder::temporarySuffix)) {
    if (std::time(nullptr) - temporary.modified > secondsOfATemporary) std::ignore = folder.remove(temporary.name);
  }
  coalesce(folder, std::max(sizeLimit / fullPacksPerCache, smallestFullPack));
  // Others may have written meanwhile, and a damaged pack misstates its sizes.
  constexpr int mostRounds = 3;
  for (int round = 0; round < mostRounds && evict(folder, sizeLimit); round++) {
  }
}

}  // namespace thresher::shark
