// The default collector: generational, precise in the heap and conservative on stacks. Only young objects move: see
// Evacuator.h.
//
// Generations are sticky marks: a cell that has outlived a collection is old. A young collection traces from the roots,
// the tenured cells and the dirty cards, with the world stopped. The whole heap is traced beside the program, in a
// second map of marks, while young collections go on. That trace ends in the first young pause that leaves it no work.
//
// Why this is right, on weak memory models too, with no fence in the barrier:
//
//  - A thread stores a reference and marks its card with no poll between. Cards are read and cleaned only in
//    pauses, and a thread's stop orders all that it wrote before all that the pause reads.
//  - So after each young pause no young cell is left, and every store since the pause before has been seen. During a
//    whole trace that pause also shades all that the roots and the traced cells on dirty cards lead to. Then no
//    traced cell that has been scanned refers to one that is unmarked, and with nothing left to scan the trace is
//    whole. What only untraced cells lead to is promoted but not shaded, since those may be dead.
//  - The concurrent thread may read any of the values that a slot has held since the last pause. It follows one only if
//    it is marked old, and only pauses set those marks. So a pause lies between the making of each object that it scans
//    and the scan, and it never sees an object before its header. What it misses is on a dirty card.
//  - A referent that the program gets from a Reference, a weak handle or the string table is, at the next pause, in a
//    root or a slot that has been stored to, or is dropped again. So reads need no barrier.
#pragma once

#include "vm/heap/Collector.h"

namespace thresher::generational {

// Once in a process. It turns settings.compressedOops off if the heap cannot lie low enough.
heap::Collector& createCollector();

}  // namespace thresher::generational
