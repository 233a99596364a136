#include "tools/worker/Worker.h"

#include <fmt/format.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <cstdio>
#include <exception>
#include <optional>
#include <thread>

#include "shark/ir/Fingerprint.h"
#include "shark/remote/Encoding.h"

namespace thresher::tools {
namespace {

using shark::remote::Broker;
using shark::remote::Job;
using shark::remote::ServerError;

constexpr std::chrono::milliseconds heartbeatPeriod = Broker::lease / 6;
// A request on which this many workers have died is failed, or it would kill the rest too.
constexpr int64_t mostAttempts = 3;
constexpr size_t mostBackends = 32;

std::string processName() {
  utsname machine{};
  uname(&machine);
  return fmt::format("{}:{}", machine.nodename, getpid());
}

}  // namespace

void logForWorker(std::string_view text) { std::fputs(fmt::format("thresher worker: {}\n", text).c_str(), stderr); }

Worker::Worker(shark::remote::Address address, shark::remote::SharedKey key, shark::CreateBackend& createBackend,
               bool verbose)
    : address_(std::move(address)),
      key_(std::move(key)),
      createBackend_(createBackend),
      verbose_(verbose),
      name_(processName()) {}

void Worker::run() {
  std::thread([this] { sendHeartbeats(); }).detach();
  for (bool hasComplained = false;; std::this_thread::sleep_for(heartbeatPeriod)) {
    try {
      Broker broker(address_, key_, serverTimeout);
      broker.registerWorker();
      if (std::exchange(hasComplained, false)) logForWorker("connected again");
      serve(broker);
    } catch (const ServerError& error) {
      hold("");
      if (!std::exchange(hasComplained, true))
        logForWorker(fmt::format("{}: {}; trying again", address_.url, error.what()));
    }
  }
}

void Worker::serve(Broker& broker) {
  for (auto nextSearch = std::chrono::steady_clock::now();;) {
    std::optional<Job> job;
    if (const auto now = std::chrono::steady_clock::now(); now >= nextSearch) {
      job = broker.takeAbandoned(name_);
      if (!job) nextSearch = now + heartbeatPeriod;
    }
    if (!job) job = broker.takeNew(name_, heartbeatPeriod);
    if (job) work(broker, *job);
  }
}

// On a thread and a connection of its own, so that a worker in a long compilation is not taken for dead.
void Worker::sendHeartbeats() {
  for (std::optional<Broker> broker;; std::this_thread::sleep_for(heartbeatPeriod)) {
    std::unique_lock guard(lock_);
    const std::string entry = entry_;
    guard.unlock();
    try {
      if (!broker) broker.emplace(address_, key_, serverTimeout);
      broker->heartbeat(name_, entry);
    } catch (const ServerError&) {
      broker.reset();  // the other thread says why
    }
  }
}

void Worker::hold(std::string entry) {
  const std::scoped_lock guard(lock_);
  entry_ = std::move(entry);
}

void Worker::work(Broker& broker, const Job& job) {
  if (!job.request) {
    logForWorker("dropped a request that fails authentication");
    broker.discard(job);
    return;
  }
  hold(job.entry);
  if (job.attempts > 1) logForWorker(fmt::format("took over request {}", job.name));
  const shark::Emitted result = job.attempts > mostAttempts
                                    ? shark::Emitted{.error = fmt::format("{} workers died compiling it", mostAttempts)}
                                    : compile(*job.request);
  if (!result.error.empty()) logForWorker(fmt::format("request {} failed: {:?}", job.name, result.error));
  broker.finish(job, shark::remote::encodeResult(result), !result.error.empty());
  hold("");
}

shark::Emitted Worker::compile(const std::string& bytes) {
  const auto start = std::chrono::steady_clock::now();
  shark::remote::Request request;
  try {
    shark::remote::decodeRequest(bytes, request);
  } catch (const std::exception& error) {
    return {.error = fmt::format("the request is malformed: {}", error.what())};
  }
  const auto& [target, cpu] = request.processor;
  if (backends_.size() > mostBackends) backends_.clear();
  std::unique_ptr<shark::Backend>& backend = backends_[{target, cpu}];
  shark::Emitted result;
  if (backend == nullptr) backend.reset(createBackend_(shark::backendFingerprint(), request.processor, result.error));
  if (backend == nullptr) return result;
  result = backend->compile(request.graph, request.options);
  if (verbose_ && result.error.empty()) {
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
    logForWorker(fmt::format("compiled {:?} for {}{}{}: {} bytes, {:.1f} ms", request.graph.name, target,
                             cpu.empty() ? "" : "/", cpu, result.image.bytes.size(), time.count()));
  }
  return result;
}

}  // namespace thresher::tools
