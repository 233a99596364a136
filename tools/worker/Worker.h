// One process of `thresher worker`: it compiles one request at a time, for whichever target that names.
#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include "shark/backend/Backend.h"
#include "shark/remote/Broker.h"

namespace thresher::tools {

class Worker {
 public:
  static constexpr std::chrono::seconds serverTimeout{10};

  Worker(shark::remote::Address address, shark::remote::SharedKey key, shark::CreateBackend& createBackend,
         bool verbose);

  // It outlasts the server, and connects again.
  [[noreturn]] void run();

 private:
  [[noreturn]] void serve(shark::remote::Broker& broker);
  [[noreturn]] void sendHeartbeats();
  void work(shark::remote::Broker& broker, const shark::remote::Job& job);
  shark::Emitted compile(const std::string& bytes);
  void hold(std::string entry);

  const shark::remote::Address address_;
  const shark::remote::SharedKey key_;
  shark::CreateBackend& createBackend_;
  const bool verbose_;
  const std::string name_;
  std::map<std::pair<std::string, std::string>, std::unique_ptr<shark::Backend>> backends_;  // by target and cpu

  std::mutex lock_;
  std::string entry_;  // of the job in hand
};

// A line on standard error, written at once so that those of several processes do not mix.
void logForWorker(std::string_view text);

}  // namespace thresher::tools
