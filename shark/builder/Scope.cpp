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

Scope::Scope(Scope* caller, const MethodFacts& method, uint32_t entryBci)
    : caller(caller),
      method(method),
      flow(consistentFlowOf(method)),
      map(*method.info, flow, entryBci),
      hasRawLocals(!map.returnPoints().empty()),
      locals(method.info->maxLocals) {}

}  // namespace thresher::shark
