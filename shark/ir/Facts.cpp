#include "shark/ir/Facts.h"

namespace thresher::shark {

bool implies(Hierarchy& classes, const TypeFact& known, const TypeFact& wanted) {
  if (wanted.nonNull && !known.nonNull) return false;
  const bool hasClass = known.type != Ref::None;
  if (!satisfies(known.elements, wanted.elements) && !(hasClass && classes.isArrayOf(known.type, wanted.elements)))
    return false;
  if (wanted.type == Ref::None) return true;
  if (known.type == wanted.type) return !wanted.exact || known.exact || classes.hasNoSubtypes(wanted.type);
  return hasClass && !wanted.exact && classes.isSubtype(known.type, wanted.type);
}

bool isProven(Hierarchy& classes, const Node* object, const TypeFact& wanted) {
  if (wanted.nonNull && !isNonNull(object)) return false;
  const auto follows = [&](const TypeFact& part) {
    return anyFact(object, [&](const TypeFact& known) { return implies(classes, known, part); });
  };
  return unrefined(object)->isConstant() ||
         (follows({wanted.type, wanted.exact}) && follows({.elements = wanted.elements}));
}

std::optional<Claim> claimOf(const Node& test, bool value) {
  if (test.op == Op::InstanceOf && value) {
    return Claim{unrefined(test.inputs[0]),
                 {test.inputs[1]->known, test.subtypeTest == SubtypeTest::Exact, !test.nullPasses}};
  }
  if (test.op == Op::IsArray && value) return Claim{unrefined(test.inputs[0]), {.elements = test.elements}};
  if (test.op != Op::Equal) return std::nullopt;
  Node* left = test.inputs[0];
  const Node& right = *test.inputs[1];
  if (!value && left->type == Type::Reference && right.isConstant()) return Claim{unrefined(left), {.nonNull = true}};
  if (value && left->op == Op::ClassOf && right.op == Op::Known)
    return Claim{unrefined(left->inputs[0]), {right.known, true}};
  return std::nullopt;
}

std::optional<Claim> claimOf(const Node& proof) {
  if (proof.op == Op::Declared) return Claim{unrefined(proof.inputs[0]), proof.need().orNull()};
  return provesTest(proof) ? claimOf(*proof.inputs[0], proof.expected) : std::nullopt;
}

}  // namespace thresher::shark
