#include "shark/wrappers/NativeWrapper.h"

#include "shark/builder/Convention.h"
#include "shark/wrappers/Downcall.h"
#include "shark/wrappers/Transitions.h"
#include "vm/threads/Thread.h"

namespace thresher::shark {
namespace {

class NativeWrapper : Builder {
 public:
  NativeWrapper(Graph& graph, Oracle& oracle) : Builder(graph, oracle), method_(oracle.methodFacts(Oracle::root)) {}

  void build() {
    graph.positions.push_back({Oracle::root, -1, -1});
    const std::vector<Node*> arguments = receiveParameters(*this, method_);
    if (method_.isBoot && method_.className == "java/lang/Object" && method_.name() == "hashCode")
      return finish({.op = Op::Return, .inputs = {identityHash(arguments[0])}});
    graph.linksFrame = true;
    const std::optional<ForeignShape> shape = ForeignShape::named(method_.name());
    if (shape && method_.isBoot && canCallDirectly(*shape))
      return buildDowncall(*this, *shape, *method_.signature, arguments);
    Node* self = method_.is(acc::Static) ? mirrorOf(method_.holder) : arguments[0];
    const Ref builtin = oracle.builtinOf(Oracle::root);
    Node* function = builtin != Ref::None ? graph.known(builtin) : boundFunction();

    if (method_.is(acc::Synchronized)) add({.op = Op::Lock, .inputs = {self, graph.known(Oracle::root)}});
    Node* result = builtin != Ref::None ? callBuiltin(function, arguments) : callJni(function, self, arguments);
    if (method_.is(acc::Synchronized)) {
      check({add({.op = Op::Unlock, .type = Type::Bool, .inputs = {self}})}, Failure::NotOwner);
    }
    finish({.op = Op::Return, .inputs = result->type == Type::Void ? std::vector<Node*>{} : std::vector{result}});
  }

 private:
  void check(Condition condition, Failure failure) {
    add({.op = Op::Check,
         .type = Type::Proof,
         .inputs = {condition.test, undefined(), undefined()},
         .failure = failure,
         .expected = condition.sense});
  }

  // RegisterNatives and UnregisterNatives change it at any time.
  Node* boundFunction() {
    Node* current = loadAddress(raw(graph.known(Oracle::root), offsetof(Method, nativeFunction), BasicType::Reference,
                                    Alias::Any, Ordering::Opaque));
    auto [bound, unbound] = branch(!isNull(current), 0.9999);
    path = std::move(unbound);
    Node* found = callHelper(Helper::BindNative, {}, Type::Address);
    check(!isNull(found), Failure::Pending);
    return merge({std::move(bound), path}, {{current}, {found}})[0];
  }

  Node* callBuiltin(Node* function, const std::vector<Node*>& arguments) {
    std::vector<Node*> locals;
    for (size_t i = 0; i < arguments.size(); i++) {
      locals.push_back(arguments[i]);
      if (slotsOf(method_.signature->parameters[i]) == 2) locals.push_back(undefined());
    }
    Node* spilled = add({.op = Op::Spill, .type = Type::Address, .inputs = locals});
    return add({.op = Op::CallNative,
                .type = Type::Long,
                .inputs = {function, thread(), spilled},
                .parameterTypes = {BasicType::Reference, BasicType::Reference},
                .resultType = BasicType::Long});
  }

  Node* callJni(Node* function, Node* self, const std::vector<Node*>& arguments) {
    const BasicType type = method_.signature->result;
    // A reference comes back as a handle.
    Node call{.op = Op::CallNative,
              .type = type == BasicType::Reference ? Type::Address : typeOf(type),
              .inputs = {function, loadAddress(threadField(offsetof(Thread, platform), BasicType::Reference))},
              .resultType = type};
    if (method_.is(acc::Static)) call.inputs.push_back(self);
    call.parameterTypes.assign(call.inputs.size() - 1, BasicType::Reference);
    call.inputs.insert(call.inputs.end(), arguments.begin(), arguments.end());
    call.parameterTypes.insert(call.parameterTypes.end(), method_.signature->parameters.begin(),
                               method_.signature->parameters.end());

    const Place localCount = threadField(offsetof(Thread, localCount), BasicType::Int);
    Node* localsBefore = load(localCount);
    enterNative(*this, arguments);
    Node* result = add(std::move(call));
    leaveNative(*this);
    if (type == BasicType::Boolean) result = asInt(!equal(result, intConstant(0)));
    if (type == BasicType::Reference) result = callHelper(Helper::DecodeHandle, {result}, Type::Reference);
    store(localCount, localsBefore);
    return result;
  }

  MethodFacts method_;
};

}  // namespace

void buildNativeWrapper(Graph& graph, Oracle& oracle) { NativeWrapper(graph, oracle).build(); }

}  // namespace thresher::shark
