#include "shark/driver/Remote.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

#include "shark/frontend/Frontend.h"
#include "shark/ir/Fingerprint.h"
#include "shark/remote/Server.h"
#include "vm/safepoints/Safepoints.h"
#include "vm/support/Print.h"
#include "vm/support/Settings.h"

namespace thresher::shark {
namespace {

bool hasOwnBackend() {
  static const bool exists = access((settings.vmDirectory + "/" + backendFileName).c_str(), R_OK) == 0;
  return exists;
}

Server* openServer() {
  constexpr uint64_t longestTimeout = 24 * 3600 * 1000;
  const ServerSettings wanted{settings.server, settings.serverKeyFile, settings.cpu,
                              std::chrono::milliseconds(std::min(settings.serverTimeout, longestTimeout)),
                              hasOwnBackend()};
  void* library = dlopen((settings.vmDirectory + "/" + serverFileName).c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* create = library != nullptr ? dlsym(library, createServerSymbol) : nullptr;
  std::string error = create == nullptr ? dlerror() : "";
  Server* opened =
      create == nullptr ? nullptr : reinterpret_cast<CreateServer*>(create)(backendFingerprint(), wanted, error);
  if (opened == nullptr) printTo(stderr, "Thresher: warning: no compile server is used: {}\n", error);
  return opened;
}

// Null if its settings are wrong. Call it blocked.
Server* server() {
  static Server* const instance = openServer();
  return instance;
}

thread_local std::vector<std::pair<Digest, std::string>> unsent;

}  // namespace

std::optional<Emitted> compileRemotely(const Graph& graph, const BackendOptions& options) {
  std::optional<Emitted> emitted;
  // A snippet has been validated only with this process's LLVM and for this processor.
  if (settings.server.empty() || !graph.snippets.empty()) return emitted;
  bool isNeeded = false;
  whileBlocked([&] {
    if (server() == nullptr) return;
    isNeeded = !hasOwnBackend();
    while (!(emitted = server()->compile(graph, options)) && isNeeded && settings.backgroundCompilation)
      std::this_thread::sleep_for(std::chrono::milliseconds(250));
  });
  if (!emitted && isNeeded) throw Refusal{"the compile server does not answer"};
  return emitted;
}

std::vector<std::string> fetchShared(const Digest& key) {
  std::vector<std::string> payloads;
  if (settings.server.empty()) return payloads;
  whileBlocked([&] {
    if (server() != nullptr) payloads = server()->fetch(key);
  });
  return payloads;
}

void share(const Digest& key, std::string payload) { unsent.emplace_back(key, std::move(payload)); }

void sendShared() {
  for (const auto& [key, payload] : std::exchange(unsent, {})) {
    if (server() != nullptr) server()->publish(key, payload);
  }
}

}  // namespace thresher::shark
