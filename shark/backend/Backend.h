// The back end: a plug-in, and the only code that includes LLVM. It links against nothing of the VM's.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "shark/ir/Graph.h"

namespace thresher::shark {

struct BackendOptions {
  bool optimizes = true;
  bool unrolls = true;
  bool vectorizes = true;
  bool printsLlvm = false;
  bool printsAssembly = false;
  std::string printedTarget;  // whose assembly; empty for the host
};

struct Emitted {
  std::span<uint8_t> memory;  // from the allocator, even after a failure
  void* entry = nullptr;      // null if it failed
  std::string listing;
  std::string error;
};

// One for each compiler thread, with its own LLVM context and target machine.
class Backend {
 public:
  using Allocator = std::span<uint8_t> (*)(size_t bytes);

  virtual ~Backend() = default;
  virtual Emitted compile(const Graph& graph, const BackendOptions& options) = 0;
};

// The plug-in's one export. `cpu` is empty for the host's. Gives null, and sets `error`, if it cannot.
using CreateBackend = Backend*(const std::string& cpu, Backend::Allocator allocator, std::string& error);
constexpr const char* createBackendSymbol = "thresherCreateBackend";
constexpr const char* backendFileName = "libthresher-llvm.so";

}  // namespace thresher::shark
