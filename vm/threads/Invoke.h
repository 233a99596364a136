// Both sides of the calling convention (Code.h) for C++ that has the arguments laid out as local variables.
#pragma once

#include <array>

#include "vm/objects/Method.h"
#include "vm/threads/Thread.h"

namespace thresher {

// `locals` has at least one slot.
inline Slot invoke(Thread& thread, Code& code, const Slot* locals) {
  const Signature& signature = *code.method->signature;
  for (size_t i = 0; i < signature.overflowSlots.size(); i++) thread.overflow[i] = locals[signature.overflowSlots[i]];
  const auto word = [&](size_t i) { return static_cast<Word>(locals[signature.wordSlots[i]]); };
  const auto real = [&](size_t i) { return fromSlot<double>(locals[signature.floatSlots[i]]); };
  const EngineScope engine(thread, false);
  return code.entry(&thread, &code, word(0), word(1), word(2), word(3), real(0), real(1), real(2), real(3));
}

// With constant indices the arrays stay in registers, and leave no copy of a reference in the caller's frame.
[[gnu::always_inline]] inline void receiveArguments(Thread& thread, const Signature& signature,
                                                    const std::array<Word, wordArguments>& words,
                                                    const std::array<double, floatArguments>& reals, Slot* locals) {
  static_assert(wordArguments == floatArguments);
#pragma GCC unroll 4
  for (size_t i = 0; i < wordArguments; i++) {
    if (i < signature.wordCount) locals[signature.wordSlots[i]] = words[i];
    if (i < signature.floatCount) locals[signature.floatSlots[i]] = toSlot(reals[i]);
  }
  for (size_t i = 0; i < signature.overflowSlots.size(); i++) {
    locals[signature.overflowSlots[i]] = thread.overflow[i];
    thread.overflow[i] = 0;
  }
}

}  // namespace thresher
