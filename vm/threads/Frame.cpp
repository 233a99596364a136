#include "vm/threads/Frame.h"

#include "vm/code/CompiledCode.h"
#include "vm/objects/Method.h"

namespace thresher {

void walkFrames(const Frame* top, FunctionRef<bool(Method& method, int32_t bci)> visit) {
  for (const Frame* frame = top; frame != nullptr; frame = frame->previous) {
    Method& method = *frame->code->method;
    if (method.is(acc::Native)) {
      if (!visit(method, -1)) return;
    } else if (frame->code == &method.interpreted) {
      if (!visit(method, *reinterpret_cast<const uint16_t*>(frame->position))) return;
    } else {
      const auto& positions = static_cast<CompiledCode*>(frame->code)->description->positions;
      for (auto at = static_cast<int32_t>(placeOfCall(frame->position)); at != InlinedPosition::outermost;
           at = positions[at].caller) {
        if (!visit(*positions[at].method, positions[at].bci)) return;
      }
    }
  }
}

}  // namespace thresher
