// The plug-in that a VM loads to use a server: see Server.h.
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <exception>
#include <memory>
#include <mutex>

#include "shark/ir/Fingerprint.h"
#include "shark/remote/Broker.h"
#include "shark/remote/Encoding.h"
#include "shark/remote/Server.h"
#include "vm/support/FunctionRef.h"

namespace thresher::shark {
namespace remote {
namespace {

using Clock = std::chrono::steady_clock;
using Millis = std::chrono::milliseconds;

// How often a VM that waits makes sure that there still is a worker.
constexpr Millis waitingSlice{1000};

// With no LLVM to ask, the processor is named by the level of the ABI that it reaches, where there are such levels.
// Machines of different makes then share their results.
const char* knownProcessor() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("x86-64-v4")) return "x86-64-v4";
  if (__builtin_cpu_supports("x86-64-v3")) return "x86-64-v3";
  if (__builtin_cpu_supports("x86-64-v2")) return "x86-64-v2";
#endif
  return "";
}

// Something that has failed, and is not tried again for a while.
class Outage {
 public:
  [[nodiscard]] bool isOver() const { return Clock::now().time_since_epoch().count() >= end_.load(); }
  void begin(Clock::duration length) { end_ = (Clock::now() + length).time_since_epoch().count(); }

 private:
  std::atomic<Clock::rep> end_{0};
};

class Client final : public Server {
 public:
  explicit Client(const ServerSettings& settings)
      : address_(Address::parse(settings.url)),
        key_(SharedKey::read(settings.keyFile)),
        processor_{THRESHER_TARGET, settings.cpu.empty() ? knownProcessor() : settings.cpu},
        timeout_(settings.timeout),
        hasBackend_(settings.hasBackend) {}

  std::optional<Emitted> compile(const Graph& graph, const BackendOptions& options) override {
    std::optional<Emitted> result;
    if (workers_.isOver()) withBroker([&](Broker& broker) { result = compileIn(broker, graph, options); });
    if (!result || result->error.empty() || !hasBackend_) return result;
    warn(fmt::format("{:?} fails there: {:?}", graph.name, result->error));
    return std::nullopt;
  }

  std::vector<std::string> fetch(const Digest& name) override {
    Broker::Fetched fetched;
    withBroker([&](Broker& broker) { fetched = broker.fetch(textOf(name)); });
    if (fetched.hasForgery) warn("an entry of its cache fails authentication");
    return std::move(fetched.payloads);
  }

  void publish(const Digest& name, std::string_view payload) override {
    if (payload.size() <= largestMessage) withBroker([&](Broker& broker) { broker.publish(textOf(name), payload); });
  }

 private:
  static std::string_view textOf(const Digest& name) {
    return {reinterpret_cast<const char*>(name.data()), name.size()};
  }

  std::optional<Emitted> compileIn(Broker& broker, const Graph& graph, const BackendOptions& options) {
    using Progress = Broker::Progress;
    const auto [request, significant] = encodeRequest(processor_, options, graph);
    if (request.size() > largestMessage) return Emitted{.error = "the request is too large for the compile server"};
    const std::string name = key_.nameOf(std::string_view(request).substr(0, significant));
    const Clock::time_point start = Clock::now();
    std::string result;
    Progress progress = broker.submit(name, request, result);
    while (progress == Progress::Waiting) {
      const auto left = std::chrono::ceil<Millis>(start + timeout_ - Clock::now());
      if (left <= Millis::zero()) break;
      progress = broker.await(name, std::min(left, waitingSlice), result);
    }
    switch (progress) {
      case Progress::Done: return decodeResult(result);
      case Progress::Waiting: warn(fmt::format("no worker answers within {} ms", timeout_.count())); break;
      case Progress::NoWorker: warn("it has no worker with this build and this key"); break;
      case Progress::Full: warn("its queue or its memory is full"); break;
      case Progress::Forged: warn("a result fails authentication"); break;
    }
    workers_.begin(restAfter(start));
    return std::nullopt;
  }

  void withBroker(FunctionRef<void(Broker&)> use) {
    if (!server_.isOver()) return;
    const Clock::time_point start = Clock::now();
    try {
      std::unique_ptr<Broker> broker = takeIdleBroker();
      // The server only passes messages on, so it gets less time than a worker.
      if (broker == nullptr) broker = std::make_unique<Broker>(address_, key_, std::max(timeout_ / 4, Millis(1)));
      use(*broker);
      const std::scoped_lock guard(lock_);
      idle_.push_back(std::move(broker));
    } catch (const std::exception& error) {
      warn(error.what());
      server_.begin(restAfter(start));
    }
  }

  std::unique_ptr<Broker> takeIdleBroker() {
    const std::scoped_lock guard(lock_);
    while (!idle_.empty()) {
      std::unique_ptr<Broker> broker = std::move(idle_.back());
      idle_.pop_back();
      if (!broker->isClosed()) return broker;
    }
    return nullptr;
  }

  // A VM that could be compiling spends at most a tenth of its time on a server that keeps failing.
  [[nodiscard]] Clock::duration restAfter(Clock::time_point start) const {
    return std::max<Clock::duration>(std::chrono::seconds(1), (Clock::now() - start) * (hasBackend_ ? 9 : 0));
  }

  void warn(std::string_view problem) {
    if (warned_.test_and_set()) return;
    const std::string line = fmt::format("Thresher: warning: compile server {}: {}; {} meanwhile\n", address_.url,
                                         problem, hasBackend_ ? "compiling here" : "interpreting");
    std::fputs(line.c_str(), stderr);
  }

  const Address address_;
  const SharedKey key_;
  const Processor processor_;
  const Millis timeout_;
  const bool hasBackend_;
  Outage server_;
  Outage workers_;  // the cache works without them
  std::atomic_flag warned_;
  std::mutex lock_;
  std::vector<std::unique_ptr<Broker>> idle_;
};

}  // namespace
}  // namespace remote

extern "C" __attribute__((visibility("default"))) CreateServer thresherCreateServer;

Server* thresherCreateServer(const char* fingerprint, const ServerSettings& settings, std::string& error) {
  try {
    if (std::string_view(fingerprint) != backendFingerprint())
      throw std::runtime_error(fmt::format("{} is from another build", serverFileName));
    if (std::string_view(THRESHER_TARGET).empty()) throw std::runtime_error("Shark has no port to this machine");
    return new remote::Client(settings);
  } catch (const std::exception& problem) {
    error = problem.what();
    return nullptr;
  }
}

}  // namespace thresher::shark
