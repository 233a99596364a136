// Constants, locals, arithmetic, control flow and the operands of calls.
#include <algorithm>
#include <numeric>

#include "shark/builder/Products.h"
#include "shark/frontend/Parser.h"
#include "vm/code/Arithmetic.h"
#include "vm/linking/Execution.h"

namespace thresher::shark {
namespace {

Op arithmeticOp(Bytecode bytecode) {
  constexpr std::array byFours{Op::Add, Op::Subtract, Op::Multiply, Op::Divide, Op::Remainder, Op::Negate};
  constexpr std::array byTwos{Op::ShiftLeft, Op::ShiftRight, Op::ShiftUnsigned, Op::And, Op::Or, Op::Xor};
  return bytecode < Bytecode::ishl ? byFours[distance(Bytecode::iadd, bytecode) / 4]
                                   : byTwos[distance(Bytecode::ishl, bytecode) / 2];
}

// Never quite 0 or 1, and nearer a half for few samples.
double share(double count, double total, size_t ways) {
  return (count + 0.1) / (total + (0.1 * static_cast<double>(ways)));
}

}  // namespace

void Parser::parse(const Instruction& instruction) {
  using enum Bytecode;
  const Bytecode bytecode = instruction.bytecode();
  if (bytecode == nop) return;
  if (bytecode <= ldc2_w) return parseConstant(instruction);
  if (bytecode <= aload) return push(local(instruction.index(), typeOf(basicTypeOf(infoOf(bytecode).pushes[0]))));
  if (inRange(bytecode, iaload, saload)) return parseArrayLoad(basicTypeOf(elementLetterOf(bytecode)));
  if (inRange(bytecode, iastore, sastore)) return parseArrayStore(basicTypeOf(elementLetterOf(bytecode)));
  if (inRange(bytecode, istore, astore)) {
    const bool isReturnAddress =
        bytecode == astore && current->stack.back() != nullptr && current->stack.back()->type == Type::Int;
    return setLocal(instruction.index(), Parser::pop(isReturnAddress ? 'I' : infoOf(bytecode).pops[0]));
  }
  if (inRange(bytecode, Bytecode::pop, swap)) return parseShuffle(bytecode);
  if (bytecode == iinc) {
    return setLocal(instruction.index(),
                    operation(Op::Add, local(instruction.index(), Type::Int), intConstant(instruction.value())));
  }
  if (inRange(bytecode, iadd, dcmpg)) return parseArithmetic(bytecode);
  if (instruction.isConditionalBranch()) return parseBranch(instruction);
  if (instruction.isSwitch()) return parseSwitch(instruction);
  if (bytecode == jsr) push(intConstant(static_cast<int32_t>(instruction.next())));
  if (bytecode == jsr || bytecode == goto_) return flowTo(instruction.target());
  if (bytecode == ret) return parseRet(instruction);
  if (inRange(bytecode, ireturn, return_)) return parseReturn();
  if (instruction.isInvoke()) return parseInvoke(instruction);
  parseObjectInstruction(instruction);
}

void Parser::parseConstant(const Instruction& instruction) {
  using enum Bytecode;
  const Bytecode bytecode = instruction.bytecode();
  const auto pushBits = [&](Type type, Slot bits) { push(graph.constant(type, static_cast<int64_t>(bits))); };
  if (bytecode == aconst_null) return push(null());
  if (bytecode <= iconst_5) return push(intConstant(distance(iconst_0, bytecode)));
  if (bytecode <= lconst_1) return pushBits(Type::Long, distance(lconst_0, bytecode));
  if (bytecode <= fconst_2) return pushBits(Type::Float, toSlot(static_cast<float>(distance(fconst_0, bytecode))));
  if (bytecode <= dconst_1) return pushBits(Type::Double, toSlot<double>(distance(dconst_0, bytecode)));
  if (bytecode <= sipush) return push(intConstant(instruction.value()));

  const ClassFile& file = *current->method.file;
  const Constant& entry = file.constants[instruction.index()];
  if (entry.tag >= ConstantTag::Integer && entry.tag <= ConstantTag::Double) {
    constexpr std::array types{Type::Int, Type::Float, Type::Long, Type::Double};
    return pushBits(types[static_cast<size_t>(entry.tag) - static_cast<size_t>(ConstantTag::Integer)], entry.bits);
  }
  const BasicType type = entry.tag == ConstantTag::Dynamic
                             ? basicTypeOf(file.member(instruction.index()).descriptor->text()[0])
                             : BasicType::Reference;
  if (const std::optional<Value> value = oracle.constantAt(method(), instruction.index(), type))
    return push(constant(*value, type));
  if (leavesUnresolved()) return;
  push(callFallibleHelper(Helper::ResolveConstant, {}, typeOf(type)));
}

void Parser::parseShuffle(Bytecode bytecode) {
  std::vector<Node*>& stack = current->stack;
  const size_t base = stack.size() - infoOf(bytecode).pops.size();
  stack.resize(base);
  for (const char digit : infoOf(bytecode).pushes) stack.push_back(current->stackBefore[base + (digit - '1')]);
}

void Parser::parseArithmetic(Bytecode bytecode) {
  using enum Bytecode;
  const BytecodeInfo& info = infoOf(bytecode);
  Node* right = Parser::pop(info.pops.back());
  if (inRange(bytecode, i2l, d2f)) return push(convert(right, basicTypeOf(info.pushes[0])));
  if (inRange(bytecode, i2b, i2s)) return push(convert(right, basicTypeOf("BCS"[distance(i2b, bytecode)])));
  if (info.pops.size() == 1) return push(add({.op = Op::Negate, .type = right->type, .inputs = {right}}));

  Node* left = Parser::pop(info.pops.front());
  if (bytecode >= lcmp) {
    const int8_t unordered = bytecode == lcmp ? 0 : (bytecode == fcmpg || bytecode == dcmpg ? 1 : -1);
    return push(add({.op = Op::ThreeWay, .type = Type::Int, .inputs = {left, right}, .unordered = unordered}));
  }
  const Op op = arithmeticOp(bytecode);
  if (inRange(bytecode, ishl, lushr)) {
    right = operation(Op::And, right, intConstant(left->type == Type::Long ? 63 : 31));
    if (left->type == Type::Long) right = convert(right, BasicType::Long);
  }
  if (op == Op::Multiply && strategy.enabled.reassociation) {
    if (Node* product = joinProducts(*this, left, right)) return push(product);
  }
  if (op != Op::Divide && op != Op::Remainder) return push(operation(op, left, right));
  Node* proof = graph.evident();
  if (!isFloating(left->type)) {
    // The proof must be about the divisor itself, and equal() may test what that was computed from.
    const Condition isZero{
        add({.op = Op::Equal, .type = Type::Bool, .inputs = {right, graph.constant(right->type, 0)}})};
    require(!isZero, Failure::DivisionByZero);
    proof = proofOf(!isZero);
  } else if (op == Op::Remainder) {
    return push(floatingRemainder(left, right));
  }
  push(add({.op = op, .type = left->type, .inputs = {left, right, proof}}));
}

Node* Parser::floatingRemainder(Node* dividend, Node* divisor) {
  const bool single = dividend->type == Type::Float;
  const auto widen = [&](Node* x) { return single ? convert(x, BasicType::Double) : x; };
  const Ref function = oracle.function("fmod", reinterpret_cast<void*>(java::floatingRemainder));
  Node* result = callFunction(Op::CallPure, function, {widen(dividend), widen(divisor)}, Type::Double);
  return single ? convert(result, BasicType::Float) : result;
}

// Ends the path, unless the interpreter has been left the instruction before and did not resolve it.
bool Parser::leavesUnresolved() {
  const bool leaves = strategy.speculates && !happened(Profile::WasUnresolved);
  if (leaves) deoptimize(Profile::WasUnresolved);
  return leaves;
}

bool Parser::mayPrune(double total) {
  const bool isBelieved = (total >= matureCount) != dice.oneIn(4);
  return strategy.speculates && isBelieved && (strategy.prunesRoot || current->caller != nullptr);
}

void Parser::profileBranch(uint32_t way, bool taken) {
  if (!profiles()) return;
  Counters counters = oracle.branchCounters(current->bci);
  counters.offset += static_cast<int64_t>((way * sizeof(BranchCounts)) +
                                          (taken ? offsetof(BranchCounts, taken) : offsetof(BranchCounts, notTaken)));
  increment(counters);
}

// As a guard, but with a branch: a search that has always ended early is then still a counted loop.
void Parser::leaveUnless(Condition condition) {
  resumeState();
  auto [stays, leaves] = branch(condition, 1);
  path = std::move(leaves);
  deoptimize();
  path = std::move(stays);
}

void Parser::parseBranch(const Instruction& instruction) {
  using enum Bytecode;
  const Bytecode bytecode = instruction.bytecode();
  const std::string_view operands = infoOf(bytecode).pops;
  Node* right = operands.size() == 2 ? Parser::pop(operands[1]) : (operands[0] == 'L' ? null() : intConstant(0));
  Node* left = Parser::pop(operands[0]);
  // Each relation is followed by its opposite: eq ne, lt ge, gt le.
  const int relation = bytecode >= ifnull ? distance(ifnull, bytecode) : distance(ifeq, bytecode) % 6;
  Condition taken = relation < 2 ? equal(left, right) : (relation < 4 ? less(left, right) : less(right, left));
  if (relation % 2 == 1) taken = !taken;
  const auto go = [&](bool jumps) {
    profileBranch(0, jumps);
    flowTo(jumps ? instruction.target() : instruction.next());
  };
  if (const std::optional<bool> decided = decide(taken)) return go(*decided);

  const std::span<const BranchCounts> counts = oracle.branchesAt(method(), instruction);
  const double yes = counts.empty() ? 0 : counts[0].taken.get();
  const double no = counts.empty() ? 0 : counts[0].notTaken.get();
  // Counts are absolute, so they also say how often a loop goes round.
  if (yes + no > 0) path.frequency = (yes + no) * current->frequencyOfOneCount;
  // The loop that is entered by on-stack replacement has never exited, but it will, so its exit is not pruned.
  const bool leavesLoop = current->caller == nullptr && strategy.loop && current->block->isLoopHeader;
  if ((yes == 0 || no == 0 || dice.oneIn(64)) && mayPrune(yes + no) && !leavesLoop) {
    const bool mayBeLimit = strategy.optimizes && current->block->isLoopHeader && taken.test->op == Op::Less;
    mayBeLimit ? leaveUnless(yes > no ? taken : !taken) : guard(yes > no ? taken : !taken);
    return go(yes > no);
  }
  auto [jumps, fallsThrough] = branch(taken, yes + no > 0 ? share(yes, yes + no, 2) : -1);
  path = std::move(jumps);
  go(true);
  path = std::move(fallsThrough);
  go(false);
}

void Parser::parseSwitch(const Instruction& instruction) {
  Node* key = pop(Type::Int);
  const std::span<const BranchCounts> profile = oracle.branchesAt(method(), instruction);
  std::vector<double> counts(instruction.caseCount() + 1);
  for (size_t i = 0; i < profile.size(); i++) counts[i] = profile[i].taken.get();
  const double total = std::reduce(counts.begin(), counts.end());

  // A tableswitch's gaps are cases that go to the default.
  std::vector<int32_t> keys;
  std::vector<uint32_t> targets;
  std::vector<uint32_t> ways;
  std::map<uint32_t, double> countByTarget{{instruction.target(), counts.back()}};
  std::vector<double> weights;
  double defaultCount = counts.back();
  for (uint32_t i = 0; i < instruction.caseCount(); i++) {
    if (key->isConstant(instruction.caseKey(i))) return flowTo(instruction.caseTarget(i));
    countByTarget[instruction.caseTarget(i)] += counts[i];
    if (instruction.caseTarget(i) == instruction.target()) {
      defaultCount += counts[i];
      continue;
    }
    keys.push_back(instruction.caseKey(i));
    targets.push_back(instruction.caseTarget(i));
    ways.push_back(i);
    weights.push_back(share(counts[i], total, counts.size()));
  }
  if (key->isConstant()) return flowTo(instruction.target());
  targets.push_back(instruction.target());
  ways.push_back(instruction.caseCount());
  weights.push_back(share(defaultCount, total, counts.size()));

  const bool prunes = mayPrune(total / static_cast<double>(countByTarget.size()));
  if (prunes) resumeState();
  if (total > 0) path.frequency = total * current->frequencyOfOneCount;
  std::vector<Path> sides = switchOn(key, keys, total > 0 ? weights : std::vector<double>{});
  for (size_t i = 0; i < sides.size(); i++) {
    path = std::move(sides[i]);
    if (prunes && countByTarget[targets[i]] == 0) deoptimize();
    profileBranch(ways[i], true);
    flowTo(targets[i]);
  }
}

void Parser::parseRet(const Instruction& instruction) {
  Node* address = local(instruction.index(), Type::Int);
  for (const uint32_t bci : current->map.returnPoints()) {
    if (current->flow.depthAt(bci) != current->stack.size()) continue;
    auto [here, elsewhere] = branch(equal(address, intConstant(static_cast<int32_t>(bci))), -1);
    path = std::move(here);
    flowTo(bci);
    path = std::move(elsewhere);
  }
  deoptimize();  // the interpreter reports it
}

void Parser::parseReturn() {
  const MethodFacts& facts = current->method;
  const BasicType type = facts.signature->result;
  Node* result = type == BasicType::Void ? nullptr : pop(typeOf(type));
  if (typeOf(type) == Type::Int) result = narrow(result, type);
  if (current->constructs != nullptr && facts.file->hasFinalInstanceFields())
    add({.op = Op::Publish, .inputs = {current->constructs}});
  current->returns.take(*this, {result});
}

void Parser::parseInvoke(const Instruction& instruction) {
  const std::optional<CallFacts> facts = oracle.callAt(method(), instruction);
  if (!facts && leavesUnresolved()) return;

  const Symbol* descriptor = current->method.file->member(instruction.index()).descriptor;
  const Signature& signature = Signature::of(descriptor, hasReceiver(instruction.bytecode()));
  Arguments arguments(signature.parameters.size());
  for (size_t i = arguments.size(); i-- > 0;) arguments[i] = pop(typeOf(signature.parameters[i]));
  if (Node* result = invoke(facts, signature, std::move(arguments))) push(result);
}

}  // namespace thresher::shark
