// The heap functions of JVMTI 1.0. Their kinds of root and of reference are numbered in the order of the newer ones.
#include "runtime/jvmti/HeapWalk.h"

namespace thresher::jvmti {
namespace {

// Calls a callback whose parameters are `before`, the object's class tag, size and tag, and then `after`.
template <class Callback, class... Before, class... After>
jvmtiIterationControl describeTo(Callback callback, HeapWalk& walk, Object& object, std::tuple<Before...> before,
                                 After... after) {
  if (callback == nullptr) return JVMTI_ITERATION_CONTINUE;
  return walk.withTag(object, [&](jlong* tag) {
    return std::apply(callback, std::tuple_cat(before, std::tuple(walk.classTagOf(object),
                                                                  static_cast<jlong>(sizeOf(object)), tag, after...)));
  });
}

jvmtiError followFrom(Call& call, Object* start, jvmtiHeapRootCallback ofRoot, jvmtiStackReferenceCallback ofLocal,
                      jvmtiObjectReferenceCallback ofReference, const void* given) {
  void* data = const_cast<void*>(given);
  return walkHeap(call, [&](HeapWalk& walk) {
    const auto report = [&](const Edge& edge) {
      if (edge.root == nullptr)
        return describeTo(ofReference, walk, edge.to, std::tuple(static_cast<jvmtiObjectReferenceKind>(edge.kind)),
                          walk.tags.get(edge.from), edge.index, data);
      const HeapRoot& root = *edge.root;
      const std::tuple kind(
          static_cast<jvmtiHeapRootKind>(edge.kind - JVMTI_HEAP_REFERENCE_JNI_GLOBAL + JVMTI_HEAP_ROOT_JNI_GLOBAL));
      if (root.depth < 0) return describeTo(ofRoot, walk, edge.to, kind, data);
      return describeTo(ofLocal, walk, edge.to, kind, walk.tags.get(root.thread->object), root.depth, idOf(root.method),
                        root.slot, data);
    };
    const auto step = [&](const Edge& edge) {
      const jvmtiIterationControl verdict = report(edge);
      if (verdict == JVMTI_ITERATION_ABORT) return Step::Stop;
      return verdict == JVMTI_ITERATION_CONTINUE && ofReference != nullptr ? Step::Follow : Step::Pass;
    };
    walk.follow(start, step, [](Object& /*object*/) { return true; });
  });
}

jvmtiError iterateFromObject(Call& call, Object& start, jvmtiObjectReferenceCallback ofReference, const void* data) {
  return ofReference == nullptr ? JVMTI_ERROR_NULL_POINTER
                                : followFrom(call, &start, nullptr, nullptr, ofReference, data);
}

jvmtiError iterateFromRoots(Call& call, jvmtiHeapRootCallback ofRoot, jvmtiStackReferenceCallback ofLocal,
                            jvmtiObjectReferenceCallback ofReference, const void* data) {
  return followFrom(call, nullptr, ofRoot, ofLocal, ofReference, data);
}

jvmtiError iterateInstances(Call& call, Class& type, jvmtiHeapObjectFilter filter, jvmtiHeapObjectCallback callback,
                            const void* data) {
  if (callback == nullptr) return JVMTI_ERROR_NULL_POINTER;
  return walkHeap(call, [&](HeapWalk& walk) {
    bool proceeds = true;
    walk.heap.live.forEach([&](Object& object, size_t /*bytes*/) {
      if (!proceeds || !object.type().isSubtypeOf(type)) return;
      if ((filter & (walk.tags.get(&object) != 0 ? JVMTI_HEAP_OBJECT_TAGGED : JVMTI_HEAP_OBJECT_UNTAGGED)) != 0)
        proceeds = describeTo(callback, walk, object, std::tuple(), const_cast<void*>(data)) != JVMTI_ITERATION_ABORT;
    });
  });
}

jvmtiError iterateOverHeap(Call& call, jvmtiHeapObjectFilter filter, jvmtiHeapObjectCallback callback,
                           const void* data) {
  return iterateInstances(call, *library::Object_class, filter, callback, data);
}

}  // namespace

void addOldHeapFunctions(jvmtiInterface_1& table) {
  bind<iterateFromObject>(table.IterateOverObjectsReachableFromObject);
  bind<iterateFromRoots>(table.IterateOverReachableObjects);
  bind<iterateOverHeap>(table.IterateOverHeap);
  bind<iterateInstances>(table.IterateOverInstancesOfClass);
}

}  // namespace thresher::jvmti
