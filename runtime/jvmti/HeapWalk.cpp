#include "runtime/jvmti/HeapWalk.h"

#include "vm/linking/Resolution.h"
#include "vm/loading/Loader.h"

namespace thresher::jvmti {
namespace {

jvmtiHeapReferenceKind kindOf(const HeapRoot& root) {
  constexpr std::array byKind{JVMTI_HEAP_REFERENCE_JNI_GLOBAL, JVMTI_HEAP_REFERENCE_SYSTEM_CLASS,
                              JVMTI_HEAP_REFERENCE_MONITOR,    JVMTI_HEAP_REFERENCE_STACK_LOCAL,
                              JVMTI_HEAP_REFERENCE_JNI_LOCAL,  JVMTI_HEAP_REFERENCE_THREAD,
                              JVMTI_HEAP_REFERENCE_OTHER};
  return byKind[static_cast<size_t>(root.kind)];
}

// Those of the interfaces count first, and then those of the superclasses from the top.
void listFields(const Class& type, std::vector<const Field*>& fields) {
  if (type.super != nullptr && !type.isInterface()) listFields(*type.super, fields);
  for (const Field& field : type.fields) fields.push_back(&field);
}

}  // namespace

void HeapWalk::forEachField(Object& object, FunctionRef<void(const Field&, jint)> visit) {
  const bool isMirror = &object.type() == library::Class_class;
  const Class& type = isMirror ? Class::ofMirror(object) : object.type();
  const auto [entry, isNew] = fieldsByIndex_.try_emplace(&type);
  std::vector<const Field*>& fields = entry->second;
  if (isNew) {
    for (const Class* interface : type.allInterfaces) fields.resize(fields.size() + interface->fields.size());
    listFields(type, fields);
  }
  for (jint index = 0; const Field* field : fields) {
    if (field != nullptr && field->is(acc::Static) == isMirror && (!isMirror || field->holder == &type))
      visit(*field, index);
    index++;
  }
}

void HeapWalk::forEachClassEdge(Class& type, VisitEdge visit) {
  if (type.file == nullptr) return;
  if (type.super != nullptr && type.super != library::Object_class)
    visit(JVMTI_HEAP_REFERENCE_SUPERCLASS, type.super->mirror, -1);
  visit(JVMTI_HEAP_REFERENCE_CLASS_LOADER, type.loader->object, -1);
  visit(JVMTI_HEAP_REFERENCE_PROTECTION_DOMAIN, type.protectionDomain(), -1);
  for (const Class* interface : type.interfaces) visit(JVMTI_HEAP_REFERENCE_INTERFACE, interface->mirror, -1);
  for (size_t index = 0; index < type.file->constants.size(); index++) {
    const ConstantTag tag = type.file->constants[index].tag;
    if (tag != ConstantTag::Class && tag != ConstantTag::String) continue;
    visit(JVMTI_HEAP_REFERENCE_CONSTANT_POOL, fromSlot<Object*>(peekConstant(*type.pool, index).value_or(0)),
          static_cast<jint>(index));
  }
}

void HeapWalk::forEachEdge(Object& object, VisitEdge visit) {
  const bool isMirror = &object.type() == library::Class_class;
  isMirror ? forEachClassEdge(Class::ofMirror(object), visit)
           : visit(JVMTI_HEAP_REFERENCE_CLASS, object.type().mirror, -1);
  if (object.type().elementType == BasicType::Reference) {
    for (jint index = 0; Object* element : static_cast<Array&>(object).references())
      visit(JVMTI_HEAP_REFERENCE_ARRAY_ELEMENT, element, index++);
  }
  forEachField(object, [&](const Field& field, jint index) {
    if (field.type == BasicType::Reference)
      visit(isMirror ? JVMTI_HEAP_REFERENCE_STATIC_FIELD : JVMTI_HEAP_REFERENCE_FIELD,
            object.get<Object*>(field.offset), index);
  });
}

void HeapWalk::follow(Object* start, FunctionRef<Step(const Edge&)> visit, FunctionRef<bool(Object&)> arrived) {
  std::unordered_set<const Object*> reached;
  std::vector<Object*> pending;
  bool isStopped = false;
  const auto reach = [&](Object& object) {
    if (reached.insert(&object).second) pending.push_back(&object);
  };
  const auto take = [&](const Edge& edge) {
    const Step step = isStopped ? Step::Stop : visit(edge);
    isStopped = step == Step::Stop;
    if (step == Step::Follow) reach(edge.to);
  };
  start != nullptr
      ? reach(*start)
      : heap.forEachRoot([&](const HeapRoot& root) { take({kindOf(root), nullptr, root.object, -1, &root}); });
  while (!pending.empty() && !isStopped) {
    Object& from = *pending.back();
    pending.pop_back();
    isStopped = !arrived(from);
    forEachEdge(from, [&](jvmtiHeapReferenceKind kind, Object* to, jint index) {
      if (to != nullptr) take({kind, &from, *to, index});
    });
  }
}

jvmtiError walkHeap(Call& call, FunctionRef<void(HeapWalk&)> action) {
  NEEDS(can_tag_objects);
  withStoppedHeap("JvmtiEnv ForceGarbageCollection", [&](const StoppedHeap& heap) {
    HeapWalk walk(heap, call.env.tags);
    action(walk);
  });
  return JVMTI_ERROR_NONE;
}

}  // namespace thresher::jvmti
