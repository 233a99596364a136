#include "shark/wrappers/Transitions.h"

#include "vm/threads/Thread.h"

namespace thresher::shark {
namespace {

void setSafeTop(Builder& builder, Node* top, Ordering ordering) {
  builder.store(builder.threadField(offsetof(Thread, mutator.safeTop), BasicType::Reference, ordering), top);
}

}  // namespace

void enterNative(Builder& builder, const std::vector<Node*>& arguments) {
  Node save{.op = Op::SaveRegisters, .type = Type::Address};
  for (Node* argument : arguments) {
    if (argument->type == Type::Reference) save.inputs.push_back(argument);
  }
  setSafeTop(builder, builder.add(std::move(save)), Ordering::Release);
}

void leaveNative(Builder& builder) {
  setSafeTop(builder, builder.graph.constant(Type::Address, 0), Ordering::Opaque);
  Node* flags = builder.graph.known(builder.oracle.function("transitionFlags", &transitionFlags));
  Node* pending = builder.load(Builder::raw(flags, 0, BasicType::Int, Alias::Thread, Ordering::Opaque));
  auto [usual, rare] = builder.branch(builder.equal(pending, builder.intConstant(0)), 0.9999);
  builder.path = std::move(rare);
  builder.add({.op = Op::Fence, .ordering = Ordering::Sequential});
  builder.merge({std::move(usual), builder.path}, {{}, {}});
  builder.add({.op = Op::Poll});
}

}  // namespace thresher::shark
