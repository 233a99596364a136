#include "shark/frontend/LoadedProgram.h"

#include <algorithm>

#include "vm/classes/Method.h"

namespace thresher::shark {
namespace {

// As the parser sees it: a poll's exception is left to the interpreter.
bool mayThrow(Bytecode bytecode) {
  using enum Bytecode;
  return inRange(bytecode, ldc, ldc2_w) || inRange(bytecode, iaload, saload) || inRange(bytecode, iastore, sastore) ||
         bytecode == idiv || bytecode == ldiv || bytecode == irem || bytecode == lrem ||
         inRange(bytecode, getstatic, monitorexit) || bytecode == multianewarray;
}

// Empty if two paths meet with different counts, or one leaves the method with a monitor held.
std::vector<int> countMonitors(const MethodInfo& method, const BlockMap& map) {
  std::vector<int> before(method.code.size());
  std::vector<std::optional<int>> onEntry(map.blocks().size());
  std::vector<const BytecodeBlock*> pending;
  bool isStructured = true;
  const auto reach = [&](const BytecodeBlock* block, int held) {
    if (block != nullptr && !onEntry[block->order]) {
      onEntry[block->order] = held;
      pending.push_back(block);
    }
    isStructured &= held >= 0 && (block != nullptr ? onEntry[block->order] : 0) == held;
  };
  for (reach(map.blocks().front(), 0); !pending.empty();) {
    const BytecodeBlock& block = *pending.back();
    pending.pop_back();
    int held = onEntry[block.order].value_or(0);
    if (block.tests != nullptr && block.tests->catchType != 0) reach(block.onException, held);
    for (uint32_t bci = block.start; bci < block.end;) {
      const Instruction instruction(method.code, bci);
      const Bytecode bytecode = instruction.bytecode();
      before[bci] = held;
      if (mayThrow(bytecode)) reach(block.onException, held);
      if (inRange(bytecode, Bytecode::ireturn, Bytecode::return_)) reach(nullptr, held);
      held += bytecode == Bytecode::monitorenter ? 1 : (bytecode == Bytecode::monitorexit ? -1 : 0);
      bci = instruction.next();
    }
    for (const BytecodeBlock* next : block.successors) reach(next, held);
  }
  return isStructured ? before : std::vector<int>{};
}

}  // namespace

LoadedProgram::Body::Body(const Method& method)
    : flow(*method.holder->file, *method.info),
      map(*method.info, flow, 0),
      blockAt(method.info->code.size()),
      monitors(countMonitors(*method.info, map)) {
  for (const BytecodeBlock* block : map.blocks())
    std::fill(blockAt.begin() + block->start, blockAt.begin() + block->end, block);
}

const LoadedProgram::Body& LoadedProgram::bodyOf(Ref method) {
  return bodies_.try_emplace(method, oracle_.method(method)).first->second;
}

bool LoadedProgram::isSubtype(Ref type, Ref super) { return oracle_.type(type).isSubtypeOf(oracle_.type(super)); }
bool LoadedProgram::hasNoSubtypes(Ref type) { return oracle_.type(type).hasNoSubtypes(); }

bool LoadedProgram::isArrayOf(Ref type, Elements elements) {
  return satisfies(elementsOf(oracle_.type(type).elementType), elements);
}

bool LoadedProgram::holdsOnly(Ref arrayType, Ref type) {
  const Class* component = oracle_.type(arrayType).component;
  return component != nullptr && component->isSubtypeOf(oracle_.type(type));
}

bool LoadedProgram::isOfClass(Ref object, Ref type) { return &oracle_.object(object).type() == &oracle_.type(type); }

std::optional<int32_t> LoadedProgram::lengthOf(Ref object) {
  Object& array = oracle_.object(object);
  return array.type().isArray() ? std::optional(static_cast<Array&>(array).length()) : std::nullopt;
}

bool LoadedProgram::declares(Ref method, uint32_t bci, Ref type) {
  const Method& code = oracle_.method(method);
  const Instruction instruction(code.info->code, bci);
  if (!inRange(instruction.bytecode(), Bytecode::getstatic, Bytecode::invokedynamic)) return false;
  std::string_view descriptor = code.holder->file->member(instruction.index()).descriptor->text();
  if (instruction.isInvoke()) descriptor.remove_prefix(descriptor.rfind(')') + 1);
  if (descriptor.starts_with('L')) descriptor = descriptor.substr(1, descriptor.size() - 2);
  return descriptor == oracle_.type(type).name->text();
}

std::optional<FrameShape> LoadedProgram::shapeAt(Ref method, uint32_t bci) {
  const Body& body = bodyOf(method);
  if (bci >= body.blockAt.size() || body.blockAt[bci] == nullptr || !body.flow.isReachable(bci)) return std::nullopt;
  const Method& code = oracle_.method(method);
  std::vector<Type> locals;
  for (const BasicType type : body.map.liveBefore(*body.blockAt[bci], bci)) locals.push_back(typeOf(type));
  // See Scope::hasRawLocals.
  if (!body.map.returnPoints().empty())
    std::ranges::replace_if(locals, [](Type type) { return type != Type::Void; }, Type::Long);
  const int consumed = stackEffectOf(*code.holder->file, {code.info->code, bci}).pops;
  return FrameShape{std::move(locals), body.flow.depthAt(bci), static_cast<uint32_t>(consumed),
                    code.is(acc::Synchronized)};
}

std::optional<int> LoadedProgram::monitorsAt(Ref method, uint32_t bci) {
  const std::vector<int>& monitors = bodyOf(method).monitors;
  return monitors.empty() ? std::nullopt : std::optional(monitors[bci]);
}

}  // namespace thresher::shark
