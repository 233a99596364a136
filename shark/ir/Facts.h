// What proofs say of references, and when one fact follows from another. The builder, the passes and the verifier
// share these rules.
#pragma once

#include <optional>

#include "shark/ir/Node.h"

namespace thresher::shark {

class Hierarchy {
 public:
  virtual bool isSubtype(Ref type, Ref super) = 0;
  virtual bool hasNoSubtypes(Ref type) = 0;
  virtual bool isArrayOf(Ref type, Elements elements) = 0;

 protected:
  ~Hierarchy() = default;
};

bool implies(Hierarchy& classes, const TypeFact& known, const TypeFact& wanted);
// By the object's own fact and those of its refinements. Null is of every class.
bool isProven(Hierarchy& classes, const Node* object, const TypeFact& wanted);

struct Claim {
  Node* object;  // unrefined
  TypeFact fact;
};

// What follows where the test has that value, if it says anything of an object.
std::optional<Claim> claimOf(const Node& test, bool value);
// Of any node whose type is Proof.
std::optional<Claim> claimOf(const Node& proof);

// Whether it proves that its first operand is as `expected`.
inline bool provesTest(const Node& proof) { return proof.type == Type::Proof && proof.info().has(Attribute::expected); }

}  // namespace thresher::shark
