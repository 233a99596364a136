#include "zero/DeadRegisters.h"

#include <algorithm>

#include "vm/code/LocalTypes.h"
#include "vm/objects/Class.h"
#include "vm/support/Settings.h"
#include "vm/threads/Thread.h"
#include "zero/Translator.h"

namespace thresher::zero {
namespace {

DeadRegisters findDeadRegisters(Method& method, const Translation& translation, size_t operation) {
  const uint32_t bci = translation.operations[operation].bci;
  const FlowMap flow(method.file(), *method.info);
  const RegisterUse use = registerUseAt(method, flow, translation.isPlain, operation);
  DeadRegisters dead;
  const auto isNeeded = [&](uint32_t where) { return std::ranges::find(use.needed, where) != use.needed.end(); };
  for (uint32_t where = translation.localCount + ZeroFrame::slots; where < use.end; where++) {
    if (!isNeeded(where)) dead.always.push_back(where);
  }

  const LocalTypes types(method.file(), *method.info, *method.signature, flow);
  const BlockMap& map = types.map();
  const BytecodeBlock& block = map.containing(bci);
  const Liveness live = map.liveBefore(block, bci);
  const Liveness held = types.before(bci);
  for (uint32_t local = 0; local < translation.localCount; local++) {
    // JLS 12.6: no object is finalized before its constructor ends. A method's lock is taken from its receiver.
    const bool isKeptReceiver = local == 0 && (method.isConstructor() || method.is(acc::Synchronized));
    if (live[local] != BasicType::Void || isNeeded(local) || isKeptReceiver) continue;
    (held[local] == BasicType::Reference ? dead.unread : dead.always).push_back(local);
  }
  return dead;
}

}  // namespace

void clearDeadRegisters(Thread& thread, KeptLocals kept) {
  if (settings.isDebuggable) return;  // a debugger may read any local, and have a call made again
  for (Frame* frame = thread.topFrame; frame != nullptr; frame = frame->previous) {
    Method& method = *frame->code->method;
    if (frame->code != &method.interpreted || method.is(acc::Native)) continue;
    const auto& interpreted = *static_cast<ZeroFrame*>(frame);
    Translation& translation = *interpreted.translation;
    if (translation.labels.empty()) continue;  // it runs no bytecode
    if (translation.deadRegisters == nullptr)
      translation.deadRegisters = std::make_unique<std::map<const Operation*, DeadRegisters>>();
    const auto [known, isNew] = translation.deadRegisters->try_emplace(interpreted.operation());
    if (isNew)
      known->second = findDeadRegisters(method, translation, interpreted.operation() - translation.operations.data());
    for (const uint16_t where : known->second.always) interpreted.registers[where] = 0;
    if (kept == KeptLocals::Live) {
      for (const uint16_t where : known->second.unread) interpreted.registers[where] = 0;
    }
  }
}

}  // namespace thresher::zero
