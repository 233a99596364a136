// The abstract state of a method whose bytecode is being turned into nodes.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include "shark/builder/Builder.h"
#include "vm/code/LocalTypes.h"

namespace thresher::shark {

class Head;

using Arguments = std::vector<Node*>;  // one for each parameter

// Paths that are to be merged, each with its values.
struct PendingPaths {
  std::vector<Path> paths;
  std::vector<std::vector<Node*>> values;

  void take(Builder& builder, std::vector<Node*> row) {
    if (!builder.isLive()) return;
    paths.push_back(std::exchange(builder.path, {}));
    values.push_back(std::move(row));
  }
};

// What is known of a method's control flow from its bytecode alone.
struct Body {
  Body(const MethodFacts& method, uint32_t entryBci, bool isDebuggable);

  FlowMap flow;
  std::optional<LocalTypes> debugged;
  BlockMap map;
};

// A compilation works each out once, however often it parses the method.
class Bodies {
 public:
  explicit Bodies(bool isDebuggable) : isDebuggable_(isDebuggable) {}

  const Body& of(const MethodFacts& method, uint32_t entryBci) {
    return bodies_.try_emplace({method.info, entryBci}, method, entryBci, isDebuggable_).first->second;
  }

 private:
  bool isDebuggable_;
  std::map<std::pair<const MethodInfo*, uint32_t>, Body> bodies_;
};

// One activation of a method: the one being compiled, or one inlined into it.
struct Scope {
  struct Loop {
    Block* header = nullptr;
    std::vector<Node*> phis;  // by local, then by stack entry; null where the loop changes nothing
  };

  Scope(Scope* caller, const MethodFacts& method, const Body& body);

  [[nodiscard]] bool holdsLock() const { return lock != nullptr && !skipsLock; }

  Scope* caller;
  MethodFacts method;
  const FlowMap& flow;
  const BlockMap& map;
  std::vector<int32_t> positions = std::vector(method.info->code.size(), -1);  // in Graph::positions, by bci
  int32_t callerPosition = -1;
  uint32_t site = 0;  // in the CallTree
  int depth = 0;      // not counting method handles' forms
  double frequencyOfOneCount = 1;
  Block* entry = nullptr;
  Node* lock = nullptr;
  bool skipsLock = false;      // since a caller holds it
  Node* constructs = nullptr;  // a constructor's receiver

  // A subroutine keeps locals whose type depends on its caller, so in a method that has any, locals hold raw slots.
  bool hasRawLocals;
  std::vector<Node*> locals;
  std::vector<Node*> stack;        // null above a long or a double
  std::vector<Node*> stackBefore;  // the current instruction
  const BytecodeBlock* block = nullptr;
  uint32_t bci = 0;

  std::map<uint32_t, PendingPaths> pending;  // by the order of their blocks
  std::map<uint32_t, Loop> loops;
  // While a loop's first round is parsed apart: its header, and the paths that go back to that.
  const BytecodeBlock* peeled = nullptr;
  PendingPaths secondRounds;
  PendingPaths returns;
  PendingPaths unwinds;  // of a synchronized method
  // If only the method's head is inlined: that, and the paths that leave it.
  const Head* head = nullptr;
  PendingPaths departures;
};

}  // namespace thresher::shark
