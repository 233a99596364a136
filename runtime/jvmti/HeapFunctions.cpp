// Tags, and the heap functions that JVMTI 1.1 brought.
#include "runtime/jvmti/HeapWalk.h"
#include "vm/objects/StringContents.h"

namespace thresher::jvmti {
namespace {

jint lengthOf(Object& object) { return object.type().isArray() ? static_cast<Array&>(object).length() : -1; }
jlong bytesOf(Object& object) { return static_cast<jlong>(sizeOf(object)); }
bool goesOn(jint verdict) { return (verdict & JVMTI_VISIT_ABORT) == 0; }

// Calls an agent's callbacks for what passes its filters. A function that gives false has been told to stop.
struct Reporter {
  [[nodiscard]] bool passes(Object& object) const {
    const int ofObject = walk.tags.get(&object) != 0 ? JVMTI_HEAP_FILTER_TAGGED : JVMTI_HEAP_FILTER_UNTAGGED;
    const int ofClass =
        walk.classTagOf(object) != 0 ? JVMTI_HEAP_FILTER_CLASS_TAGGED : JVMTI_HEAP_FILTER_CLASS_UNTAGGED;
    return (filter & (ofObject | ofClass)) == 0 && (only == nullptr || only == object.type().mirror);
  }

  bool reportObject(Object& object) const {
    if (!passes(object)) return true;
    const auto report = [&](jlong* tag) {
      return callbacks.heap_iteration_callback(walk.classTagOf(object), bytesOf(object), tag, lengthOf(object), data);
    };
    return (callbacks.heap_iteration_callback == nullptr || goesOn(walk.withTag(object, report))) &&
           reportValues(object);
  }

  bool reportValues(Object& object) const {
    const jlong classTag = walk.classTagOf(object);
    const BasicType element = object.type().elementType;
    bool proceeds = true;
    const auto report = [&](auto use) { proceeds = proceeds && goesOn(walk.withTag(object, use)); };
    if (callbacks.primitive_field_callback != nullptr) {
      walk.forEachField(object, [&](const Field& field, jint index) {
        if (field.type == BasicType::Reference) return;
        const jvmtiHeapReferenceInfo info{.field = {index}};
        jvalue value{.j = 0};
        std::memcpy(&value, object.address<void>(field.offset), sizeOf(field.type));
        report([&](jlong* tag) {
          return callbacks.primitive_field_callback(
              field.is(acc::Static) ? JVMTI_HEAP_REFERENCE_STATIC_FIELD : JVMTI_HEAP_REFERENCE_FIELD, &info, classTag,
              tag, value, primitiveTypeOf(field.type), data);
        });
      });
    }
    if (callbacks.array_primitive_value_callback != nullptr && element != BasicType::Void &&
        element != BasicType::Reference) {
      report([&](jlong* tag) {
        return callbacks.array_primitive_value_callback(classTag, bytesOf(object), tag, lengthOf(object),
                                                        primitiveTypeOf(element),
                                                        static_cast<Array&>(object).data<char>(), data);
      });
    }
    if (callbacks.string_primitive_value_callback != nullptr && &object.type() == library::String_class &&
        library::String_value.get(object) != nullptr) {
      std::u16string text(stringLength(object), u'\0');
      copyStringChars(object, 0, stringLength(object), text.data());
      report([&](jlong* tag) {
        return callbacks.string_primitive_value_callback(
            classTag, bytesOf(object), tag, reinterpret_cast<const jchar*>(text.data()), stringLength(object), data);
      });
    }
    return proceeds;
  }

  [[nodiscard]] Step reportEdge(const Edge& edge) const {
    if (callbacks.heap_reference_callback == nullptr || !passes(edge.to)) return Step::Follow;
    const std::optional<jvmtiHeapReferenceInfo> info = infoOf(edge);
    const jint verdict = walk.withTag(edge.to, [&](jlong* tag) {
      const auto report = [&](jlong* referrerTag) {
        return callbacks.heap_reference_callback(edge.kind, info ? &*info : nullptr, walk.classTagOf(edge.to),
                                                 edge.from == nullptr ? 0 : walk.classTagOf(*edge.from),
                                                 bytesOf(edge.to), tag, referrerTag, lengthOf(edge.to), data);
      };
      if (edge.from == nullptr) return report(nullptr);
      return edge.from == &edge.to ? report(tag) : walk.withTag(*edge.from, report);
    });
    if (!goesOn(verdict)) return Step::Stop;
    return (verdict & JVMTI_VISIT_OBJECTS) != 0 ? Step::Follow : Step::Pass;
  }

  [[nodiscard]] std::optional<jvmtiHeapReferenceInfo> infoOf(const Edge& edge) const {
    if (edge.index >= 0) return jvmtiHeapReferenceInfo{.field = {edge.index}};
    if (edge.kind != JVMTI_HEAP_REFERENCE_STACK_LOCAL && edge.kind != JVMTI_HEAP_REFERENCE_JNI_LOCAL)
      return std::nullopt;
    const HeapRoot& root = *edge.root;
    Object& thread = *root.thread->object;
    // That of a JNI local is the start of this.
    return jvmtiHeapReferenceInfo{.stack_local = {walk.tags.get(&thread), library::Thread_tid.get(thread), root.depth,
                                                  idOf(root.method), root.bci, root.slot}};
  }

  static jvmtiPrimitiveType primitiveTypeOf(BasicType type) {
    return static_cast<jvmtiPrimitiveType>(descriptorLetter(type));
  }

  HeapWalk& walk;
  jint filter;
  const Object* only;  // a java.lang.Class, or null
  const jvmtiHeapCallbacks& callbacks;
  void* data;
};

bool isClassOrNull(const Object* object) { return object == nullptr || &object->type() == library::Class_class; }

jvmtiError followReferences(Call& call, jint filter, Object* only, Object* start, const jvmtiHeapCallbacks& callbacks,
                            const void* data) {
  if (!isClassOrNull(only)) return JVMTI_ERROR_INVALID_CLASS;
  return walkHeap(call, [&](HeapWalk& walk) {
    const Reporter reporter{walk, filter, only, callbacks, const_cast<void*>(data)};
    walk.follow(
        start, [&](const Edge& edge) { return reporter.reportEdge(edge); },
        [&](Object& object) { return !reporter.passes(object) || reporter.reportValues(object); });
  });
}

jvmtiError iterateThroughHeap(Call& call, jint filter, Object* only, const jvmtiHeapCallbacks& callbacks,
                              const void* data) {
  if (!isClassOrNull(only)) return JVMTI_ERROR_INVALID_CLASS;
  return walkHeap(call, [&](HeapWalk& walk) {
    const Reporter reporter{walk, filter, only, callbacks, const_cast<void*>(data)};
    bool proceeds = true;
    walk.heap.live.forEach(
        [&](Object& object, size_t /*bytes*/) { proceeds = proceeds && reporter.reportObject(object); });
  });
}

jvmtiError getTag(Call& call, Object& object, jlong& out) {
  NEEDS(can_tag_objects);
  return give(out, call.env.tags.get(&object));
}

jvmtiError setTag(Call& call, Object& object, jlong tag) {
  NEEDS(can_tag_objects);
  call.env.tags.set(object, tag);
  return JVMTI_ERROR_NONE;
}

jvmtiError getTagged(Call& call, jint tagCount, const jlong& firstTag, jint& count, jobject** objectsOut,
                     jlong** tagsOut) {
  NEEDS(can_tag_objects);
  if (tagCount < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  const std::set<jlong> wanted(&firstTag, &firstTag + tagCount);
  if (wanted.contains(0)) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  RootVector<Object*> objects;
  std::vector<jlong> tags;
  call.env.tags.forEach([&](Object& object, jlong tag) {
    if (!wanted.contains(tag)) return;
    objects.push_back(&object);
    tags.push_back(tag);
  });
  if (objectsOut != nullptr) giveReferences(call, count, *objectsOut, objects);
  if (tagsOut != nullptr) giveArray(count, *tagsOut, tags, std::identity());
  return give(count, static_cast<jint>(tags.size()));
}

jvmtiError forceCollection(Call& /*call*/) {
  heap::collect("JvmtiEnv ForceGarbageCollection");
  return JVMTI_ERROR_NONE;
}

jvmtiError getObjectSize(Call& /*call*/, Object& object, jlong& out) { return give(out, bytesOf(object)); }

}  // namespace

void addHeapFunctions(jvmtiInterface_1& table) {
  bind<followReferences>(table.FollowReferences);
  bind<iterateThroughHeap>(table.IterateThroughHeap);
  bind<getTag>(table.GetTag);
  bind<setTag>(table.SetTag);
  bind<getTagged>(table.GetObjectsWithTags);
  bind<forceCollection>(table.ForceGarbageCollection);
  bind<getObjectSize>(table.GetObjectSize);
}

}  // namespace thresher::jvmti
