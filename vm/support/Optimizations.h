// What the compiler may do. Each has an option that turns it off, to measure it or to find a fault.
#pragma once

namespace thresher {

struct Optimizations {
  bool inlining = true;
  bool callTree = true;
  bool headInlining = true;
  bool typeProfile = true;
  bool contextProfile = true;
  bool assumptions = true;
  bool intrinsics = true;
  bool leaves = true;  // the interpreter heeds this one too
  bool escapeAnalysis = true;
  bool allocationSinking = true;
  bool boxElimination = true;
  bool lockElision = true;
  bool fenceElision = true;
  bool loopChecks = true;
  bool peeling = true;
  bool unswitching = true;
  bool pollSinking = true;
  bool earlyReturns = true;
  bool loadElimination = true;
  bool reassociation = true;
  bool thoroughness = true;
  bool unrolling = true;
  bool vectorization = true;
  bool vectorApi = true;
};

}  // namespace thresher
