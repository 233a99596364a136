// The VM's use of the compile server that -XX:SharkServer names. For compiler threads only. Collections go on while
// they wait, and so may the process's exit.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "shark/backend/Backend.h"
#include "vm/support/Digest.h"

namespace thresher::shark {

// Gives nothing if the VM is to compile for itself. One that has no back end keeps asking instead, unless Java threads
// wait for compilations: it then throws a Refusal.
std::optional<Emitted> compileRemotely(const Graph& graph, const BackendOptions& options);

// The last few payloads that VMs have shared under that key, the newest first.
std::vector<std::string> fetchShared(const Digest& key);
// It waits for sendShared, so that neither new code nor the exit is held up by the server.
void share(const Digest& key, std::string payload);
// Called blocked.
void sendShared();

}  // namespace thresher::shark
