#include <algorithm>

#include "shark/verifier/Rules.h"

namespace thresher::shark {
namespace {

// For a worker, which sees that some class is proven, and not which.
class AnyHierarchy final : public Hierarchy {
 public:
  bool isSubtype(Ref /*type*/, Ref /*super*/) override { return true; }
  bool hasNoSubtypes(Ref /*type*/) override { return true; }
  bool isArrayOf(Ref /*type*/, Elements /*elements*/) override { return true; }
};

// Whether the proof, or a part of it, is of a test with that value for which `matches` holds. A test that always
// fails proves anything, since nothing runs after it.
template <class Matches>
bool shows(const Node& proof, Matches matches) {
  if (proof.op == Op::Both) return shows(*proof.inputs[0], matches) || shows(*proof.inputs[1], matches);
  if (!provesTest(proof)) return false;
  const Node& test = *proof.inputs[0];
  return test.isConstant() ? (test.bits != 0) != proof.expected : matches(test, proof.expected);
}

// A vector's new box is of the class of its original, and is null only if that is.
bool isAbout(const Claim& claim, const Node* object) {
  object = unrefined(object);
  return claim.object == object || (object->op == Op::BoxVector && isAbout(claim, object->inputs[1]));
}

class Proofs {
 public:
  Proofs(const Graph& graph, Program* program)
      : graph_(graph), program_(program), classes_(program != nullptr ? *program : static_cast<Hierarchy&>(any_)) {}

  void check(const Node& node) {
    for (size_t i = 0; i < node.inputs.size(); i++) {
      const Node& input = *node.inputs[i];
      if (input.isFloating()) demand(hasSource(input), input, "has facts that nothing supports");
      if (node.needsProven(i))
        demand(isProven(classes_, &input, node.need()), node, "takes an object that is not proven");
    }
    demand(hasSource(node), node, "has facts that nothing supports");
    switch (node.op) {
      case Op::Assume: return demand(headsItsSide(node), node, "is not on that side of a branch on its test");
      case Op::Declared:
        return demand((node.holder != Ref::None) != (node.elements != Elements::None), node,
                      "does not declare one thing");
      case Op::LoadField:
      case Op::StoreField: return demand(node.holder != Ref::None, node, "names no class");
      case Op::ArrayLength: return demand(node.elements != Elements::None, node, "names no kind of array");
      case Op::LoadElement:
      case Op::StoreElement: return demand(isInRange(node), node, "has an index that is not proven to be in range");
      case Op::Divide:
      case Op::Remainder:
      case Op::DivideUnsigned:
      case Op::RemainderUnsigned:
        return demand(isDivisorSafe(node), node, "has a divisor that is not proven to be other than zero");
      case Op::VirtualMethod: {
        const Node& type = *node.inputs[0];
        return demand(type.op == Op::Known || (type.op == Op::ClassOf && type.holder == node.holder), node,
                      "reads the vtable of a class that is not proven");
      }
      default: return;
    }
  }

 private:
  static bool headsItsSide(const Node& assume) {
    if (assume.block->predecessors.size() != 1) return false;
    const Block& before = *assume.block->predecessors[0];
    const Node& branch = *before.nodes.back();
    return branch.op == Op::Branch && branch.inputs[0] == assume.inputs[0] &&
           before.successors[assume.expected ? 0 : 1] == assume.block;
  }

  bool hasSource(const Node& node) {
    const TypeFact& fact = node.fact;
    if (fact == TypeFact{}) return true;
    const auto isInherited = [&](const Node* input) { return isProven(classes_, input, fact); };
    const auto isDeclared = [&] { return implies(classes_, {fact.type}, fact); };
    switch (node.op) {
      case Op::Phi: return std::ranges::all_of(node.inputs, isInherited);
      case Op::BoxVector: return isInherited(node.inputs[1]);
      case Op::Select: {
        // The first choice is the object that has passed the test.
        const std::optional<Claim> claim = claimOf(*node.inputs[0], true);
        const bool hasPassed =
            claim && claim->object == unrefined(node.inputs[1]) && implies(classes_, claim->fact, fact);
        return (hasPassed || isInherited(node.inputs[1])) && isInherited(node.inputs[2]);
      }
      case Op::Refine: return isRefinementProven(node);
      case Op::Known: return program_ == nullptr || program_->isOfClass(node.known, fact.type);
      case Op::New:
      case Op::NewArray:
      case Op::Box:
        return node.inputs[0]->op != Op::Known || implies(classes_, {node.inputs[0]->known, true, true}, fact);
      case Op::LoadField:
      case Op::Call: {
        if (program_ == nullptr) return isDeclared();
        const Position& at = graph_.positions.at(node.position);
        return isDeclared() && program_->declares(at.method, at.bci, fact.type);
      }
      case Op::LoadElement:
        return isDeclared() && node.holder != Ref::None &&
               (program_ == nullptr || program_->holdsOnly(node.holder, fact.type));
      // The VM vouches for these.
      case Op::LoadRaw: return fact == TypeFact{.nonNull = true};
      case Op::Parameter:
      case Op::CallHelper: return true;
      default: return false;
    }
  }

  bool isRefinementProven(const Node& refine) {
    const Node& proof = *refine.inputs[1];
    if (const std::optional<Claim> claim = claimOf(proof))
      return isAbout(*claim, &refine) && implies(classes_, claim->fact, refine.fact);
    return shows(proof, [](const Node& /*test*/, bool /*value*/) { return false; });
  }

  static bool isDivisorSafe(const Node& division) {
    const Node* divisor = division.inputs[1];
    if (isFloating(division.type) || (divisor->isConstant() && divisor->bits != 0)) return true;
    return shows(*division.inputs[2], [&](const Node& test, bool value) {
      return !value && test.op == Op::Equal && test.inputs[0] == divisor && test.inputs[1]->isConstant(0);
    });
  }

  // Nothing unless it is a constant. A worker does not know a constant array's, and gives the longest.
  std::optional<int64_t> constantLengthOf(const Node& array) {
    if (array.op == Op::Known) return program_ != nullptr ? program_->lengthOf(array.known) : INT32_MAX;
    return array.op == Op::NewArray && array.inputs[1]->isConstant() ? std::optional(array.inputs[1]->bits)
                                                                     : std::nullopt;
  }

  bool isInRange(const Node& access) {
    const Node* array = unrefined(access.inputs[0]);
    const Node* index = access.inputs[1]->op == Op::Widen ? access.inputs[1]->inputs[0] : access.inputs[1];
    const Node& proof = *access.inputs[2];
    const std::optional<int64_t> length = constantLengthOf(*array);
    const auto isLength = [&](const Node* bound) {
      if (bound->op == Op::ArrayLength && unrefined(bound->inputs[0]) == array) return true;
      return (array->op == Op::NewArray && bound == array->inputs[1]) ||
             (bound->isConstant() && length && bound->bits <= *length);
    };
    const auto isBoundedBy = [&](Op comparison) {
      return shows(proof, [&](const Node& test, bool value) {
        return value && test.op == comparison && test.inputs[0] == index && isLength(test.inputs[1]);
      });
    };
    if (isBoundedBy(Op::Below)) return true;
    const bool isNotNegative =
        (index->isConstant() && index->bits >= 0) || index->op == Op::ArrayLength ||
        shows(proof, [&](const Node& test, bool value) {
          return !value && test.op == Op::Less && test.inputs[0] == index && test.inputs[1]->isConstant(0);
        });
    return isNotNegative && ((index->isConstant() && length && index->bits < *length) || isBoundedBy(Op::Less));
  }

  const Graph& graph_;
  Program* program_;
  AnyHierarchy any_;
  Hierarchy& classes_;
};

}  // namespace

void verifyProofs(const Graph& graph, Program* program) {
  Proofs proofs(graph, program);
  for (const Block* block : graph.blocks) {
    for (const Node* phi : block->phis) proofs.check(*phi);
    for (const Node* node : block->nodes) proofs.check(*node);
  }
}

}  // namespace thresher::shark
