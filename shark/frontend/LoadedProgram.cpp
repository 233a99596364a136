#include "shark/frontend/LoadedProgram.h"

#include <algorithm>

#include "vm/classfile/Descriptor.h"
#include "vm/code/MonitorCounts.h"
#include "vm/objects/Method.h"

namespace thresher::shark {

LoadedProgram::Body::Body(const Method& method)
    : flow(method.file(), *method.info),
      map(*method.info, flow, 0),
      blockAt(method.info->code.size()),
      monitors(countMonitors(*method.info, map, true)) {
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
  std::string_view descriptor = code.file().member(instruction.index()).descriptor->text();
  if (instruction.isInvoke()) descriptor = resultOf(descriptor);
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
  const int consumed = stackEffectOf(code.file(), {code.info->code, bci}).pops;
  return FrameShape{std::move(locals), body.flow.depthAt(bci), static_cast<uint32_t>(consumed),
                    code.is(acc::Synchronized)};
}

std::optional<int> LoadedProgram::monitorsAt(Ref method, uint32_t bci) {
  const std::vector<int>& monitors = bodyOf(method).monitors;
  return monitors.empty() ? std::nullopt : std::optional(monitors[bci]);
}

}  // namespace thresher::shark
