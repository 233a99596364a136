#include "shark/snippets/DefinedSnippet.h"

#include <alloca.h>

#include <cstring>

#include "shark/snippets/StandAlone.h"
#include "vm/allocation/Allocation.h"
#include "vm/code/MachineCode.h"
#include "vm/threads/Frame.h"
#include "vm/threads/Thread.h"

namespace thresher::shark {
namespace {

// The builtin of every snippet's method, which has the top frame.
Slot runSnippet(Thread& thread, const Slot* locals) {
  Code* code = thread.topFrame->code;
  const DefinedSnippet& defined = *DefinedSnippet::of(*code->method);
  const std::string_view signature = defined.snippet.signature;
  auto* const slots = static_cast<Slot*>(alloca(slotsFor(signature) * sizeof(Slot)));
  Slot* next = slots + slotsFor(signature.substr(0, 1));
  for (const char letter : signature.substr(1)) {
    if (const unsigned lanes = lanesOf(letter); lanes == 0) {
      *next++ = *locals;
      locals += slotsOf(basicTypeOf(letter));
    } else if (auto* box = fromSlot<Object*>(*locals++)) {
      std::memcpy(next, box->address<void>(defined.boxes.at(letter).offset), lanes * sizeof(Slot));
      next += lanes;
    } else {
      leavePending(Result<void>(thread.raise(Error::NullPointer)));
      return 0;
    }
  }
  const auto run = [&] { defined.standAlone(&thread, code, reinterpret_cast<Word>(slots), 0, 0, 0, 0, 0, 0, 0); };
  if (lanesOf(signature[0]) == 0) {
    slots[0] = 0;
    run();
    return slots[0];
  }
  const DefinedSnippet::BoxLayout& layout = defined.boxes.at(signature[0]);
  Object* box = allocateInstance(thread, *layout.type).value();
  if (box == nullptr) return 0;
  run();
  std::memcpy(box->address<void>(layout.offset), slots, lanesOf(signature[0]) * sizeof(Slot));
  std::atomic_thread_fence(std::memory_order_release);
  return toSlot(box);
}

}  // namespace

// A method with a builtin has no other use for its native function.
const DefinedSnippet* DefinedSnippet::of(const Method& method) {
  if (method.builtin.load(std::memory_order_acquire) != runSnippet) return nullptr;
  return static_cast<const DefinedSnippet*>(method.nativeFunction.load(std::memory_order_relaxed));
}

void DefinedSnippet::bind(Method& method) {
  method.nativeFunction.store(this, std::memory_order_relaxed);
  method.builtin.store(runSnippet, std::memory_order_release);
}

DefinedSnippet::~DefinedSnippet() { freeMachineCode(memory); }

}  // namespace thresher::shark
