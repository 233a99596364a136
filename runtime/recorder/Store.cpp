#include "runtime/recorder/Store.h"

#include "vm/objects/Library.h"
#include "vm/objects/Observer.h"

namespace thresher::recorder {

constexpr size_t blockBytes = size_t{128} << 10;

Store& store() {
  static Store& only = *new Store;
  return only;
}

ThreadState& stateOf(Thread& thread) {
  std::unique_ptr<Attachment>& state = thread.observed[static_cast<size_t>(ObserverRole::Recorder)];
  if (state == nullptr) state = std::make_unique<ThreadState>();
  return static_cast<ThreadState&>(*state);
}

void Store::setTypes(Bytes descriptor) {
  descriptor_.assign(descriptor.begin(), descriptor.end());
  // The VM's own types never change.
  if (descriptorVersion_++ == 0) schema = Schema(descriptor);
}

void Store::append(std::string_view events) {
  if (blocks_.empty() || blocks_.back().size() >= blockBytes) {
    if (chunk_ != nullptr) writeBlocks();
    for (; waitingBytes_ > memoryLimit; blocks_.pop_front()) waitingBytes_ -= blocks_.front().size();
    blocks_.emplace_back();
  }
  blocks_.back() += events;
  waitingBytes_ += events.size();
}

void Store::writeBlocks() {
  whileBlocked([&] {
    for (const Buffer& block : blocks_) chunk_->write(block);
  });
  blocks_.clear();
  waitingBytes_ = 0;
}

void Store::addEvent(const Schema::Type& type, const Record& record) {
  Buffer body;
  putNumber(body, type.id);
  constants.encode(body, type, record);
  Buffer event;
  putEvent(event, body);
  append(event);
}

ThreadBuffer& Store::addBuffer(Thread& thread, size_t bytes) {
  ThreadBuffer& buffer = buffers.emplace_back();
  buffer.bytes.resize(bytes);
  buffer.committed = buffer.drained = buffer.bytes.data();
  buffer.owner = newGlobalHandle(thread.object);
  return buffer;
}

void Store::drain(ThreadBuffer& buffer) {
  char* end = buffer.committed.load(std::memory_order_acquire);
  const std::string_view events(std::exchange(buffer.drained, end), end);
  Object* owner = decodeHandle(*Thread::current(), buffer.owner);
  if (events.empty() || excludedThreads.contains(library::Thread_tid.get(*owner))) return;
  constants.addThread(owner);
  append(events);
}

void Store::drainAll(Thread& thread) {
  buffers.remove_if([&](ThreadBuffer& buffer) {
    const bool isAbandoned = buffer.isAbandoned;
    drain(buffer);
    if (isAbandoned) {
      deleteHandle(thread, buffer.writer);
      deleteHandle(thread, buffer.owner);
    }
    return isAbandoned;
  });
}

void Store::flush(Thread& thread, Chunk::Ending ending, int64_t ticks) {
  drainAll(thread);
  if (chunk_ == nullptr) return;
  writeBlocks();
  const Buffer pools = constants.takeNew();
  whileBlocked([&] {
    chunk_->writeTypes(descriptor_, descriptorVersion_, ticks);
    chunk_->writeCheckpoint(pools, ticks, schema, ending);
  });
}

void Store::switchTo(Thread& thread, const std::string* path, bool (*outdateConstants)()) {
  // A stream finds the next chunk by the time at which this one ends.
  chunkStartTicks = std::max(monotonicNanos(), chunkStartTicks + 1);
  if (chunk_ != nullptr) {
    const bool isAnyLate = outdateConstants();
    flush(thread, isFinal ? Chunk::Ending::Final : Chunk::Ending::Yes, chunkStartTicks);
    chunk_.reset();
    constants.beginNextChunk(isAnyLate);
  }
  if (path != nullptr)
    whileBlocked([&] { chunk_ = std::make_unique<Chunk>(*path, chunkStartTicks, epochNanos(chunkStartTicks)); });
}

void Store::discard(Thread& thread, bool (*outdateConstants)()) {
  switchTo(thread, nullptr, outdateConstants);
  outdateConstants();
  drainAll(thread);
  blocks_.clear();
  waitingBytes_ = 0;
  constants.clear();
}

}  // namespace thresher::recorder
