// Moves memory so that another thread never sees part of an element (JLS 17.7). memmove and memset do not promise
// that: they may go byte by byte, as x86's string instructions do.
#pragma once

#include <cstddef>
#include <cstdint>

namespace thresher {

// As memmove. Compiled code calls these too, so the count has the same type on every target.
using Mover = void (*)(void* to, const void* from, int64_t bytes);

// For ranges of aligned elements, whose size is 1, 2, 4 or 8 bytes.
Mover moverFor(size_t elementSize);
// The mover itself, for uint32_t or uint64_t.
template <class T>
void moveElementsOf(void* target, const void* source, int64_t count);

// These take the largest element size that divides their addresses and the count.
void moveWhole(void* to, const void* from, size_t bytes);
void fillWhole(void* to, uint8_t value, size_t bytes);

}  // namespace thresher
