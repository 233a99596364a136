// What VMs and workers keep in the server, and every command that they send it. docs/server.md lists the keys.
//
// Their names start with a hash of the shared key and the build's fingerprint, so those who differ in either never
// meet. What goes in is sealed here, and nothing comes out that has not been opened. Any call may throw ServerError.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shark/remote/Connection.h"
#include "shark/remote/SharedKey.h"

namespace thresher::shark::remote {

constexpr size_t largestMessage = size_t{32} << 20;

// A request that a worker has taken from the stream.
struct Job {
  std::string entry;                   // the stream's name for it
  std::string name;                    // the hash of its content
  std::optional<std::string> request;  // none if it is not authentic
  int64_t attempts = 1;
};

// For one thread at a time.
class Broker {
 public:
  using Millis = std::chrono::milliseconds;

  // A worker that has been silent for so long loses its job.
  static constexpr Millis lease{3000};

  Broker(const Address& address, const SharedKey& key, Millis timeout);

  [[nodiscard]] bool isClosed() const { return connection_.isClosed(); }
  [[nodiscard]] const std::string& prefix() const { return prefix_; }

  // The shared cache.
  struct Fetched {
    std::vector<std::string> payloads;
    bool hasForgery = false;  // which has been removed
  };
  Fetched fetch(std::string_view name);
  void publish(std::string_view name, std::string_view payload);

  // A VM's side of compiling.
  enum class Progress : uint8_t { Done, Waiting, NoWorker, Full, Forged };
  // Queues the request, unless an equal one is queued or done. The result is set if it is Done.
  Progress submit(const std::string& name, std::string_view request, std::string& result);
  Progress await(const std::string& name, Millis time, std::string& result);

  // A worker's side.
  void registerWorker();
  // Says that the worker lives, and that it is still at the stream's `entry`, unless that is empty.
  void heartbeat(std::string_view worker, std::string_view entry);
  std::optional<Job> takeNew(std::string_view worker, Millis time);
  std::optional<Job> takeAbandoned(std::string_view worker);
  // A failure may be this worker's alone, so it is soon forgotten.
  void finish(const Job& job, std::string_view result, bool failed);
  void discard(const Job& job);

 private:
  // Runs a Lua script, which finds the rest from ARGV[3] on.
  template <class... Rest>
  Reply evaluate(std::string_view script, std::string_view name, const Rest&... rest);
  Progress openResult(const std::string& name, std::string_view sealed, std::string& result);
  Job openJob(Reply& entry) const;

  Connection connection_;
  const SharedKey& key_;
  std::string prefix_;
  std::string requests_;
};

}  // namespace thresher::shark::remote
