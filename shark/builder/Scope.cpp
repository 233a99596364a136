#include "shark/builder/Scope.h"

#include "shark/inlining/Strategy.h"

namespace thresher::shark {
namespace {

FlowMap consistentFlowOf(const MethodFacts& method) {
  FlowMap flow(*method.file, *method.info);
  if (!flow.isConsistent()) throw Refusal{"inconsistent operand stack"};
  return flow;
}

}  // namespace

Body::Body(const MethodFacts& method, uint32_t entryBci, bool isDebuggable)
    : flow(consistentFlowOf(method)),
      debugged(isDebuggable && showsLocals(*method.info)
                   ? std::optional<LocalTypes>(std::in_place, *method.file, *method.info, *method.signature, flow)
                   : std::nullopt),
      map(*method.info, flow, entryBci, debugged ? &*debugged : nullptr) {}

Scope::Scope(Scope* caller, const MethodFacts& method, const Body& body)
    : caller(caller),
      method(method),
      flow(body.flow),
      map(body.map),
      hasRawLocals(!map.returnPoints().empty()),
      locals(method.info->maxLocals) {}

}  // namespace thresher::shark
