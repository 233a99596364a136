// Decides whether a call is inlined. It sees only the numbers in a CallSite, so it can be read and tested without a VM.
//
// Tiny callees always are, and so are those that the library marks. The others are up to the CallTree. Where that has
// no verdict, the callee's cost is guessed from its bytecode.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "shark/inlining/Strategy.h"

namespace thresher::shark {

// A branch or a call must have run this often before its profile is taken to be complete.
constexpr double matureCount = 20;
// Bytes of bytecode in a getter or a setter.
constexpr size_t accessorSize = 6;

struct Budget {
  double leastPrice;  // of a node: see CallTree
  // Nodes of the graph, with which LLVM's time grows: what may be inlined by choice, and what a survey may inline.
  size_t nodes;
  size_t surveyedNodes;
};

Budget budgetOf(const Strategy& strategy);
// Strategy::effort, for a method that is called so often.
double effortFor(double callsPerSecond);

struct CallSite {
  size_t calleeSize = 0;  // in bytes of bytecode
  uint8_t hints = 0;      // the callee's: see vm/classfile/ClassFile.h
  bool constructsThrowable = false;
  size_t constantArguments = 0;
  size_t knownObjects = 0;  // among the arguments
  size_t newObjects = 0;    // among those and the result, which may then not escape
  // A call would need boxes for them, or would hide the constants that their operations need.
  bool handlesVectors = false;
  int nesting = 1;          // the frames that the call is inside
  int depth = 0;            // those of them that were inlined by choice
  int recursion = 0;        // those of them that run the callee
  double frequency = 1;     // calls for each call of the root method
  double count = 0;         // calls that the profile has seen
  size_t inlinedNodes = 0;  // so far

  // From the CallTree.
  double price = 0;
  bool isSurveyed = false;  // so a wrong guess costs nothing
  std::optional<bool> verdict;

  // In the time of one call, for each call of the root method.
  [[nodiscard]] double benefit() const;
};

enum class Inlining : uint8_t { No, ByChoice, Always };

Inlining inliningOf(const CallSite& site, const Strategy& strategy, StressDice& dice);

// For a call that is not inlined whole: see frontend/Head.h. `share` of the calls return from the head.
bool mayInlineHead(const CallSite& site, const Strategy& strategy);
bool isHeadWorthwhile(const CallSite& site, double share, size_t instructions, StressDice& dice);

// Whether a target gets a test of its own, where `remaining` calls reach that test. With `hasOthers`, the site has had
// receivers that the profile could not record.
bool deservesTypeTest(double count, double remaining, bool hasOthers);

}  // namespace thresher::shark
