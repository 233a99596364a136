// The compile server, as a VM sees it. The client is a plug-in, so that no other VM pays for loading hiredis.
//
// Any thread may call it, and blocks for a limited time. A failure is never an error: the first is reported as a
// warning, the server is left alone for a while, and the caller manages without it.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shark/backend/Backend.h"
#include "vm/support/Digest.h"

namespace thresher::shark {

struct ServerSettings {
  std::string url;
  std::string keyFile;                // empty for the default
  std::string cpu;                    // empty for the best that this machine is known to match
  std::chrono::milliseconds timeout;  // of a compilation
  bool hasBackend;                    // whether the VM can compile for itself
};

class Server {
 public:
  virtual ~Server() = default;

  // Gives nothing if there is no answer to be trusted. A worker's error is passed on only to a VM with no back end.
  virtual std::optional<Emitted> compile(const Graph& graph, const BackendOptions& options) = 0;

  // The shared cache: the last few payloads that holders of the key have published under a name, the newest first.
  virtual std::vector<std::string> fetch(const Digest& name) = 0;
  virtual void publish(const Digest& name, std::string_view payload) = 0;
};

// The plug-in's one export. It does not connect yet. Gives null, and sets `error`, if the settings or the key are
// wrong.
using CreateServer = Server*(const char* fingerprint, const ServerSettings& settings, std::string& error);
constexpr const char* createServerSymbol = "thresherCreateServer";
constexpr const char* serverFileName = "libthresher-remote.so";

}  // namespace thresher::shark
