// Breakpoints and watched fields. A method is watched if it has the one, or an instruction that may name the other.
#include "runtime/jvmti/Debugging.h"
#include "runtime/jvmti/Events.h"
#include "vm/code/Bodies.h"
#include "vm/code/CompiledCode.h"
#include "vm/code/Engines.h"
#include "vm/linking/Redefinition.h"
#include "vm/linking/Resolution.h"
#include "vm/loading/ClassList.h"
#include "vm/threads/Threads.h"

namespace thresher::jvmti {
namespace {

constexpr int accessEvent = JVMTI_EVENT_FIELD_ACCESS;
constexpr int modificationEvent = JVMTI_EVENT_FIELD_MODIFICATION;

std::atomic<bool> hasWatchedFields{false};  // ever

bool accessesField(const Instruction& instruction) {
  return inRange(instruction.bytecode(), Bytecode::getstatic, Bytecode::putfield);
}

int eventOf(const Instruction& access) {
  return access.bytecode() == Bytecode::putfield || access.bytecode() == Bytecode::putstatic ? modificationEvent
                                                                                             : accessEvent;
}

// The caller holds stateLock in these two.
bool mayNameWatchedField(const Environment& env, const Method& method, const Instruction& access) {
  const NameAndType named = method.file().member(access.index());
  return std::ranges::any_of(env.watches, [&](const auto& watch) {
    const auto [field, event] = watch.first;
    return event == eventOf(access) && field->name() == named.name && field->descriptor() == named.descriptor;
  });
}

bool needsWatching(Method& method) {
  bool needed = false;
  forEachEnvironment([&](const Environment& env) {
    const auto next = env.breakpoints.lower_bound({&method, 0});
    needed |= next != env.breakpoints.end() && next->first.first == &method;
    for (uint32_t bci = 0; !needed && !env.watches.empty() && bci < method.info->code.size();) {
      const Instruction instruction(method.info->code, bci);
      needed = accessesField(instruction) && mayNameWatchedField(env, method, instruction);
      bci = instruction.next();
    }
  });
  return needed;
}

// Inside changeBodies, with the world stopped.
void reconsider(std::span<Method* const> methods) {
  std::unordered_set<const Method*> added;
  const std::scoped_lock guard(stateLock);
  for (Method* method : methods) {
    const bool wasWatched = std::exchange(method->isWatched, needsWatching(*method));
    if (wasWatched || !method->isWatched) continue;
    added.insert(method);
    engines.trap(*method);
  }
  if (!added.empty()) invalidateCodeOf(added, mayHaveIntrinsic);
}

void reconsiderNow(std::span<Method* const> methods) {
  changeBodies([&] { withThreadsPaused([&](auto /*threads*/) { reconsider(methods); }); });
}

// A class that is not yet linked may have code that is not well formed, and is looked at when it is.
void reconsiderAll() {
  const RootVector<Class*> classes = allClasses();
  std::vector<Method*> methods;
  for (const Class* type : classes) {
    if (type->state != ClassState::Loaded) methods.insert(methods.end(), type->methods.begin(), type->methods.end());
  }
  reconsiderNow(methods);
}

// Adds an entry that keeps the class loaded, or removes one.
template <class Map>
jvmtiError changeEntry(Thread& thread, Map& map, typename Map::key_type key, const Class& holder, bool adds) {
  Handle handle = adds ? newGlobalHandle(holder.mirror) : nullptr;
  std::unique_lock guard(stateLock);
  const bool isChanged = map.contains(key) != adds;
  if (isChanged) handle = adds ? std::exchange(map[key], handle) : map.extract(key).mapped();
  guard.unlock();
  deleteHandle(thread, handle);
  if (isChanged) return JVMTI_ERROR_NONE;
  return adds ? JVMTI_ERROR_DUPLICATE : JVMTI_ERROR_NOT_FOUND;
}

bool isInstruction(const Method& method, jlocation location) {
  const Bytes code = method.info->code;
  if (location < 0 || std::cmp_greater_equal(location, code.size())) return false;
  uint32_t bci = 0;
  for (uint32_t length = 1; bci < location && length != 0; bci += length)
    length = Instruction::checkedLength(code, bci);
  return bci == location;
}

template <bool adds>
jvmtiError changeBreakpoint(Call& call, Method& method, jlocation location) {
  NEEDS(can_generate_breakpoint_events);
  if (!isInstruction(method, location)) return JVMTI_ERROR_INVALID_LOCATION;
  const jvmtiError error = changeEntry(call.thread, call.env.breakpoints, {&method, location}, *method.holder, adds);
  if (error == JVMTI_ERROR_NONE) reconsiderNow(std::array{&method});
  return error;
}

template <int event, bool adds>
jvmtiError changeWatch(Call& call, Class& /*type*/, Field& field) {
  const jvmtiCapabilities& can = call.env.can;
  if ((event == accessEvent ? can.can_generate_field_access_events : can.can_generate_field_modification_events) == 0)
    return JVMTI_ERROR_MUST_POSSESS_CAPABILITY;
  hasWatchedFields = true;
  const jvmtiError error = changeEntry(call.thread, call.env.watches, {&field, event}, *field.holder, adds);
  if (error == JVMTI_ERROR_NONE) reconsiderAll();
  return error;
}

// `value` is the new one, of a modification.
void sendFieldEvent(Thread& thread, Field& field, Object* object, std::optional<Slot> value) {
  const RootVector<JavaFrame> top = framesOf(thread, 1);
  if (top.empty()) return;
  const int event = value ? modificationEvent : accessEvent;
  const jlocation location = top[0].bci;
  forEachEnvironment([&](Environment& env) {
    if (const std::scoped_lock guard(stateLock); !env.watches.contains({&field, event})) return;
    if (!value) return sendTo(env, thread, event, thread.object, top[0].method, location, field.holder, object, &field);
    sendTo(env, thread, event, thread.object, top[0].method, location, field.holder, object, &field,
           descriptorLetter(field.type), TypedValue{field.type, *value});
  });
}

JNINativeInterface_ unwatched;

template <auto function, class R, class Subject, class... Value>
R accessByJni(JNIEnv* env, Subject subject, jfieldID id, Value... value) {
  Thread& thread = threadOf(env);
  if (hasWatchedFields) {
    thread.mutator.callFromNative([&] {
      Field& field = jni::fieldOf(id);
      std::optional<Slot> written;
      if constexpr ((std::is_same_v<Value, jobject> || ...)) {
        ((written = toSlot(objectOf(env, value))), ...);
      } else {
        ((written = toSlot(value)), ...);
      }
      sendFieldEvent(thread, field, field.is(acc::Static) ? nullptr : objectOf(env, subject), written);
    });
  }
  return (unwatched.*function)(env, subject, id, value...);
}

}  // namespace

void watchNewClass(Class& type) {
  if (!hasWatchedFields) return;
  std::unique_lock guard(stateLock);
  const bool isAffected = std::ranges::any_of(type.methods, [](Method* method) { return needsWatching(*method); });
  guard.unlock();
  if (isAffected) reconsiderNow(type.methods);
}

void forgetWatches(Thread& thread, Environment& env) {
  if (engines.debugger == nullptr) return;
  std::unique_lock guard(stateLock);
  const auto breakpoints = std::exchange(env.breakpoints, {});
  const auto watches = std::exchange(env.watches, {});
  guard.unlock();
  for (const auto& [place, handle] : breakpoints) deleteHandle(thread, handle);
  for (const auto& [place, handle] : watches) deleteHandle(thread, handle);
  if (!breakpoints.empty() || !watches.empty()) reconsiderAll();
  eventChanged(JVMTI_EVENT_SINGLE_STEP, false, nullptr);
}

void resetWatches(Thread& thread, Class& type) {
  if (engines.debugger == nullptr) return;
  forEachEnvironment([&](Environment& env) {
    const std::scoped_lock guard(stateLock);
    std::erase_if(env.breakpoints, [&](const auto& breakpoint) {
      if (breakpoint.first.first->holder != &type) return false;
      deleteHandle(thread, breakpoint.second);
      return true;
    });
  });
  reconsider(type.methods);
}

void sendBreakpoint(Thread& thread, Method& method, uint32_t bci) {
  forEachEnvironment([&](Environment& env) {
    if (const std::scoped_lock guard(stateLock); !env.breakpoints.contains({&method, bci})) return;
    sendTo(env, thread, JVMTI_EVENT_BREAKPOINT, thread.object, &method, jlocation{bci});
  });
}

void sendFieldEvents(Thread& thread, Method& method, uint32_t bci, std::span<const Slot> operands) {
  const Instruction access(method.info->code, bci);
  if (!hasWatchedFields || !accessesField(access)) return;
  // If it cannot be resolved, the instruction itself will say so.
  Field* field = leavePending(resolveField(thread, method, access));
  thread.takeException();
  if (field == nullptr) return;
  std::optional<Slot> value;
  if (eventOf(access) == modificationEvent) {
    value = operands[operands.size() - slotsOf(field->type)];
    operands = operands.first(operands.size() - slotsOf(field->type));
  }
  Object* object = field->is(acc::Static) ? nullptr : fromSlot<Object*>(operands.back());
  if (field->is(acc::Static) || object != nullptr) sendFieldEvent(thread, *field, object, value);
}

void watchJniFields() {
  JNINativeInterface_& table = jniFunctions();
  unwatched = table;
#define WATCH(function, R, ...) table.function = accessByJni<&JNINativeInterface_::function, R, __VA_ARGS__>;
#define FIELDS(Name, T)                     \
  WATCH(Get##Name##Field, T, jobject)       \
  WATCH(Set##Name##Field, void, jobject, T) \
  WATCH(GetStatic##Name##Field, T, jclass)  \
  WATCH(SetStatic##Name##Field, void, jclass, T)
  JNI_PRIMITIVES(FIELDS)
  FIELDS(Object, jobject)
#undef FIELDS
#undef WATCH
}

void addWatchFunctions(jvmtiInterface_1& table) {
  bind<changeBreakpoint<true>>(table.SetBreakpoint);
  bind<changeBreakpoint<false>>(table.ClearBreakpoint);
  bind<changeWatch<accessEvent, true>>(table.SetFieldAccessWatch);
  bind<changeWatch<accessEvent, false>>(table.ClearFieldAccessWatch);
  bind<changeWatch<modificationEvent, true>>(table.SetFieldModificationWatch);
  bind<changeWatch<modificationEvent, false>>(table.ClearFieldModificationWatch);
}

}  // namespace thresher::jvmti
