// What agents can ask about fields and methods.
#include "runtime/reflection/Members.h"

#include <unordered_set>

#include "runtime/jvmti/Functions.h"
#include "vm/classfile/CodeAttributes.h"
#include "vm/heap/Heap.h"
#include "vm/heap/Lifetime.h"
#include "vm/loading/ClassList.h"
#include "vm/objects/ClassDetails.h"

namespace thresher::jvmti {
namespace {

// Used under the collector's lock.
class UnloadableMethods final : public heap::WeakTable {
 public:
  static UnloadableMethods& instance() {
    static UnloadableMethods& table = *new UnloadableMethods;
    return table;
  }

  void add(const Class& type) {
    if (!type.lifetime->isUnloadable()) return;
    methods.insert(type.methods.begin(), type.methods.end());
    const std::vector<Method*>& obsolete = type.details->extras().obsoleteMethods;
    methods.insert(obsolete.begin(), obsolete.end());
  }

  void sweep() override {
    if (Lifetime::anyDied()) std::erase_if(methods, [](const Method* method) { return !heap::isLive(method); });
  }

  std::unordered_set<const Method*> methods;
  bool hasEarlierClasses = false;  // those from before the first environment

 private:
  UnloadableMethods() { heap::addWeakTable(*this); }
};

jvmtiError giveNames(const auto& info, const Attributes& attributes, char** name, char** descriptor, char** generic) {
  giveText(name, info.name);
  giveText(descriptor, info.descriptor);
  giveText(generic, attributes.genericSignature);
  return JVMTI_ERROR_NONE;
}

jvmtiError getFieldName(Call& /*call*/, Class& /*type*/, Field& field, char** name, char** descriptor, char** generic) {
  return giveNames(field.declaration(), field.attributes(), name, descriptor, generic);
}

jvmtiError getFieldHolder(Call& call, Class& /*type*/, Field& field, jclass& out) {
  return give(out, call.local<jclass>(field.holder));
}

jvmtiError getFieldModifiers(Call& /*call*/, Class& /*type*/, Field& field, jint& out) {
  return give(out, field.info->access & fieldModifiers);
}

jvmtiError isFieldSynthetic(Call& call, Class& /*type*/, Field& field, jboolean& out) {
  NEEDS(can_get_synthetic_attribute);
  return give(out, field.is(acc::Synthetic));
}

jvmtiError getMethodName(Call& /*call*/, Method& method, char** name, char** descriptor, char** generic) {
  return giveNames(method.declaration().info, method.declaration().attributes(), name, descriptor, generic);
}

jvmtiError getMethodHolder(Call& call, Method& method, jclass& out) {
  return give(out, call.local<jclass>(method.holder));
}
jvmtiError getMethodModifiers(Call& /*call*/, Method& method, jint& out) {
  return give(out, method.access & methodModifiers);
}
jvmtiError isNative(Call& /*call*/, Method& method, jboolean& out) { return give(out, method.is(acc::Native)); }
jvmtiError isObsolete(Call& /*call*/, Method& method, jboolean& out) { return give(out, method.isObsolete); }

jvmtiError isMethodSynthetic(Call& call, Method& method, jboolean& out) {
  NEEDS(can_get_synthetic_attribute);
  return give(out, method.is(acc::Synthetic));
}

jvmtiError getMaxLocals(Call& /*call*/, Method& method, jint& out) {
  return method.is(acc::Native) ? JVMTI_ERROR_NATIVE_METHOD : give(out, method.info->maxLocals);
}

jvmtiError getArgumentsSize(Call& /*call*/, Method& method, jint& out) {
  return method.is(acc::Native) ? JVMTI_ERROR_NATIVE_METHOD : give(out, method.signature->slotCount);
}

jvmtiError getRange(Call& /*call*/, Method& method, jlocation& first, jlocation& last) {
  if (method.is(acc::Native)) return JVMTI_ERROR_NATIVE_METHOD;
  first = method.info->code.empty() ? -1 : 0;
  return give(last, std::ssize(method.info->code) - 1);
}

jvmtiError getBytecodes(Call& call, Method& method, jint& count, unsigned char*& out) {
  NEEDS(can_get_bytecodes);
  return method.is(acc::Native) ? JVMTI_ERROR_NATIVE_METHOD : giveBytes(count, out, method.declaration().info.code);
}

jvmtiError getLines(Call& call, Method& method, jint& count, jvmtiLineNumberEntry*& out) {
  NEEDS(can_get_line_numbers);
  if (method.is(acc::Native)) return JVMTI_ERROR_NATIVE_METHOD;
  std::vector<jvmtiLineNumberEntry> lines;
  const auto [file, info] = method.declaration();
  forEachLine(file, info, [&](uint16_t start, uint16_t line) { lines.push_back({start, line}); });
  return lines.empty() ? JVMTI_ERROR_ABSENT_INFORMATION : giveArray(count, out, lines, std::identity());
}

jvmtiError getVariables(Call& call, Method& method, jint& count, jvmtiLocalVariableEntry*& out) {
  NEEDS(can_access_local_variables);
  if (method.is(acc::Native)) return JVMTI_ERROR_NATIVE_METHOD;
  const Declaration declared = method.declaration();
  const ClassFile& file = declared.file;
  if (findCodeAttribute(file, declared.info, "LocalVariableTable").size() <= sizeof(uint16_t))
    return JVMTI_ERROR_ABSENT_INFORMATION;
  std::map<std::pair<uint16_t, uint16_t>, uint16_t> generics;
  forEachLocalVariable(
      file, declared.info, [&](const LocalVariable& each) { generics[{each.start, each.slot}] = each.descriptor; },
      "LocalVariableTypeTable");
  const auto textAt = [&](uint16_t index) {
    return file.tagAt(index) == ConstantTag::Utf8 ? newText(file.constants[index].symbol->text()) : nullptr;
  };
  std::vector<jvmtiLocalVariableEntry> variables;
  forEachLocalVariable(file, declared.info, [&](const LocalVariable& each) {
    variables.push_back({each.start, each.length, textAt(each.name), textAt(each.descriptor),
                         textAt(generics[{each.start, each.slot}]), each.slot});
  });
  return giveArray(count, out, variables, std::identity());
}

}  // namespace

void listMethodsOf(const Class& type) {
  if (!type.lifetime->isUnloadable()) return;
  UnloadableMethods& table = UnloadableMethods::instance();
  heap::withoutCollection([&] { table.add(type); });
}

bool isLoadedMethod(const Method* method) {
  if (method == nullptr || !heap::contains(method)) return method != nullptr;
  UnloadableMethods& table = UnloadableMethods::instance();
  bool found = false;
  const auto look = [&] {
    if (!std::exchange(table.hasEarlierClasses, true)) {
      for (const Class* type : allClasses()) table.add(*type);
    }
    found = table.methods.contains(method);
  };
  heap::withoutCollection(look);
  return found;
}

void addMemberFunctions(jvmtiInterface_1& table) {
  bind<getFieldName>(table.GetFieldName);
  bind<getFieldHolder>(table.GetFieldDeclaringClass);
  bind<getFieldModifiers>(table.GetFieldModifiers);
  bind<isFieldSynthetic>(table.IsFieldSynthetic);
  bind<getMethodName>(table.GetMethodName);
  bind<getMethodHolder>(table.GetMethodDeclaringClass);
  bind<getMethodModifiers>(table.GetMethodModifiers);
  bind<isNative>(table.IsMethodNative);
  bind<isObsolete>(table.IsMethodObsolete);
  bind<isMethodSynthetic>(table.IsMethodSynthetic);
  bind<getMaxLocals>(table.GetMaxLocals);
  bind<getArgumentsSize>(table.GetArgumentsSize);
  bind<getRange>(table.GetMethodLocation);
  bind<getBytecodes>(table.GetBytecodes);
  bind<getLines>(table.GetLineNumberTable);
  bind<getVariables>(table.GetLocalVariableTable);
}

}  // namespace thresher::jvmti
