#include "shark/host/HostLayout.h"

#include "vm/code/CompiledCode.h"
#include "vm/objects/Class.h"
#include "vm/threads/Thread.h"

namespace thresher::shark {

Layout hostLayout() {
  return {.wordSize = sizeof(void*),
          .referenceSize = heapFormat.referenceSize,
          .threadStackLimit = offsetof(Thread, stackLimit),
          .threadException = offsetof(Thread, exception),
          .threadTopFrame = offsetof(Thread, topFrame),
          .threadThinLock = offsetof(Thread, thinLock),
          .threadBiasOwner = offsetof(Thread, bias.owner),
          .threadBiasIsChanging = offsetof(Thread, bias.isChanging),
          .threadBiasExits = offsetof(Thread, bias.exitsUntilDue),
          .threadFreeLists = offsetof(Thread, freeLists.each),
          .threadCardBase = heapFormat.cardBase == 0 ? 0U : uint32_t{offsetof(Thread, cardBase)},
          .threadOverflow = offsetof(Thread, overflow),
          .threadSink = offsetof(Thread, sink),
          .threadHeldTop = offsetof(Thread, heldMonitors.top),
          .threadHeldLimit = offsetof(Thread, heldMonitors.limit),
          .objectLock = static_cast<uint32_t>(Object::lockOffset()),
          .arrayLength = Array::lengthOffset,
          .arrayData = Array::dataOffset,
          .classSupertypes = offsetof(Class, supertypes),
          .classOverflowedSlots = offsetof(Class, overflowedSlots),
          .classSlot = offsetof(Class, slot),
          .classElementType = offsetof(Class, elementType),
          .classSelections = offsetof(Class, selections),
          .methodCode = offsetof(Method, code),
          .codeCountdown = offsetof(CompiledCode, countdown),
          .codeIsStale = offsetof(CompiledCode, isStale),
          .frameHomes = homesOffsetInWords * sizeof(Word),
          .codeSlots = sizeof(CompiledCode)};
}

}  // namespace thresher::shark
