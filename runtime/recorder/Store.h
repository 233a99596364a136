// Where events wait on their way to a chunk. Java writes the program's into a buffer of the thread's own, with no lock.
#pragma once

#include <deque>
#include <list>
#include <memory>
#include <set>

#include "runtime/recorder/Chunk.h"
#include "runtime/recorder/Constants.h"
#include "vm/natives/Handles.h"
#include "vm/safepoints/Safepoints.h"
#include "vm/support/Clock.h"

namespace thresher::recorder {

struct ThreadBuffer {
  std::vector<char> bytes;
  std::atomic<char*> committed{nullptr};  // whole events end here; Java stores it in release 17
  char* drained = nullptr;
  Handle writer = nullptr;  // the EventWriter
  Handle owner = nullptr;   // the java.lang.Thread
  // A new chunk has begun, which lacks the constants of an event that is half written. Java then writes it again.
  std::atomic<bool> isOutdated{false};
  std::atomic<bool> isAbandoned{false};
};

struct ThreadState final : Attachment {
  ThreadState() = default;
  ThreadState(const ThreadState&) = delete;
  ThreadState& operator=(const ThreadState&) = delete;
  ~ThreadState() override {
    if (buffer != nullptr) buffer->isAbandoned = true;
  }

  ThreadBuffer* buffer = nullptr;
  uint64_t allocatedAtSample = 0;
};

// For the calling thread.
ThreadState& stateOf(Thread& thread);

// Its users are running, and hold `lock`. They run no Java meanwhile, and do not allocate in the heap.
class Store {
 public:
  void setTypes(Bytes descriptor);
  [[nodiscard]] bool hasTypes() const { return descriptorVersion_ != 0; }
  void addEvent(const Schema::Type& type, const Record& record);

  ThreadBuffer& addBuffer(Thread& thread, size_t bytes);
  void drain(ThreadBuffer& buffer);
  void drainAll(Thread& thread);

  // Ends the chunk, if there is one. Without a next, events are kept in memory, and go to the first that comes.
  void switchTo(Thread& thread, const std::string* path, bool (*outdateConstants)());
  void flush(Thread& thread, Chunk::Ending ending, int64_t ticks);
  void discard(Thread& thread, bool (*outdateConstants)());
  [[nodiscard]] uint64_t chunkBytes() const { return chunk_ == nullptr ? 0 : chunk_->size(); }
  [[nodiscard]] int64_t epochNanos(int64_t ticks) const { return ticks + epochOffset_; }

  Mutex lock;
  Schema schema;
  Constants constants{schema};
  std::list<ThreadBuffer> buffers;
  std::set<int64_t> excludedThreads;
  uint64_t memoryLimit = uint64_t{10} << 20;
  size_t stackDepth = 64;
  int64_t chunkStartTicks = monotonicNanos();
  bool isFinal = false;

 private:
  void append(std::string_view events);
  void writeBlocks();

  Buffer descriptor_;
  uint64_t descriptorVersion_ = 0;
  std::deque<Buffer> blocks_;
  uint64_t waitingBytes_ = 0;
  std::unique_ptr<Chunk> chunk_;
  int64_t epochOffset_ = wallNanos() - monotonicNanos();
};

Store& store();

// The store, with its lock held.
class Locked {
 public:
  Store* operator->() const { return &store(); }

 private:
  std::scoped_lock<Mutex> guard_{store().lock};
};

}  // namespace thresher::recorder
