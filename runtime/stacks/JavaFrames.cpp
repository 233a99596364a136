#include "runtime/stacks/JavaFrames.h"

#include "vm/code/CompiledCode.h"
#include "vm/support/Settings.h"
#include "vm/threads/Frame.h"

namespace thresher {
namespace {

void addInlinedFrames(Frame& record, RootVector<JavaFrame>& frames) {
  const auto& positions = static_cast<CompiledCode*>(record.code)->description->positions;
  const size_t place = placeOfCall(record.position);
  const bool isInCall = settings.isDebuggable && record.position == callSite(place, false);
  uint16_t depth = 0;
  for (auto at = static_cast<int32_t>(place); at != InlinedPosition::outermost; at = positions[at].caller)
    frames.push_back({positions[at].method, positions[at].bci, &record, nullptr, isInCall, depth++});
}

}  // namespace

RootVector<JavaFrame> framesOf(const Thread& thread, size_t limit) {
  RootVector<JavaFrame> frames;
  for (Frame* record = thread.topFrame; record != nullptr && frames.size() < limit; record = record->previous) {
    Method& method = *record->code->method;
    if (method.is(acc::Native)) {
      frames.push_back({&method, -1, record, nullptr, false});
    } else if (record->code == &method.interpreted) {
      frames.push_back({&method, *reinterpret_cast<const uint16_t*>(record->position), record,
                        static_cast<InterpretedFrame*>(record)->registers, true});
    } else {
      addInlinedFrames(*record, frames);
    }
  }
  frames.resize(std::min(frames.size(), limit));
  return frames;
}

int32_t frameCountOf(const Thread& thread) {
  int32_t count = 0;
  walkFrames(thread.topFrame, [&](Method& /*method*/, int32_t /*bci*/) { return ++count != INT32_MAX; });
  return count;
}

}  // namespace thresher
