#include <algorithm>
#include <set>
#include <span>

#include "shark/verifier/Rules.h"
#include "vm/code/FrameValues.h"

namespace thresher::shark {
namespace {

void checkStack(const Node& user, std::span<Node* const> stack) {
  for (size_t i = 0; i < stack.size(); i++) {
    demand(stack[i] != nullptr, user, "has a state that lacks an operand");
    if (!takesTwoSlots(stack[i]->type)) continue;
    i++;
    demand(i < stack.size() && stack[i] == nullptr, user, "has a state with half of a long or a double");
  }
}

void checkShapes(const Node& user, Program& program) {
  const FrameState& state = *user.state;
  std::span<Node* const> rest = state.values;
  for (const FrameState::Frame& frame : state.frames) {
    const std::optional<FrameShape> shape = program.shapeAt(frame.method, frame.bci);
    if (!shape) reject(user, "has a state that is not at an instruction");
    // An outer frame is inside its call.
    const uint32_t depth =
        shape->stackDepth - (&frame == &state.frames.back() && !state.isAfterCall ? 0 : shape->consumed);
    const size_t locals = shape->locals.size();
    demand(frame.stackDepth == depth && rest.size() >= FrameValues<Node*>::sizeOf(locals, depth), user,
           "has a state with the wrong depth of stack");
    const FrameValues values(rest, locals, depth);
    demand(values.lock == nullptr ? !frame.skippedLock : shape->isSynchronized && values.lock->type == Type::Reference,
           user, "has a state with a wrong lock");
    for (size_t i = 0; i < locals; i++) {
      const Node* local = values.locals[i];
      demand(shape->locals[i] == Type::Void || (local != nullptr && local->type == shape->locals[i]), user,
             "has a state that lacks a live local, or has one of the wrong type");
    }
    checkStack(user, values.stack);
  }
  demand(rest.size() == (state.isAfterCall ? 1 : 0), user, "has a state with values to spare");
  for (const VirtualObject& object : state.objects) {
    for (const VirtualObject::Field& field : object.fields) {
      const Type type = field.value->type;
      demand(isVector(type) ? laneType(type) == field.type : type == typeOf(field.type), user,
             "has a state with a field of the wrong type");
    }
  }
}

// Counts the locks that the thread holds along each path. Only code whose locking is structured has one count.
class LockBalance {
 public:
  LockBalance(const Graph& graph, Program& program) : graph_(graph), program_(program), onEntry_(graph.blockCount()) {}

  void run() {
    const auto isStructured = [&](const Position& at) { return at.bci < 0 || program_.monitorsAt(at.method, at.bci); };
    if (!std::ranges::all_of(graph_.positions, isStructured)) return;
    // The interpreter keeps the lock of a synchronized method whose loop it enters, and hands over the others.
    const Position* loop = graph_.entersAtLoop ? &graph_.positions.front() : nullptr;
    onEntry_[graph_.blocks.front()->id] = loop != nullptr ? program_.monitorsAt(loop->method, loop->bci) : 0;
    for (const Block* block : graph_.blocks) follow(*block);
  }

 private:
  void follow(const Block& block) {
    const std::optional<int> onEntry = onEntry_[block.id];
    if (!onEntry) return;
    int held = *onEntry;
    for (const Node* node : block.nodes) {
      // An Unlock that has failed was counted all the same. With structured locking it never does.
      if (node->helper == Helper::Raise && node->inputs[0]->isConstant(static_cast<int64_t>(Failure::NotOwner))) return;
      held += node->op == Op::Lock ? 1 : (node->op == Op::Unlock ? -1 : 0);
      if (node->state != nullptr && node->op != Op::Lock) {
        demand(impliedLocks(*node->state).value_or(held) == held, *node,
               "has a state that implies other locks than are held");
      } else if (node->info().exit == Exit::Unwinding || node->info().exit == Exit::Fallible) {
        demand(held == 0, *node, "leaves the method with its locks out of balance");
      }
    }
    for (const Block* next : block.successors) {
      demand(onEntry_[next->id].value_or(held) == held, *next, "is reached with different numbers of locks");
      onEntry_[next->id] = held;
    }
  }

  // Nothing if a removed object's count is known only at run time.
  std::optional<int> impliedLocks(const FrameState& state) {
    int locks = 0;
    std::span<Node* const> rest = state.values;
    for (const FrameState::Frame& frame : state.frames) {
      locks += program_.monitorsAt(frame.method, frame.bci).value_or(0);
      const size_t locals = program_.shapeAt(frame.method, frame.bci).value_or(FrameShape{}).locals.size();
      if (FrameValues(rest, locals, frame.stackDepth).lock != nullptr && !frame.skippedLock) locks++;
    }
    for (const VirtualObject& object : state.objects) {
      if (!object.timesLocked->isConstant()) return std::nullopt;
      locks -= static_cast<int>(object.timesLocked->bits);
    }
    return locks;
  }

  const Graph& graph_;
  Program& program_;
  std::vector<std::optional<int>> onEntry_;  // by block
};

}  // namespace

void verifyFrameStates(const Graph& graph, Program& program) {
  std::set<const FrameState*> seen;
  for (const Block* block : graph.blocks) {
    for (const Node* node : block->nodes) {
      if (node->state != nullptr && seen.insert(node->state).second) checkShapes(*node, program);
    }
  }
  LockBalance(graph, program).run();
}

}  // namespace thresher::shark
