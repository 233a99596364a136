// Decides which calls are inlined. It sees only the numbers in a CallSite, so it can be read and tested without a VM.
//
// Decisions are made while parsing, in bytecode order. A larger callee needs a hotter site, and the budgets tighten as
// the graph grows: an accessor is always inlined, a 300-byte method only where it runs on at least a fifth of the
// root's calls and the graph is still small.
#pragma once

#include <cstddef>
#include <cstdint>

#include "shark/inlining/Strategy.h"

namespace thresher::shark {

// A branch or a call must have run this often before its profile is taken to be complete.
constexpr double matureCount = 20;

struct CallSite {
  size_t calleeSize = 0;      // in bytes of bytecode
  uint8_t hints = 0;          // the callee's: see vm/classfile/ClassFile.h
  uint32_t compiledSize = 0;  // nodes in the callee's own optimised code; 0 if it has none
  bool constructsThrowable = false;
  bool hasConstantArgument = false;
  bool handlesVectors =
      false;             // a call would need boxes for them, or would hide the constants that their operations need
  int nesting = 1;       // the frames that the call is inside
  int depth = 0;         // those of them that were inlined by choice
  int recursion = 0;     // those of them that run the callee
  double frequency = 1;  // calls for each call of the root method
  double count = 0;      // calls that the profile has seen
  size_t graphSize = 0;  // nodes so far
};

bool shouldInline(const CallSite& site, const Strategy& strategy, StressDice& dice);

// Whether a receiver class gets a test of its own at a site that has also seen `others` unrecorded receivers.
bool deservesTypeTest(double count, double total, double others);

}  // namespace thresher::shark
