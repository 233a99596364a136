#include "vm/support/Background.h"

#include <pthread.h>
#include <sched.h>

#include <memory>
#include <utility>

namespace thresher {
namespace {

struct Start {
  const char* name;
  std::function<void()> work;
  cpu_set_t allowed{};
  bool isConfined = false;
};

void* runInBackground(void* argument) {
  const std::unique_ptr<Start> start(static_cast<Start*>(argument));
  pthread_setname_np(pthread_self(), start->name);
  if (start->isConfined) sched_setaffinity(0, sizeof start->allowed, &start->allowed);
  start->work();
  return nullptr;
}

bool create(Start& start, const cpu_set_t* processors) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  start.isConfined = processors != nullptr;
  if (start.isConfined) pthread_attr_setaffinity_np(&attributes, sizeof *processors, processors);
  pthread_t thread{};
  const bool isCreated = pthread_create(&thread, &attributes, runInBackground, &start) == 0;
  pthread_attr_destroy(&attributes);
  return isCreated;
}

}  // namespace

bool startInBackground(const char* name, std::function<void()> work) {
  auto* start = new Start{name, std::move(work)};
  sched_getaffinity(0, sizeof start->allowed, &start->allowed);
  cpu_set_t others = start->allowed;
  CPU_CLR(sched_getcpu(), &others);
  // A sandbox may forbid a thread to choose its processors.
  if ((CPU_COUNT(&others) != 0 && create(*start, &others)) || create(*start, nullptr)) return true;
  delete start;
  return false;
}

}  // namespace thresher
