#include "vm/loading/ReadAhead.h"

#include <fmt/core.h>
#include <pthread.h>

#include <mutex>
#include <unordered_map>
#include <utility>

#include "vm/loading/BootPath.h"
#include "vm/loading/Definition.h"
#include "vm/objects/Signature.h"
#include "vm/support/Malloc.h"
#include "vm/support/Settings.h"
#include "vm/support/Split.h"

namespace thresher {
namespace {

// A class that the image lacks is noted too, and a program may ask for any number of those.
constexpr size_t mostNotedBytes = size_t{1} << 20;
constexpr size_t readPerMiss = 16;
// Once the loading thread has caught up, both would go on parsing the same classes. So this many are left to it.
constexpr size_t lead = 4;

struct Reading {
  struct Outcome {
    std::unique_ptr<ClassFile> file;
    bool wasWanted = false;
  };

  std::string predicted;
  std::mutex lock;  // guards the rest
  std::unordered_map<std::string_view, Outcome> outcomes;
  std::string wanted;
  size_t wantedCount = 0;
  size_t missCount = 0;
};

Reading* reading = nullptr;

std::unique_ptr<ClassFile> parseAhead(std::string_view line) {
  const size_t slash = line.find('/');
  const std::string_view name = line.substr(slash + 1);
  auto bytes = readFromImage(std::string(line.substr(0, slash)), name);
  if (!bytes) return nullptr;
  auto parsed = parseClassFile(*bytes, parseOptionsFor({bootLoader(), name}));
  auto* file = std::get_if<std::unique_ptr<ClassFile>>(&parsed);
  if (file == nullptr || (*file)->name()->text() != name) return nullptr;
  // Each descriptor remembers these, for when the methods are made.
  for (const MethodInfo& method : (*file)->methods)
    Signature::of(method.descriptor, (method.access & acc::Static) == 0);
  return std::move(*file);
}

void* readAhead(void* /*unused*/) {
  pthread_setname_np(pthread_self(), "Class reader");
  widenMallocArena(size_t{16} << 20);
  size_t toSkip = 0;
  for (const std::string_view line : split(reading->predicted, '\n')) {
    std::unique_lock guard(reading->lock);
    Reading::Outcome& outcome = reading->outcomes.at(line);
    if (outcome.wasWanted) continue;
    if (toSkip > 0) {
      toSkip--;
      continue;
    }
    guard.unlock();
    std::unique_ptr<ClassFile> file = parseAhead(line);
    guard.lock();
    if (outcome.wasWanted) {
      toSkip = lead;
    } else {
      outcome.file = std::move(file);
    }
  }
  return nullptr;
}

}  // namespace

void startReadingAhead(std::string lines) {
  if (settings.processorCount == 1) return;
  reading = new Reading{std::move(lines)};
  for (const std::string_view line : split(reading->predicted, '\n')) reading->outcomes.try_emplace(line);
  if (pthread_t thread{}; !reading->predicted.empty() && pthread_create(&thread, nullptr, readAhead, nullptr) == 0)
    pthread_detach(thread);
}

std::unique_ptr<ClassFile> takeReadAhead(std::string_view module, std::string_view name) {
  if (reading == nullptr || name.find('\n') != std::string_view::npos) return nullptr;
  const std::string line = fmt::format("{}/{}", module, name);
  const std::scoped_lock guard(reading->lock);
  const auto found = reading->outcomes.find(line);
  const bool isPredicted = found != reading->outcomes.end();
  if (reading->wanted.size() < mostNotedBytes) {
    reading->wanted.append(reading->wanted.empty() ? "" : "\n").append(line);
    reading->wantedCount++;
    reading->missCount += isPredicted ? 0 : 1;
  }
  if (!isPredicted) return nullptr;
  found->second.wasWanted = true;
  return std::move(found->second.file);
}

std::string classesRead() {
  if (reading == nullptr) return {};
  const std::scoped_lock guard(reading->lock);
  const bool wasTooShort = reading->missCount * readPerMiss > reading->wantedCount;
  const bool wasTooLong = reading->outcomes.size() > 2 * reading->wantedCount;
  return wasTooShort || wasTooLong ? reading->wanted : std::string();
}

}  // namespace thresher
