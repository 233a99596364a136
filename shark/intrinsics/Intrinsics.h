// Library methods that Shark replaces by nodes of its own. Each is one row of Intrinsics.def, and one function:
//
//   INTRINSIC("java/lang/System", "identityHashCode", identityHash)
//
//   Replacement identityHash(GuardedBuilder& b, const IntrinsicCall& call) { return b.identityHash(call.arguments[0]);
//   }
//
// A function may decline, but only before it has added a side effect. It deoptimises wherever the method would throw,
// so that the library's own code makes the exception. A method whose loop is better written in C++ is a leaf instead:
// see vm/leaves/Leaves.h.
#pragma once

#include <optional>
#include <string_view>

#include "shark/builder/GuardedBuilder.h"

namespace thresher::shark {

// The call's result, which is null for void. Nothing if the call is left as it is.
using Replacement = std::optional<Node*>;

struct IntrinsicCall {
  const MethodFacts& callee;
  const Arguments& arguments;
  Op op;                    // from the row, for a function that serves several
  std::string_view suffix;  // the part of the name that the row's * stands for
};

struct Intrinsic {
  std::string_view className;
  std::string_view name;
  Replacement (*build)(GuardedBuilder& b, const IntrinsicCall& call);
  Op op = Op::Undefined;
};

// For a method of the boot loader's. Null if no row matches. Of several, the one with the longest name.
const Intrinsic* findIntrinsic(std::string_view className, std::string_view name);

Replacement applyIntrinsic(GuardedBuilder& b, const MethodFacts& callee, const Arguments& arguments);

namespace intrinsics {

#define INTRINSIC(className, name, function, ...) Replacement function(GuardedBuilder& b, const IntrinsicCall& call);
#include "shark/intrinsics/Intrinsics.def"
#undef INTRINSIC

// What an unchecked access of any width may touch, given its base.
Alias aliasBehind(GuardedBuilder& b, Node* base);
// Declines unless the original is known to be an array.
Replacement cloneArray(GuardedBuilder& b, Node* original);

}  // namespace intrinsics

}  // namespace thresher::shark
