// The events that the VM writes itself. docs/agents.md lists them.
#pragma once

#include <atomic>
#include <cstdint>

#include "vm/threads/Thread.h"

namespace thresher::recorder {

struct EventSettings {
  std::atomic<bool> isEnabled{false};
  std::atomic<bool> hasStack{false};
  std::atomic<int64_t> threshold{0};
  std::atomic<int64_t> period{0};  // the least time between two samples
};

// By the id of an event's type. All of the program's own share one, which nothing reads.
EventSettings& settingsOf(uint64_t id);

inline std::atomic<bool> isRecording{false};

// Once the store has the types. The first call starts the thread that asks for samples.
Result<void> beginEvents(Thread& thread);
// The store's lock is not held.
void writeWaitingEvents();
// Makes the recorder an observer, so that it sees classes being redefined.
void observe();

// False if the VM has no such event.
bool writePeriodicEvent(uint64_t id, int64_t ticks);

}  // namespace thresher::recorder
