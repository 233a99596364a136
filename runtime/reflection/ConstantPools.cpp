// jdk.internal.reflect.ConstantPool, through which the library reads annotations. It holds the class's mirror, and
// passes that to each entry after itself.
#include <algorithm>
#include <initializer_list>

#include "runtime/bridge/Bridge.h"
#include "runtime/reflection/Annotations.h"
#include "runtime/reflection/Members.h"
#include "vm/allocation/Allocation.h"
#include "vm/linking/Initialization.h"
#include "vm/linking/Lookup.h"
#include "vm/linking/Resolution.h"
#include "vm/loading/Loading.h"
#include "vm/loading/Mirrors.h"

namespace thresher {
namespace {

using Tags = std::initializer_list<ConstantTag>;

// One entry, at an index that came from an annotation and may be anything.
class PoolEntry {
 public:
  PoolEntry(JNIEnv* env, jobject mirror, jint index)
      : thread_(threadOf(env)), owner_(classOf(env, mirror)), version_(firstVersionOf(owner_)), index_(index) {}

  // With no tags, any will do.
  Result<Constant> constant(Tags tags) {
    const auto index = static_cast<size_t>(index_);
    if (index_ <= 0 || (index >= constants().size() && index >= reflectedConstantCount(owner_))) {
      return thread_.raise(Error::IllegalArgument, "Constant pool index out of bounds");
    }
    const Constant found = reflectedConstant(owner_, index);
    if (tags.size() != 0 && std::ranges::find(tags, found.tag) == tags.end()) {
      return thread_.raise(Error::IllegalArgument, "Wrong type at constant pool index");
    }
    return found;
  }

  Result<Constant> member() {
    return constant({ConstantTag::Fieldref, ConstantTag::Methodref, ConstantTag::InterfaceMethodref});
  }

  template <class T>
  T number(ConstantTag tag) {
    return fromSlot<T>(leavePending(constant({tag})).bits);
  }

  Result<Object*> text(ConstantTag tag) { return stringOf(thread_, TRY(constant({tag})).symbol); }

  Result<Class*> type(bool load) {
    TRY(constant({ConstantTag::Class}));
    return classAt(index_, load);
  }

  Result<Object*> method(bool load) {
    Class* holder = TRY(classAt(TRY(constant({ConstantTag::Methodref, ConstantTag::InterfaceMethodref})).first, load));
    if (holder == nullptr) return nullptr;
    const auto [name, descriptor] = version_.file->member(index_);
    Method* found = holder->findMethod(name, descriptor);
    if (found == nullptr) return thread_.raise(Error::Runtime, "Unable to look up method in target class");
    return reflectMethod(thread_, *found);
  }

  Result<Object*> field(bool load) {
    Class* holder = TRY(classAt(TRY(constant({ConstantTag::Fieldref})).first, load));
    if (holder == nullptr) return nullptr;
    const auto [name, descriptor] = version_.file->member(index_);
    Field* found = lookupField(*holder, name, descriptor);
    if (found == nullptr) return thread_.raise(Error::Runtime, "Unable to look up field in target class");
    return reflectField(thread_, *found);
  }

  Result<Array*> memberNames() {
    const Symbol* holder = constants()[TRY(member()).first].symbol;
    const auto [name, descriptor] = version_.file->member(index_);
    return strings({holder, name, descriptor});
  }

  Result<Array*> nameAndType() {
    const Constant pair = TRY(constant({ConstantTag::NameAndType}));
    return strings({constants()[pair.first].symbol, constants()[pair.second].symbol});
  }

 private:
  [[nodiscard]] const Constants& constants() const { return version_.file->constants; }

  Result<Class*> classAt(uint16_t index, bool load) {
    if (load || peekClass(version_, index) != nullptr) return resolveClass(thread_, version_, index);
    return findLoadedClass(*owner_.loader, constants()[index].symbol);
  }

  Result<Array*> strings(std::initializer_list<const Symbol*> symbols) {
    return arrayOfObjects(thread_, *library::String_class, symbols.size(),
                          [&](size_t i) { return stringOf(thread_, symbols.begin()[i]); });
  }

  Thread& thread_;
  Class& owner_;
  ConstantPool& version_;
  int32_t index_;
};

Result<Object*> poolOf(Thread& thread, const Class& type) {
  if (type.file == nullptr) return nullptr;
  TRY(initializeClass(thread, *library::ConstantPool_class));
  Object* pool = TRY(allocateInstance(thread, *library::ConstantPool_class));
  library::ConstantPool_constantPoolOop.set(*pool, type.mirror);
  return pool;
}

}  // namespace

JVM_EXPORT jobject JVM_GetClassConstantPool(JNIEnv* env, jclass type) {
  const VmEntry inVm(env);
  return local(env, poolOf(threadOf(env), classOf(env, type)));
}

JVM_EXPORT jint JVM_ConstantPoolGetSize(JNIEnv* env, jobject /*pool*/, jobject mirror) {
  const VmEntry inVm(env);
  return static_cast<jint>(reflectedConstantCount(classOf(env, mirror)));
}

#define POOL_ENTRY(Type, name, answer)                                                                   \
  JVM_EXPORT Type JVM_ConstantPoolGet##name(JNIEnv* env, jobject /*pool*/, jobject mirror, jint index) { \
    const VmEntry inVm(env);                                                                             \
    PoolEntry entry(env, mirror, index);                                                                 \
    return answer;                                                                                       \
  }

POOL_ENTRY(jbyte, TagAt, static_cast<jbyte>(leavePending(entry.constant({})).tag))
POOL_ENTRY(jint, IntAt, entry.number<jint>(ConstantTag::Integer))
POOL_ENTRY(jlong, LongAt, entry.number<jlong>(ConstantTag::Long))
POOL_ENTRY(jfloat, FloatAt, entry.number<jfloat>(ConstantTag::Float))
POOL_ENTRY(jdouble, DoubleAt, entry.number<jdouble>(ConstantTag::Double))
POOL_ENTRY(jobject, StringAt, local(env, entry.text(ConstantTag::String)))
POOL_ENTRY(jobject, UTF8At, local(env, entry.text(ConstantTag::Utf8)))
POOL_ENTRY(jobject, ClassAt, local(env, entry.type(true)))
POOL_ENTRY(jobject, ClassAtIfLoaded, local(env, entry.type(false)))
POOL_ENTRY(jobject, MethodAt, local(env, entry.method(true)))
POOL_ENTRY(jobject, MethodAtIfLoaded, local(env, entry.method(false)))
POOL_ENTRY(jobject, FieldAt, local(env, entry.field(true)))
POOL_ENTRY(jobject, FieldAtIfLoaded, local(env, entry.field(false)))
POOL_ENTRY(jobject, MemberRefInfoAt, local(env, entry.memberNames()))
POOL_ENTRY(jobject, NameAndTypeRefInfoAt, local(env, entry.nameAndType()))
POOL_ENTRY(jint, ClassRefIndexAt, leavePending(entry.member()).first)
POOL_ENTRY(jint, NameAndTypeRefIndexAt,
           leavePending(entry.constant({ConstantTag::Fieldref, ConstantTag::Methodref, ConstantTag::InterfaceMethodref,
                                        ConstantTag::InvokeDynamic}))
               .second)

}  // namespace thresher
