#include "zero/Translator.h"

#include <algorithm>
#include <array>

#include "vm/code/Engines.h"
#include "vm/code/MonitorCounts.h"
#include "vm/library/MathFunctions.h"
#include "vm/loading/Loader.h"
#include "vm/loading/ReadAhead.h"
#include "vm/objects/Class.h"
#include "vm/objects/ConstantPool.h"
#include "vm/support/Settings.h"
#include "vm/threads/Thread.h"
#include "zero/NativeCall.h"

namespace thresher::zero {
namespace {

// Above the operand stack: an appendix, or the place for the result of a call that has none.
constexpr uint32_t spareRegisters = 1;
static_assert(largestInterpretedFrame + ZeroFrame::slots + spareRegisters <= UINT16_MAX);

// Nothing reads these, and the classes in them are only compared.
std::array<BranchCounts, 256> unreadBranches;
std::array<TypeCounts, 256> unreadTypes;

unsigned slotsOfLetter(char letter) { return slotsOf(basicTypeOf(letter)); }

class Translator {
 public:
  Translator(Declaration method, const FlowMap& flow, Translation& out, RegisterUse* probe = nullptr)
      : method_(method.info), file_(method.file), flow_(flow), out_(out), emitter_(out, probe) {}

  void run() {
    const Bytes code = method_.code;
    emitter_.reserve(method_);
    if (out_.checksMonitors) emitter_.emit(Opcode::BeginMonitors);
    if (method_.name->text() == "<init>" && file_.name()->text() == "java/lang/Object")
      emitter_.emit(Opcode::Construct);
    if (is(acc::Synchronized)) emitter_.emit(Opcode::LockMethod);
    if (out_.isWatched) emitter_.emit(Opcode::Entered);
    bool fallsIn = false;
    bool mayHaveStopped = false;
    for (uint32_t bci = 0, next = 0; bci < code.size(); bci = next) {
      const Instruction instruction(code, bci);
      next = instruction.next();
      counts_ = out_.profileSize.add(instruction);
      if (!flow_.isReachable(bci)) continue;
      const bool isTrapPoint = settings.isDebuggable && needsTrapPoint(instruction, mayHaveStopped);
      const bool isLabel = out_.isPlain || flow_.isTarget(bci) || isTrapPoint;
      if ((isLabel || (settings.isDebuggable && instruction.isInvoke())) && fallsIn) emitter_.flush();
      if (isLabel && settings.isDebuggable) separateLabel();
      emitter_.setBci(bci);
      if (isLabel) emitter_.label(flow_.depthAt(bci));
      if (out_.isWatched) emitter_.emit(Opcode::Watch, 0, 0, emitter_.depth());
      translate(instruction);
      fallsIn = instruction.fallsThrough();
    }
    bindJumps();
  }

 private:
  struct Jump {
    size_t operation;
    uint32_t target;
    SwitchTable* table;  // null unless the jump is a switch's
    size_t detour = 0;   // the Repeat by way of which it goes, if any
  };

  // A frame can change translations only at a label. So a debuggable one has a label after each instruction in which a
  // thread is likely to be stopped, and before it returns.
  static bool needsTrapPoint(const Instruction& instruction, bool& mayHaveStopped) {
    using enum Bytecode;
    const Bytecode bytecode = instruction.bytecode();
    const bool mayStop = instruction.isInvoke() || inRange(bytecode, getstatic, putstatic) || bytecode == new_ ||
                         bytecode == monitorenter;
    return std::exchange(mayHaveStopped, mayStop) || inRange(bytecode, ireturn, return_);
  }

  [[nodiscard]] bool is(uint16_t flags) const { return (method_.access & flags) != 0; }

  // A trap tells its label by its operation.
  void separateLabel() {
    if (!emitter_.labels.empty() && emitter_.labels.back().operation == emitter_.operations.size())
      emitter_.emit(Opcode::Move);
  }

  void translate(const Instruction& instruction) {
    using enum Bytecode;
    const Bytecode bytecode = instruction.bytecode();
    const BytecodeInfo& info = infoOf(bytecode);
    if (inRange(bytecode, aconst_null, ldc2_w)) return constant(instruction);
    if (inRange(bytecode, iload, aload)) return emitter_.pushLocal(instruction.index(), slotsOfLetter(info.pushes[0]));
    if (inRange(bytecode, istore, astore)) return emitter_.store(instruction.index(), slotsOfLetter(info.pops[0]));
    if (inRange(bytecode, iaload, saload)) return arrayLoad(basicTypeOf(elementLetterOf(bytecode)));
    if (inRange(bytecode, iastore, sastore)) return arrayStore(basicTypeOf(elementLetterOf(bytecode)));
    if (inRange(bytecode, pop, swap)) return emitter_.shuffle(bytecode);
    if (bytecode == iinc) return increment(instruction);
    if (inRange(bytecode, iadd, i2s)) return arithmetic(bytecode);
    if (inRange(bytecode, lcmp, dcmpg)) return compare(bytecode);
    if (instruction.isConditionalBranch()) return branch(instruction);
    if (instruction.isSwitch()) return switchOn(instruction);
    if (inRange(bytecode, ireturn, return_)) return leave();
    if (inRange(bytecode, getstatic, putfield)) return field(instruction);
    if (instruction.isInvoke()) return invoke(instruction);
    other(instruction);
  }

  void constant(const Instruction& instruction) {
    using enum Bytecode;
    const Bytecode bytecode = instruction.bytecode();
    if (bytecode == aconst_null) return emitter_.pushConstant(0, 1);
    if (bytecode <= iconst_5) return emitter_.pushConstant(toSlot(distance(iconst_0, bytecode)), 1);
    if (bytecode <= lconst_1) return emitter_.pushConstant(toSlot<int64_t>(distance(lconst_0, bytecode)), 2);
    if (bytecode <= fconst_2) return emitter_.pushConstant(toSlot(static_cast<float>(distance(fconst_0, bytecode))), 1);
    if (bytecode <= dconst_1) return emitter_.pushConstant(toSlot<double>(distance(dconst_0, bytecode)), 2);
    if (bytecode <= sipush) return emitter_.pushConstant(toSlot(instruction.value()), 1);
    const Constant& entry = file_.constants[instruction.index()];
    const unsigned slots = bytecode == ldc2_w ? 2 : 1;
    if (entry.tag >= ConstantTag::Integer && entry.tag <= ConstantTag::Double) {
      return emitter_.pushConstant(entry.bits, slots);
    }
    emitter_.produce(Opcode::LoadConstant, slots);
  }

  void arrayLoad(BasicType type) {
    const uint16_t index = emitter_.popRegister(1);
    emitter_.produce(accessorsOf(type).load, slotsOf(type), emitter_.popRegister(1), index);
  }

  void arrayStore(BasicType type) {
    const uint16_t value = emitter_.popRegister(slotsOf(type));
    const uint16_t index = emitter_.popRegister(1);
    emitter_.emit(accessorsOf(type).store, value, emitter_.popRegister(1), index);
  }

  void increment(const Instruction& instruction) {
    emitter_.beforeChanging(instruction.index());
    emitter_.emit(Opcode::AddIntConstant, instruction.index(), instruction.index()).bits = toSlot(instruction.value());
  }

  void arithmetic(Bytecode bytecode) {
    const BytecodeInfo& info = infoOf(bytecode);
    const auto [opcode, withConstant] = formsOf(bytecode);
    const unsigned leftSlots = slotsOfLetter(info.pops.front());
    const unsigned rightSlots = slotsOfLetter(info.pops.back());
    const unsigned resultSlots = slotsOfLetter(info.pushes[0]);
    const Operand right = emitter_.peek(rightSlots);
    if (info.pops.size() == 1) {
      emitter_.produce(opcode, resultSlots, emitter_.popRegister(leftSlots));
    } else if (right.kind == Operand::Constant && right.bits != 0) {
      emitter_.drop(rightSlots);
      emitter_.produce(withConstant, resultSlots, emitter_.popRegister(leftSlots)).bits = right.bits;
    } else {
      const uint16_t second = emitter_.popRegister(rightSlots);
      emitter_.produce(opcode, resultSlots, emitter_.popRegister(leftSlots), second);
    }
  }

  void compare(Bytecode bytecode) {
    const char type = infoOf(bytecode).pops[0];
    const unsigned slots = slotsOfLetter(type);
    const Opcode opcode =
        type == 'J' ? Opcode::CompareLong : (type == 'F' ? Opcode::CompareFloat : Opcode::CompareDouble);
    const int32_t unordered = bytecode == Bytecode::fcmpg || bytecode == Bytecode::dcmpg ? 1 : -1;
    const uint16_t second = emitter_.popRegister(slots);
    emitter_.produce(opcode, 1, emitter_.popRegister(slots), second).pair = {unordered, 0};
  }

  void branch(const Instruction& instruction) {
    const Forms& forms = formsOf(instruction.bytecode());
    Operand right{Operand::Constant, 0, 0};
    if (infoOf(instruction.bytecode()).pops.size() == 2) {
      right = emitter_.peek(1);
      emitter_.drop(1);
    }
    const uint16_t left = emitter_.popRegister(1);
    emitter_.flush();
    const Opcode opcode = right.kind == Operand::Constant ? forms.withConstant : forms.ofRegisters;
    emitter_.emit(opcode, left, right.where, counts_).pair = {0, fromSlot<int32_t>(right.bits)};
    jumpTo(instruction.target());
  }

  void switchOn(const Instruction& instruction) {
    const uint16_t key = emitter_.popRegister(1);
    emitter_.flush();
    SwitchTable* table = &out_.switches.emplace_front();
    const Opcode opcode = instruction.bytecode() == Bytecode::tableswitch ? Opcode::TableSwitch : Opcode::LookupSwitch;
    emitter_.emit(opcode, 0, key, counts_).pointer = table;
    for (uint32_t i = 0; i < instruction.caseCount(); i++) table->keys.push_back(instruction.caseKey(i));
    instruction.forEachTarget([&](uint32_t target) { jumpTo(target, table); });
  }

  // JVMS 6.5, ireturn and putfield: a value is narrowed to its declared type.
  void narrow(BasicType type) {
    const Operand value = emitter_.peek(1);
    if (value.kind == Operand::Constant && value.bits <= 1) return;
    if (type == BasicType::Boolean) emitter_.produce(Opcode::AndIntConstant, 1, emitter_.popRegister(1)).bits = 1;
    if (type == BasicType::Byte) arithmetic(Bytecode::i2b);
    if (type == BasicType::Char) arithmetic(Bytecode::i2c);
    if (type == BasicType::Short) arithmetic(Bytecode::i2s);
  }

  void leave() {
    const BasicType type = Signature::of(method_.descriptor, !is(acc::Static)).result;
    if (type != BasicType::Void) narrow(type);
    const uint16_t result = type == BasicType::Void ? 0 : emitter_.popRegister(slotsOf(type));
    if (method_.name->text() == "<init>" && file_.hasFinalInstanceFields()) emitter_.emit(Opcode::Publish);
    if (out_.isWatched) emitter_.emit(Opcode::Returning, 0, result);
    if (out_.checksMonitors) emitter_.emit(Opcode::EndMonitors);
    if (is(acc::Synchronized)) emitter_.emit(Opcode::UnlockMethod);
    emitter_.emit(Opcode::Return, 0, result);
  }

  void field(const Instruction& instruction) {
    const Bytecode bytecode = instruction.bytecode();
    const BasicType type = basicTypeOf(file_.member(instruction.index()).descriptor->text()[0]);
    const bool writes = bytecode == Bytecode::putfield || bytecode == Bytecode::putstatic;
    if (writes && type == BasicType::Boolean) narrow(type);
    const uint16_t value = writes ? emitter_.popRegister(slotsOf(type)) : 0;
    const uint16_t object = bytecode >= Bytecode::getfield ? emitter_.popRegister(1) : 0;
    if (writes) {
      emitter_.emit(Opcode::AccessField, value, object, static_cast<uint16_t>(type));
    } else {
      emitter_.produce(Opcode::AccessField, slotsOf(type), object, static_cast<uint16_t>(type));
    }
  }

  void invoke(const Instruction& instruction) {
    const auto [pops, pushes] = stackEffectOf(file_, instruction);
    emitter_.produce(Opcode::Invoke, pushes, emitter_.popConsecutive(pops), counts_);
  }

  void other(const Instruction& instruction) {
    using enum Bytecode;
    switch (instruction.bytecode()) {
      case jsr: emitter_.pushConstant(instruction.next(), 1); [[fallthrough]];
      case goto_:
        emitter_.flush();
        jump(instruction.target(), instruction.bci());
        break;
      case ret:
        emitter_.flush();
        emitter_.emit(Opcode::Ret, 0, instruction.index(), emitter_.depth());
        break;
      case new_: emitter_.produce(Opcode::New, 1); break;
      case newarray:
      case anewarray: emitter_.produce(Opcode::NewArray, 1, emitter_.popRegister(1)); break;
      case multianewarray:
        emitter_.produce(Opcode::NewMultiArray, 1, emitter_.popConsecutive(instruction.value()),
                         static_cast<uint16_t>(instruction.value()));
        break;
      case arraylength: emitter_.produce(Opcode::ArrayLength, 1, emitter_.popRegister(1)); break;
      case athrow: emitter_.emit(Opcode::Throw, 0, emitter_.popRegister(1)); break;
      case checkcast: emitter_.emit(Opcode::CheckCast, 0, emitter_.topRegister(1), counts_); break;
      case instanceof: emitter_.produce(Opcode::InstanceOf, 1, emitter_.popRegister(1), counts_); break;
      case monitorenter: emitter_.emit(Opcode::MonitorEnter, 0, emitter_.popRegister(1)); break;
      case monitorexit: emitter_.emit(Opcode::MonitorExit, 0, emitter_.popRegister(1)); break;
      default: break;  // nop
    }
  }

  void jump(uint32_t target, uint32_t from) {
    out_.hasLoop |= target <= from;
    const Opcode opcode = target <= from ? Opcode::Repeat : Opcode::Jump;
    emitter_.emit(opcode, 0, 0, static_cast<uint16_t>(flow_.depthAt(target))).pair = {0, static_cast<int32_t>(target)};
    gotos_.push_back({emitter_.operations.size() - 1, target, nullptr});
  }

  void jumpTo(uint32_t target, SwitchTable* table = nullptr) {
    jumps_.push_back({emitter_.operations.size() - 1, target, table});
  }

  // Only Repeat counts and polls, so a branch or a switch goes backward by way of one, placed after the rest.
  void bindJumps() {
    for (Jump& pending : jumps_) {
      const uint32_t from = emitter_.operations[pending.operation].bci;
      if (pending.target > from) continue;
      pending.detour = emitter_.operations.size();
      emitter_.setBci(from);
      jump(pending.target, from);
    }
    emitter_.finish();
    const auto bind = [&](size_t from, size_t to) {
      out_.operations[from].pair.x = static_cast<int32_t>((to - from) * sizeof(Operation));
    };
    for (const Jump& pending : jumps_) {
      const size_t destination = pending.detour != 0 ? pending.detour : out_.labelAt(pending.target)->operation;
      if (pending.table != nullptr) {
        pending.table->targets.push_back(&out_.operations[destination]);
      } else {
        bind(pending.operation, destination);
      }
    }
    for (const Jump& direct : gotos_) bind(direct.operation, out_.labelAt(direct.target)->operation);
  }

  const MethodInfo& method_;
  const ClassFile& file_;
  const FlowMap& flow_;
  Translation& out_;
  Emitter emitter_;
  std::vector<Jump> jumps_;  // of branches and switches
  std::vector<Jump> gotos_;
  uint16_t counts_ = 0;  // the index of the current instruction's
};

void translateWithoutBytecode(Method& method, Translation& out, MathFunction function) {
  out.localCount = method.signature->slotCount;
  out.registerCount = out.localCount + ZeroFrame::slots + spareRegisters;
  Emitter emitter(out);
  if (method.linker != Linker::None || method.is(acc::Abstract)) {
    emitter.emit(method.linker != Linker::None ? Opcode::Link : Opcode::Abstract);
    return emitter.finish();
  }
  if (method.is(acc::Synchronized)) emitter.emit(Opcode::LockMethod);
  if (out.isWatched) emitter.emit(Opcode::Entered);
  if (function != nullptr) {
    const auto last = static_cast<uint16_t>(out.localCount - 2);
    emitter.emit(Opcode::Math, emitter.home(0), 0, last).pointer = reinterpret_cast<void*>(function);
  } else {
    out.nativeCall = std::make_unique<NativeCall>(method);
    emitter.emit(Opcode::Native, emitter.home(0)).pointer = out.nativeCall.get();
  }
  if (out.isWatched) emitter.emit(Opcode::Returning, 0, emitter.home(0));
  if (method.is(acc::Synchronized)) emitter.emit(Opcode::UnlockMethod);
  emitter.emit(Opcode::Return, 0, emitter.home(0));
  emitter.finish();
}

void setTraps(Translation& usual) {
  usual.isTrapped = true;
  for (const Translation::Label& label : usual.labels) usual.operations[label.operation].become(Opcode::Trap);
}

std::unique_ptr<Translation> translateBytecode(Declaration method, const FlowMap& flow, bool plain, bool checksMonitors,
                                               RegisterUse* probe = nullptr) {
  auto out = std::make_unique<Translation>();
  out->localCount = method.info.maxLocals;
  out->registerCount = out->localCount + ZeroFrame::slots + method.info.maxStack + spareRegisters;
  out->isPlain = plain;
  out->isWatched = plain && settings.isDebuggable;
  out->checksMonitors = checksMonitors;
  Translator(method, flow, *out, probe).run();
  return out;
}

bool fitsFrame(const MethodInfo& method) {
  return uint32_t{method.maxLocals} + method.maxStack <= largestInterpretedFrame;
}

// The JDK's own classes come from javac, whose locking balances.
bool checksMonitors(const Method& method) {
  const bool isJdks =
      method.holder->loader == &bootLoader() && method.holder->module->isNamed() && !method.pool->isFromAgent;
  return !isJdks && hasUnstructuredLocking(method.file(), *method.info);
}

void placeCounts(Translation& out, Method& method) {
  const auto [branches, types] = out.profileSize;
  if (branches == 0 && types == 0) return;
  if (out.hasLoop || out.isPlain || branches > unreadBranches.size() || types > unreadTypes.size())
    return out.countInProfileOf(method);
  out.branchCounts.store(unreadBranches.data(), std::memory_order_relaxed);
  out.typeCounts.store(unreadTypes.data(), std::memory_order_relaxed);
}

Result<std::unique_ptr<Translation>> translate(Thread& thread, Method& method, bool plain) {
  const MathFunction function = plain || method.isWatched ? nullptr : mathFunctionOf(method);
  if (method.is(acc::Native | acc::Abstract) || function != nullptr) {
    auto out = std::make_unique<Translation>();
    out->isWatched = plain && settings.isDebuggable;
    translateWithoutBytecode(method, *out, function);
    return out;
  }
  std::unique_ptr<Translation> out(plain ? nullptr : static_cast<Translation*>(takeTranslation(method).release()));
  if (out == nullptr) {
    if (!fitsFrame(*method.info)) {
      return thread.raise(Error::Internal, "{} has more locals and operands than the interpreter's limit of {}",
                          method.qualifiedName(), largestInterpretedFrame);
    }
    const FlowMap flow(method.file(), *method.info);
    if (!flow.isConsistent()) {
      return thread.raise(Error::Internal, "{} has no single operand stack depth at each instruction",
                          method.qualifiedName());
    }
    out = translateBytecode({method.file(), *method.info}, flow, plain, checksMonitors(method));
  }
  placeCounts(*out, method);
  if (method.isWatched && !plain) setTraps(*out);
  return out;
}

template <class Stored>
Result<Translation*> translateOnce(Thread& thread, Method& method, std::atomic<Stored*>& place, bool plain) {
  Stored* existing = place.load(std::memory_order_acquire);
  if (existing == nullptr) {
    std::unique_ptr<Translation> created = TRY(translate(thread, method, plain));
    if (place.compare_exchange_strong(existing, created.get())) return created.release();
  }
  return static_cast<Translation*>(existing);
}

}  // namespace

const Translation::Label* Translation::labelAt(uint32_t bci) const {
  const auto found = std::ranges::lower_bound(labels, bci, {}, &Label::bci);
  return found != labels.end() && found->bci == bci ? &*found : nullptr;
}

bool Translation::awaitsProfile() const { return branches() == unreadBranches.data(); }

void Translation::countInProfileOf(Method& method) {
  Profile& profile = Profile::of(method, profileSize);
  typeCounts.store(profile.types.data(), std::memory_order_release);
  branchCounts.store(profile.branches.data(), std::memory_order_release);
}

void trap(Method& method) {
  if (auto* usual = static_cast<Translation*>(method.translation.load())) setTraps(*usual);
}

RegisterUse registerUseAt(Method& method, const FlowMap& flow, bool plain, size_t operation) {
  RegisterUse use{operation};
  translateBytecode({method.file(), *method.info}, flow, plain, checksMonitors(method), &use);
  return use;
}

std::unique_ptr<Attachment> translateAhead(Declaration method) {
  if (method.info.code.empty() || !fitsFrame(method.info)) return nullptr;
  const FlowMap flow(method.file, method.info);
  if (!flow.isConsistent() || hasUnstructuredLocking(method.file, method.info)) return nullptr;
  return translateBytecode(method, flow, false, false);
}

Result<Translation*> translationOf(Thread& thread, Method& method) {
  return translateOnce(thread, method, method.translation, false);
}

Result<Translation*> plainTranslationOf(Thread& thread, Method& method) {
  Translation* usual = TRY(translationOf(thread, method));
  return translateOnce(thread, method, usual->plain, true);
}

}  // namespace thresher::zero
