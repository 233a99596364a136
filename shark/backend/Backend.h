// The back end: a plug-in, and the only code that includes LLVM. It links against nothing of the VM's, and learns its
// layout from the graph, so it can run in a compile server for any target.
//
//   graph -> Lowering -> Pipeline (LLVM's passes) -> Generator (an object file) -> Linker -> Image
#pragma once

#include <string>

#include "shark/ir/Graph.h"
#include "shark/ir/Image.h"
#include "vm/support/Fields.h"

namespace thresher::shark {

struct BackendOptions {
  bool optimizes = true;
  bool drafts = false;      // optimises with fewer passes
  bool isThorough = false;  // code with no tight loop gets value numbering and the whole code generator too
  bool verifies = true;     // LLVM's IR
  bool unrolls = true;
  bool vectorizes = true;
  bool printsLlvm = false;
  bool printsAssembly = false;
  std::string printedTarget;  // whose assembly, perhaps with ":" and a processor; empty for the host
  bool keepsFramePointer = false;
  bool describesFrames = false;  // in the image's unwind table
  bool disassembles = false;

  template <class Archive>
  void serialize(Archive& archive) {
    forEachField(*this, archive);
  }
};

struct Emitted {
  Image image;
  std::string listing;
  std::string error;  // empty unless it failed

  template <class Archive>
  void serialize(Archive& archive) {
    forEachField(*this, archive);
  }
};

// What to compile for.
struct Processor {
  std::string target;  // a name in cmake/targets.txt; empty for the machine that the back end runs on
  std::string cpu;     // in LLVM's words; empty for that machine's own, or for the oldest of a named target

  template <class Archive>
  void serialize(Archive& archive) {
    forEachField(*this, archive);
  }
};

// One for each compiler thread, with its own LLVM context and target machine.
class Backend {
 public:
  virtual ~Backend() = default;
  virtual Emitted compile(const Graph& graph, const BackendOptions& options) = 0;
  // The processor's, in LLVM's words and separated by spaces. Only the plug-in's own back end knows them.
  virtual std::string features() { return {}; }
};

// The plug-in's one export. Gives null, and sets `error`, if it cannot, or if `fingerprint` is another build's.
using CreateBackend = Backend*(const char* fingerprint, const Processor& processor, std::string& error);
constexpr const char* createBackendSymbol = "thresherCreateBackend";
constexpr const char* backendFileName = "libthresher-llvm.so";

}  // namespace thresher::shark
