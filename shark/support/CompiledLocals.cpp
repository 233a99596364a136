#include "shark/support/CompiledLocals.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <ranges>

#include "shark/support/Description.h"
#include "shark/support/Rebuilding.h"
#include "vm/allocation/Allocation.h"

namespace thresher::shark {
namespace {

std::mutex openedLock;
auto& openedFrames = *new std::map<const Frame*, OpenedFrame>;

CompiledCode& codeOf(Frame& record) { return *static_cast<CompiledCode*>(record.code); }

const Exits::Exit* exitOf(Frame& record) {
  const std::vector<Exits::Exit>& exits = Description::of(codeOf(record)).exits.list;
  const auto found = std::ranges::find(exits, record.position, &Exits::Exit::site);
  return found == exits.end() || record.position == exitSite ? nullptr : &*found;
}

OpenedFrame& open(Frame& record) {
  codeOf(record).invalidate();
  return openedFrames[&record];
}

}  // namespace

std::optional<Slot> readLocal(Frame& record, size_t depth, size_t slot) {
  const Exits::Exit* exit = exitOf(record);
  if (exit == nullptr) return std::nullopt;
  Rebuilding rebuilding(codeOf(record), *exit, nullptr, homesOf(record));
  const size_t index = rebuilding.indexOfLocal(depth, slot);
  const std::scoped_lock guard(openedLock);
  if (const auto opened = openedFrames.find(&record); opened != openedFrames.end()) {
    for (const auto& [changed, value] : std::views::reverse(opened->second.changes)) {
      if (changed == index) return value;
    }
    rebuilding.objects = opened->second.objects;
  }
  const Exits::Source source = rebuilding.sourceAt(index);
  if (source.kind == Exits::Source::Passed) return std::nullopt;
  if (source.kind == Exits::Source::Rebuilt && rebuilding.objects.empty()) {
    // A frame that waits for a lock would go on without them.
    if (exit->isAfterCall == 0 || !rebuilding.hasFieldsInHomes() ||
        !rebuilding.rebuildObjects([](Class& type, int32_t length) { return allocateWithoutCollecting(type, length); }))
      return std::nullopt;
    open(record).objects = rebuilding.objects;
  }
  return rebuilding.valueOf(source);
}

bool writeLocal(Frame& record, size_t depth, size_t slot, Slot value) {
  const Exits::Exit* exit = exitOf(record);
  if (exit == nullptr || exit->isAfterCall == 0) return false;
  const size_t index = Rebuilding(codeOf(record), *exit, nullptr, nullptr).indexOfLocal(depth, slot);
  const std::scoped_lock guard(openedLock);
  open(record).changes.emplace_back(index, value);
  return true;
}

OpenedFrame takeOpened(const Frame& record) {
  const std::scoped_lock guard(openedLock);
  auto entry = openedFrames.extract(&record);
  return entry.empty() ? OpenedFrame{} : std::move(entry.mapped());
}

}  // namespace thresher::shark
