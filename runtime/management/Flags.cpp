// HotSpotDiagnosticMXBean: the -XX: flags, and heap dumps.
#include <fmt/format.h>
#include "runtime/bridge/Arrays.h"
#include "runtime/bridge/Builtin.h"
#include "runtime/bridge/Deferred.h"
#include "runtime/heaps/HeapDump.h"
#include "runtime/management/Management.h"
#include "runtime/options/Table.h"
#include "vm/linking/Boxes.h"
#include "vm/objects/StringContents.h"
#include "vm/support/Sizes.h"

namespace thresher::management {
namespace {

std::vector<std::string> flagNames() {
  std::vector<std::string> names;
  for (const Option* flag : allFlags()) names.emplace_back(flag->names);
  return names;
}

Result<Array*> allNames(Thread& thread) { return stringArray(thread, flagNames()); }
int32_t flagCount(Thread& /*thread*/) { return static_cast<int32_t>(allFlags().size()); }

Result<Object*> boxedValueOf(Thread& thread, const Option& flag) {
  const std::string_view type = flagType(flag);
  const std::string text = flagValue(flag);
  if (type == "bool") return box(thread, BasicType::Boolean, toSlot(text == "true"));
  if (type == "double") return box(thread, BasicType::Double, toSlot(parseNumber<double>(text).value_or(0)));
  if (const auto number = parseNumber<int64_t>(text); number && !type.starts_with("ccstr"))
    return box(thread, BasicType::Long, toSlot(*number));
  return newString(thread, text);
}

Result<Object*> describe(Thread& thread, const Option& flag) {
  Object* origin = TRY(deferred::FlagOrigin_valueOf.call<Object*>(thread, TRY(newString(thread, flagOrigin(flag)))));
  return deferred::Flag_create.construct(thread, TRY(newString(thread, flag.names)), TRY(boxedValueOf(thread, flag)),
                                         flag.isWritable, true, origin);
}

Result<void> setText(Thread& thread, Object& name, const std::string& value) {
  const Refusal refusal = changeFlag(toUtf8(name), value, "MANAGEMENT");
  return refusal ? thread.raiseMessage(Error::IllegalArgument, *refusal) : Result<void>();
}

template <class T>
Result<void> setValue(Thread& thread, Object& name, T value) {
  return setText(thread, name, fmt::to_string(value));
}

Result<void> setString(Thread& thread, Object& name, Object& value) { return setText(thread, name, toUtf8(value)); }

Result<void> dumpForBean(Thread& thread, Object* /*bean*/, Object& file, bool /*isLiveOnly*/) {
  const DumpOutcome outcome = dumpHeap(toUtf8(file));
  return outcome.isWritten ? Result<void>() : thread.raiseMessage(Error::InputOutput, outcome.text);
}

// Without names, all of them. Gives how many there are.
Result<int32_t> getFlags(Thread& thread, Array* names, Array& flags) {
  if (names == nullptr) names = TRY(allNames(thread));
  int32_t found = 0;
  for (Object* name : names->references()) {
    if (name == nullptr) return thread.raise(Error::NullPointer, "flag name is null.");
    const Option* flag = findFlag(toUtf8(*name));
    if (flag != nullptr && found < flags.length()) {
      flags.referenceElement(found++).store(TRY(describe(thread, *flag)));
    }
  }
  return found;
}

}  // namespace

void addFlagBuiltins() {
  constexpr std::string_view flag = "com/sun/management/internal/Flag";
  builtin<allNames>(flag, "getAllFlagNames");
  builtin<flagCount>(flag, "getInternalFlagCount");
  builtin<getFlags>(flag, "getFlags");
  builtin<setValue<int64_t>>(flag, "setLongValue");
  builtin<setValue<double>>(flag, "setDoubleValue");
  builtin<setValue<bool>>(flag, "setBooleanValue");
  builtin<setString>(flag, "setStringValue");
  builtin<dumpForBean>("com/sun/management/internal/HotSpotDiagnostic", "dumpHeap0");
}

}  // namespace thresher::management
