// Range checks of an index that is linear in a loop's counter hold for every iteration if they hold for the first
// and the last. That is decided before the loop in 64 bits, where nothing here overflows: an index that is in range
// there is the same number as the int that the program computes, however its parts wrapped.
//
// The offsets of memory segments are longs. Those move by less than 2^60 in the whole loop, so one that is not negative
// at either end has not wrapped in between.
#include <algorithm>
#include <bit>
#include <optional>

#include "shark/passes/Loop.h"

namespace thresher::shark {
namespace {

constexpr int64_t largestLongCounter = int64_t{1} << 61;
constexpr int64_t longestLongLoop = int64_t{1} << 34;
constexpr int64_t largestFactor = int64_t{1} << 24;

// The one Add or Subtract that gives a loop's phi its next value, or null.
Node* stepOf(const Node& phi) {
  Node* step = phi.inputs[1];
  const bool isOnly = std::count(phi.inputs.begin() + 1, phi.inputs.end(), step) == std::ssize(phi.inputs) - 1;
  return isOnly && (step->op == Op::Add || step->op == Op::Subtract) && step->inputs[0] == &phi ? step : nullptr;
}

// What the library's own index checks compare with. A pruned branch on anything else may well be taken later in the
// loop.
bool looksLikeBound(const Node& value) {
  const Node& length = value.op == Op::ShiftRight ? *value.inputs[0] : value;
  return value.isConstant(0) || length.op == Op::ArrayLength;
}

std::optional<Counting> matchCounter(const Loop& loop, Node* tested, Counting counting) {
  if (tested->op == Op::Add && tested->inputs[1]->isConstant()) {
    counting.biased = tested;
    counting.bias = tested->inputs[1]->bits;
    tested = tested->inputs[0];
  }
  if (tested->op != Op::Phi || tested->block != loop.header || !loop.isInvariant(counting.limit)) return std::nullopt;
  Node* step = stepOf(*tested);
  if (step == nullptr || !loop.isInvariant(step->inputs[1])) return std::nullopt;
  counting.counter = tested;
  counting.step = step;
  counting.stride = step->inputs[1];
  const bool addsStride = step->op == Op::Add;
  // A stride that is not constant is speculated to be positive.
  const bool positive = !counting.stride->isConstant() || counting.stride->bits > 0;
  if (counting.stride->isConstant(0) || (addsStride == positive) != counting.up) return std::nullopt;
  return counting;
}

bool checksLongIndex(const Node& node) {
  return node.op == Op::Guard && node.inputs[0]->op == Op::Below && node.inputs[0]->inputs[0]->type == Type::Long;
}

// A long counter needs a guard that the loop is short, which is worth it only for such checks.
bool mayCountInLong(const Loop& loop, const Counting& counting) {
  return loop.entryState != nullptr && counting.bias == 0 && counting.stride->isConstant() &&
         counting.stride->bits > -largestFactor && counting.stride->bits < largestFactor && loop.has(checksLongIndex);
}

std::optional<Counting> findCounting(const Loop& loop) {
  for (const Block* block : loop.blocks) {
    const Node& end = *block->nodes.back();
    if (end.op != Op::Branch || !loop.runsEveryIteration(block)) continue;
    const Node& test = *end.inputs[0];
    const bool staysIfTrue = loop.contains(block->successors[0]);
    if (test.op != Op::Less || isFloating(test.inputs[0]->type) || staysIfTrue == loop.contains(block->successors[1]))
      continue;
    for (const size_t side : {0, 1}) {
      const Counting shape{.limit = test.inputs[1 - side],
                           .up = (side == 0) == staysIfTrue,
                           .inclusive = !staysIfTrue,
                           .body = block->successors[staysIfTrue ? 0 : 1]};
      const std::optional<Counting> counting = matchCounter(loop, test.inputs[side], shape);
      if (counting && (counting->counter->type == Type::Int || mayCountInLong(loop, *counting))) return counting;
    }
  }
  return std::nullopt;
}

class CountedLoop {
 public:
  CountedLoop(const Loop& loop, const Counting& counting) : loop_(loop), graph_(*loop.graph), counting_(counting) {}

  // False if the counter may wrap.
  bool run() {
    const Node& stride = *counting_.stride;
    const bool cannotWrap =
        (stride.isConstant(1) || stride.isConstant(-1)) && !counting_.inclusive && counting_.bias == 0;
    if (!cannotWrap && loop_.entryState == nullptr) return false;
    if (loop_.entryState != nullptr) findBounds();
    const bool isLong = counting_.counter->type == Type::Long;
    if (isLong) {
      guardShortness();
    } else if (!cannotWrap) {
      guardAgainstWrapping();
    }
    // LLVM can then count the rounds.
    if (counting_.bias != 0 && counting_.biased != counting_.step) withoutWrapping(counting_.biased);
    if (counting_.body->dominates(counting_.step->block)) withoutWrapping(counting_.step);
    if (loop_.entryState == nullptr) return true;
    guard_ = graph_.newNode({.op = Op::Guard, .type = Type::Proof, .state = loop_.entryState, .expected = true});
    if (!isLong && (stride.isConstant(1) || stride.isConstant(-1))) replaceOtherCounters();
    for (Block* block : loop_.blocks) {
      if (counting_.body->dominates(block)) removeChecks(*block);
    }
    if (required_ != nullptr) {
      guard_->inputs = {compute(Op::Or, isEmpty_, required_)};
      loop_.hoist(*guard_);
    }
    return true;
  }

 private:
  Node* number(int64_t value) { return graph_.constant(Type::Long, value); }
  Node* compute(Op op, Node* a, Node* b) {
    return loop_.emit({.op = op, .type = infoOf(op).result == 'b' ? Type::Bool : a->type, .inputs = {a, b}});
  }
  Node* widen(Node* value) {
    return widenWith(value, [&](Node* node) { loop_.hoist(*node); });
  }

  template <class Place>
  Node* widenWith(Node* value, Place place) {
    if (value->isConstant()) return number(value->bits);
    if (value->type == Type::Long) return value;
    Node* wide =
        graph_.newNode({.op = Op::Convert, .type = Type::Long, .inputs = {value}, .converted = BasicType::Long});
    place(wide);
    return wide;
  }

  void findBounds() {
    const int64_t inward = counting_.inclusive ? 0 : (counting_.up ? -1 : 1);
    first_ = widen(counting_.counter->inputs[0]);
    last_ = compute(Op::Add, widen(counting_.limit), number(inward - counting_.bias));
    isEmpty_ = counting_.up ? compute(Op::Less, last_, first_) : compute(Op::Less, first_, last_);
    if (Node* stride = widen(counting_.stride); stride->isConstant() && std::abs(stride->bits) > 1) {
      Node* distance = compute(Op::Subtract, last_, first_);
      last_ = compute(
          Op::Subtract, last_,
          loop_.emit({.op = Op::Remainder, .type = Type::Long, .inputs = {distance, stride, graph_.evident()}}));
    }
  }

  Node* fitsInt(Node* value) {
    return compute(Op::Below, compute(Op::Subtract, value, number(INT32_MIN)), number(int64_t{1} << 32));
  }
  // One guard makes all these tests.
  Node* guardUnlessEmpty(Node* test) {
    required_ = required_ == nullptr ? test : compute(Op::And, required_, test);
    return guard_;
  }

  void withoutWrapping(Node*& sum) {
    Node& old = *sum;
    sum = old.replacement =
        graph_.newNode({.op = old.op, .type = old.type, .inputs = old.inputs, .noWrap = true, .block = old.block});
    old.block->nodes.insert(std::ranges::find(old.block->nodes, &old), sum);
    graph_.applyReplacements();
  }

  void guardAgainstWrapping() {
    Node* stride = widen(counting_.stride);
    Node* after = compute(counting_.step->op, last_, stride);
    Node* holds = fitsInt(after);
    if (!stride->isConstant()) holds = compute(Op::And, holds, compute(Op::Less, number(0), stride));
    if (counting_.bias != 0) {
      loop_.guard(fitsInt(compute(Op::Add, first_, number(counting_.bias))));
      holds = compute(Op::And, holds, fitsInt(compute(Op::Add, after, number(counting_.bias))));
    }
    guardUnlessEmpty(holds);
  }

  void guardShortness() {
    const auto isWithin = [&](Node* value, int64_t bound) {
      return compute(Op::Below, compute(Op::Add, value, number(bound)), number(2 * bound));
    };
    loop_.guard(compute(Op::And, isWithin(first_, largestLongCounter), isWithin(counting_.limit, largestLongCounter)));
    guardUnlessEmpty(isWithin(compute(Op::Subtract, last_, first_), longestLongLoop));
  }

  // A variable that steps by a constant in every iteration is a linear function of the counter.
  void replaceOtherCounters() {
    const int32_t direction = counting_.up ? 1 : -1;
    std::vector<Node*> added;
    const auto here = [&](Op op, Node* a, Node* b) {
      return added.emplace_back(graph_.newNode({.op = op, .type = Type::Int, .inputs = {a, b}, .block = loop_.header}));
    };
    for (Node* phi : loop_.header->phis) {
      const Node* step = phi->type == Type::Int && phi != counting_.counter ? stepOf(*phi) : nullptr;
      if (step == nullptr || !step->inputs[1]->isConstant()) continue;
      const int64_t amount = step->inputs[1]->bits * (step->op == Op::Add ? direction : -direction);
      Node* scale = graph_.constant(Type::Int, amount);
      Node* base = compute(Op::Subtract, phi->inputs[0], compute(Op::Multiply, counting_.counter->inputs[0], scale));
      phi->replacement =
          here(Op::Add, amount == 1 ? counting_.counter : here(Op::Multiply, counting_.counter, scale), base);
    }
    loop_.header->nodes.insert(loop_.header->nodes.begin(), added.begin(), added.end());
    if (!added.empty()) graph_.applyReplacements();
  }

  // Whether it uses the counter once, among invariants, and multiplies nothing but the counter itself.
  bool isLinear(const Node* index, int depth = 0) const {
    if (index == counting_.counter) return true;
    if (index->inputs.size() != 2 || depth > 4 || loop_.isInvariant(index)) return false;
    const bool leftVaries = !loop_.isInvariant(index->inputs[0]);
    const Node* varying = index->inputs[leftVaries ? 0 : 1];
    if (!loop_.isInvariant(index->inputs[leftVaries ? 1 : 0])) return false;
    if (index->op == Op::Add || index->op == Op::Subtract) return isLinear(varying, depth + 1);
    return varying == counting_.counter && (index->op == Op::Multiply || (index->op == Op::ShiftLeft && leftVaries));
  }

  // Of a linear index: whether it is the counter plus invariants.
  [[nodiscard]] bool followsCounter(const Node& index) const {
    if (&index == counting_.counter) return true;
    const bool leftVaries = !loop_.isInvariant(index.inputs[0]);
    return (index.op == Op::Add || (index.op == Op::Subtract && leftVaries)) &&
           followsCounter(*index.inputs[leftVaries ? 0 : 1]);
  }

  template <class Place>
  Node* evaluate(Node* index, Node* counter, bool fits, Place place) {
    if (index == counting_.counter) return counter;
    if (loop_.isInvariant(index)) return widen(index);
    Node* left = evaluate(index->inputs[0], counter, fits, place);
    Node* node = graph_.newNode({.op = index->op,
                                 .type = Type::Long,
                                 .inputs = {left, evaluate(index->inputs[1], counter, fits, place)},
                                 .noWrap = fits && infoOf(index->op).has(Attribute::noWrap)});
    place(node);
    return node;
  }

  // Whether a long is invariants plus a small multiple of the counter, or of an int that is linear in it.
  bool isLongLinear(const Node* value, int64_t factor = 1, int depth = 0) const {
    if (value == counting_.counter) return true;
    if (loop_.isInvariant(value) || depth > 8) return false;
    if (value->op == Op::Convert) return value->inputs[0]->type == Type::Int && isLinear(value->inputs[0]);
    if (value->inputs.size() != 2) return false;
    const bool leftVaries = !loop_.isInvariant(value->inputs[0]);
    const Node& other = *value->inputs[leftVaries ? 1 : 0];
    if (!loop_.isInvariant(&other)) return false;
    if (value->op != Op::Add && value->op != Op::Subtract) {
      const bool isShift = value->op == Op::ShiftLeft && leftVaries;
      if ((!isShift && value->op != Op::Multiply) || !other.isConstant() || other.bits < 0 ||
          other.bits > (isShift ? std::countr_zero(uint64_t{largestFactor}) : largestFactor)) {
        return false;
      }
      factor *= isShift ? int64_t{1} << other.bits : other.bits;
    }
    return factor <= largestFactor && isLongLinear(value->inputs[leftVaries ? 0 : 1], factor, depth + 1);
  }

  // Whether it says that the low bits of a linear long are zero, perhaps with those of an invariant.
  [[nodiscard]] bool isAlignmentTest(const Node& test) const {
    if (test.op != Op::Equal || !test.inputs[1]->isConstant(0) || test.inputs[0]->op != Op::And) return false;
    const Node* address = test.inputs[0]->inputs[0];
    const Node& mask = *test.inputs[0]->inputs[1];
    if (address->op == Op::Or && loop_.isInvariant(address->inputs[1])) address = address->inputs[0];
    return mask.isConstant() && std::has_single_bit(static_cast<uint64_t>(mask.bits) + 1) && isLongLinear(address);
  }

  // A long expression, before the loop, for one value of the counter. `holds` gains that its ints do not wrap.
  Node* valueAt(Node* value, Node* counter, Node*& holds) {
    if (value == counting_.counter) return counter;
    if (loop_.isInvariant(value)) return value;
    if (value->op != Op::Convert) {
      Node* left = valueAt(value->inputs[0], counter, holds);
      return compute(value->op, left, valueAt(value->inputs[1], counter, holds));
    }
    Node* exact = evaluateBefore(value->inputs[0], counter);
    holds = compute(Op::And, holds, fitsInt(exact));
    return exact;
  }

  Node* evaluateBefore(Node* index, Node* counter) {
    return evaluate(index, counter, false, [&](Node* node) { loop_.hoist(*node); });
  }

  Node* predicateLong(Node& test, bool expected) {
    std::vector<Node*> counters{first_, last_};
    const bool isSignTest = test.op == Op::Less && !expected && test.inputs[1]->isConstant(0);
    const bool isRangeCheck = test.op == Op::Below && expected && loop_.isInvariant(test.inputs[1]);
    if (expected && counting_.stride->isConstant() && isAlignmentTest(test)) {
      // If two in a row are aligned, so is the step between them.
      counters.push_back(compute(counting_.step->op, first_, widen(counting_.stride)));
    } else if ((!isSignTest && !isRangeCheck) || !isLongLinear(test.inputs[0])) {
      return nullptr;
    }
    Node* holds = graph_.constant(Type::Bool, 1);
    for (Node* counter : counters) {
      Node* value = valueAt(test.inputs[0], counter, holds);
      Node* passes = isSignTest     ? compute(Op::Less, number(-1), value)
                     : isRangeCheck ? compute(Op::Below, value, compute(Op::Max, test.inputs[1], number(0)))
                                    : compute(Op::Equal, value, number(0));
      holds = compute(Op::And, holds, passes);
    }
    return guardUnlessEmpty(holds);
  }

  // A guard before the loop that makes the check needless, or null.
  Node* predicate(const Node& check) {
    if (!loop_.maySpeculate(check) || !loop_.runsEveryIteration(check.block)) return nullptr;
    Node& test = *check.inputs[0];
    const bool expected = check.expected;
    // Only where there is a segment: any other test of a long may well fail later in the loop.
    if (test.inputs.size() == 2 && test.inputs[0]->type == Type::Long)
      return hasSegments_ ? predicateLong(test, expected) : nullptr;
    const bool isRangeCheck = test.op == Op::Below ? expected : test.op == Op::Less && looksLikeBound(*test.inputs[1]);
    if (!isRangeCheck || !loop_.isInvariant(test.inputs[1]) || !isLinear(test.inputs[0])) return nullptr;
    Node* bound = widen(test.inputs[1]);
    const auto holdsAt = [&](Node* counter) {
      Node* index = evaluateBefore(test.inputs[0], counter);
      if (test.op == Op::Below) return compute(Op::Below, index, compute(Op::Max, bound, number(0)));
      Node* isLess = compute(Op::Less, index, bound);
      return compute(Op::And, fitsInt(index),
                     expected ? isLess : compute(Op::Xor, isLess, graph_.constant(Type::Bool, 1)));
    };
    proven_.insert(test.inputs[0]);
    // The lower end's test then serves every array with this index.
    if (test.op == Op::Below && followsCounter(*test.inputs[0])) {
      Node* isNotNegative =
          compute(Op::Less, number(-1), evaluateBefore(test.inputs[0], counting_.up ? first_ : last_));
      Node* greatest = evaluateBefore(test.inputs[0], counting_.up ? last_ : first_);
      return guardUnlessEmpty(compute(Op::And, isNotNegative, compute(Op::Less, greatest, bound)));
    }
    Node* holdsAtFirst = holdsAt(first_);
    return guardUnlessEmpty(compute(Op::And, holdsAtFirst, holdsAt(last_)));
  }

  // An access by a proven index gets it in 64 bits, where LLVM can see that it is linear.
  void removeChecks(Block& block) {
    std::vector<Node*> kept;
    const auto here = [&](Node* node) {
      node->block = &block;
      kept.push_back(node);
    };
    for (Node* node : block.nodes) {
      if (Node* guard = predicate(*node))
        node->become({.op = Op::Predicated, .inputs = {node->inputs[0], guard}, .expected = node->expected});
      if (node->info().group == Group::Memory && node->inputs.size() > 1 && node->info().operand(1) == 'n' &&
          proven_.contains(node->inputs[1])) {
        Node* wide = evaluate(node->inputs[1], widenWith(counting_.counter, here), true, here);
        here(node->inputs[1] =
                 graph_.newNode({.op = Op::Widen, .type = Type::Long, .inputs = {node->inputs[1], wide}}));
      }
      kept.push_back(node);
    }
    block.nodes = std::move(kept);
  }

  const Loop& loop_;
  Graph& graph_;
  Counting counting_;
  bool hasSegments_ = loop_.has(checksLongIndex);
  Node* first_ = nullptr;  // the counter's values in the body
  Node* last_ = nullptr;
  Node* isEmpty_ = nullptr;
  Node* required_ = nullptr;
  Node* guard_ = nullptr;
  std::set<const Node*> proven_;
};

}  // namespace

std::optional<Counting> optimizeCountedLoop(const Loop& loop) {
  const std::optional<Counting> counting = findCounting(loop);
  return counting && CountedLoop(loop, *counting).run() ? counting : std::nullopt;
}

}  // namespace thresher::shark
