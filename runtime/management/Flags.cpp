// HotSpotDiagnosticMXBean's view of the -XX: flags. None can be changed while the VM runs.
#include "runtime/bridge/Arrays.h"
#include "runtime/bridge/Builtin.h"
#include "runtime/bridge/Deferred.h"
#include "runtime/management/Management.h"
#include "runtime/options/Table.h"
#include "vm/objects/StringContents.h"

namespace thresher::management {
namespace {

std::vector<std::string> flagNames() {
  std::vector<std::string> names;
  for (const Option* flag : allFlags()) names.emplace_back(flag->names);
  return names;
}

Result<Array*> allNames(Thread& thread) { return stringArray(thread, flagNames()); }
int32_t flagCount(Thread& /*thread*/) { return static_cast<int32_t>(allFlags().size()); }

Result<Object*> describe(Thread& thread, const Option& flag) {
  Object* source = TRY(newString(thread, options.flagsGiven.contains(flag.names) ? "VM_CREATION" : "DEFAULT"));
  Object* origin = TRY(deferred::FlagOrigin_valueOf.call<Object*>(thread, source));
  return deferred::Flag_create.construct(thread, TRY(newString(thread, flag.names)),
                                         TRY(newString(thread, flagValue(flag))), false, true, origin);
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
}

}  // namespace thresher::management
