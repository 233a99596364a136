#include "shark/store/Store.h"

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <system_error>
#include <utility>

#include "shark/store/Compaction.h"
#include "vm/support/TruncationGuard.h"

namespace thresher::shark {
namespace {

constexpr uint32_t bitsPerWord = 32;

}  // namespace

Store::Store(Options options) : options_(std::move(options)) { mapPacks(); }

void Store::notice(uint32_t hint) {
  filter_[hint / bitsPerWord % filterWords].fetch_or(1U << (hint % bitsPerWord), std::memory_order_relaxed);
}

bool Store::mayHold(uint32_t hint) const {
  return (filter_[hint / bitsPerWord % filterWords].load(std::memory_order_relaxed) >> (hint % bitsPerWord) & 1) != 0;
}

// Only this changes `packs_`, and one thread at a time.
void Store::mapPacks() {
  const TruncationGuard reading;
  Packs packs;
  for (const std::string& path : {options_.path, options_.readOnlyPath}) {
    const Folder folder(path, false);
    if (!folder) continue;
    for (const Folder::File& file : folder.list(Folder::packSuffix)) {
      if (const auto known = std::ranges::find(packs_, file.name, &Pack::name); known != packs_.end()) {
        packs.push_back(*known);
      } else if (std::unique_ptr<Pack> pack = Pack::open(folder, file.name)) {
        for (const Row& row : pack->rowsOf(options_.program)) notice(row.hint);
        packs.push_back(std::move(pack));
      }
    }
  }
  const std::scoped_lock guard(lock_);
  packs_.swap(packs);
}

std::vector<Store::Candidate> Store::find(const Digest& key, bool ofOtherPrograms) {
  std::vector<Candidate> found;
  std::unique_lock guard(lock_);
  const Packs packs = packs_;
  for (auto [entry, end] = unwritten_.equal_range(key); !ofOtherPrograms && entry != end; ++entry)
    found.push_back(entry->second);
  guard.unlock();

  const TruncationGuard reading;
  for (const std::shared_ptr<const Pack>& pack : packs) {
    for (const size_t index : ofOtherPrograms ? pack->findAnyProgram(key) : pack->find(options_.program, key)) {
      const Row row = pack->rows[index];
      if (row.key == key && (row.program != options_.program) == ofOtherPrograms) found.push_back({row, pack, index});
    }
  }
  std::ranges::sort(found, std::greater(), [](const Candidate& x) { return x.row.created; });
  if (found.size() > mostVersions) found.resize(mostVersions);
  return found;
}

std::optional<std::string> Store::read(const Candidate& candidate) {
  const TruncationGuard reading;
  return unseal(candidate.row.key, candidate.pack != nullptr ? candidate.pack->item(candidate.index).sealed
                                                             : std::string_view(*candidate.unwritten));
}

void Store::noteUse(const Candidate& candidate) {
  const std::scoped_lock guard(lock_);
  if (candidate.pack != nullptr) used_[candidate.pack].insert(candidate.index);
}

uint64_t Store::add(const Digest& key, uint32_t hint, std::string_view bytes) {
  const Row row{.program = options_.program, .key = key, .created = cacheTime(), .hint = hint};
  auto sealed = std::make_shared<const std::string>(seal(key, bytes));
  const std::scoped_lock guard(lock_);
  unwrittenBytes_ += sealed->size();
  unwritten_.emplace(key, Candidate{.row = row, .unwritten = std::move(sealed)});
  notice(hint);
  return row.created;
}

// A directory that is missing will be made so.
bool Store::isPrivate() const {
  using std::filesystem::perms;
  std::error_code ignored;
  const std::filesystem::file_status status = std::filesystem::status(options_.path, ignored);
  return !exists(status) || (status.permissions() & (perms::group_all | perms::others_all)) == perms::none;
}

std::string Store::flush(bool isLast) {
  const std::scoped_lock alone(flushing_);
  std::unique_lock guard(lock_);
  const auto used = std::exchange(used_, {});
  const auto written = unwritten_;
  unwrittenBytes_ = 0;
  guard.unlock();
  if (used.empty() && written.empty()) return {};

  std::string problem;
  if (const Folder folder(options_.path, !written.empty()); folder) {
    const TruncationGuard reading;
    for (const auto& [pack, indices] : used) pack->markUsed(folder, indices);
    if (written.empty()) return {};
    std::vector<Pack::Item> items;
    for (const auto& [key, entry] : written) items.push_back({entry.row, entry.row.created, *entry.unwritten});
    if (!Pack::write(folder, std::move(items))) problem = std::generic_category().message(errno);
    compact(folder, options_.sizeLimit);
  } else if (!written.empty()) {
    problem = folder.problem();
  }
  if (isLast) return problem;

  mapPacks();
  guard.lock();
  for (const auto& [key, entry] : written) {
    const auto [first, end] = unwritten_.equal_range(key);
    const uint64_t created = entry.row.created;
    unwritten_.erase(std::find_if(first, end, [&](const auto& x) { return x.second.row.created == created; }));
  }
  return problem;
}

}  // namespace thresher::shark
