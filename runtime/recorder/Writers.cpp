// An EventWriter writes a thread's events into its buffer, by addresses that the VM gives it.
#include <cstring>

#include "runtime/bridge/Deferred.h"
#include "runtime/recorder/Natives.h"
#include "runtime/recorder/Store.h"
#include "vm/linking/Initialization.h"
#include "vm/loading/Loading.h"
#include "vm/objects/StringContents.h"
#include "vm/threads/Frame.h"

namespace thresher::recorder {
namespace {

// A virtual thread's is small, since there may be a million.
size_t bufferBytesOf(const Thread& thread) { return thread.continuation != nullptr ? 512 : size_t{8} << 10; }

// Found before the first recording. Release 17 has `notified`, and the later ones `generation`.
struct WriterFields {
  Method* create;
  Field* start;
  Field* current;
  Field* end;
  Field* notified;
  Field* generation;
} writerFields;

int64_t positionOf(const void* address) { return static_cast<int64_t>(reinterpret_cast<uintptr_t>(address)); }

Object* currentWriter(Thread& thread) {
  const ThreadBuffer* buffer = stateOf(thread).buffer;
  return buffer == nullptr ? nullptr : decodeHandle(thread, buffer->writer);
}

Result<Object*> newWriter(Thread& thread) {
  TRY(prepareWriters(thread));
  ThreadState& state = stateOf(thread);
  if (state.buffer == nullptr) state.buffer = &Locked()->addBuffer(thread, bufferBytesOf(thread));
  ThreadBuffer& buffer = *state.buffer;
  Method& create = *writerFields.create;
  Object* writer = TRY(allocateInstance(thread, *create.holder));
  const int64_t start = positionOf(buffer.committed.load());
  const int64_t end = positionOf(buffer.bytes.data() + buffer.bytes.size());
  const int64_t id = library::Thread_tid.get(*thread.object);
  // The last ones say that it is valid, and then that it neither pins its thread nor is excluded.
  RootVector<Slot> arguments{toSlot(writer), toSlot(start), toSlot(end), toSlot(id), toSlot(true)};
  if (writerFields.notified != nullptr) arguments.insert(arguments.begin() + 3, toSlot(positionOf(&buffer.committed)));
  arguments.resize(create.signature->parameters.size());
  TRY(callMethod(thread, create, arguments));
  // The pool of strings may be from before this chunk.
  if (writerFields.notified != nullptr) writer->set(writerFields.notified->offset, true);
  const Locked store;
  buffer.writer = newGlobalHandle(writer);
  return writer;
}

// Moves the event that is half written to the buffer's start, and makes room for more of it.
bool makeRoom(Thread& thread, Object& writer, int32_t used, int32_t wanted) {
  ThreadBuffer& buffer = *stateOf(thread).buffer;
  const Locked store;
  store->drain(buffer);
  const size_t needed = static_cast<size_t>(used) + wanted;
  const size_t size = needed <= bufferBytesOf(thread) ? bufferBytesOf(thread) : 2 * needed;
  std::memmove(buffer.bytes.data(), buffer.drained, used);
  buffer.bytes.resize(size);
  buffer.bytes.shrink_to_fit();
  buffer.committed = buffer.drained = buffer.bytes.data();
  const int64_t start = positionOf(buffer.drained);
  writer.set(writerFields.start->offset, start);
  writer.set(writerFields.current->offset, start + used);
  writer.set(writerFields.end->offset, start + static_cast<int64_t>(buffer.bytes.size()));
  return false;  // nothing is left to do once the event ends
}

// Gives where the next event starts, which is where this one did if it must be written again.
int64_t commit(Thread& thread, int64_t end) {
  ThreadBuffer& buffer = *stateOf(thread).buffer;
  if (!buffer.isOutdated.exchange(false))
    buffer.committed = buffer.committed.load() + (end - positionOf(buffer.committed.load()));
  return positionOf(buffer.committed.load());
}

// `skipped` counts the native method itself.
int64_t stackId(Thread& thread, int32_t skipped) {
  const bool hasOwnFrame = thread.topFrame->code->method->is(acc::Native);
  const Locked store;
  return static_cast<int64_t>(
      store->constants.addStack(thread.topFrame, std::max(skipped - (hasOwnFrame ? 0 : 1), 0), store->stackDepth));
}

int64_t threadId(Thread& /*thread*/, Object* object) {
  if (object == nullptr) return 0;
  const Locked store;
  return store->hasTypes() ? static_cast<int64_t>(store->constants.addThread(object))
                           : library::Thread_tid.get(*object);
}

int64_t idOfClass(Thread& /*thread*/, Class& type) {
  const Locked store;
  return static_cast<int64_t>(store->hasTypes() ? store->constants.addClass(&type) : classId(type));
}

bool addString(Thread& /*thread*/, int64_t key, Object& text) {
  Locked()->constants.addString(key, toUtf8(text));
  return true;
}

template <bool isExcluded>
void setExcluded(Thread& thread, Object& object) {
  const int64_t id = library::Thread_tid.get(object);
  const Locked store;
  store->drainAll(thread);
  isExcluded ? void(store->excludedThreads.insert(id)) : void(store->excludedThreads.erase(id));
}

bool isExcluded(Thread& /*thread*/, Object& object) {
  return Locked()->excludedThreads.contains(library::Thread_tid.get(object));
}

}  // namespace

Result<void> prepareWriters(Thread& thread) {
  static std::atomic<bool> isPrepared{false};
  if (isPrepared) return {};
  Class& writer = *TRY(loadBootClass(
      thread, settings.release < 21 ? "jdk/jfr/internal/EventWriter" : "jdk/jfr/internal/event/EventWriter"));
  Class& pool = *TRY(loadBootClass(thread, "jdk/jfr/internal/StringPool"));
  TRY(initializeClass(thread, writer));
  TRY(initializeClass(thread, pool));
  const Locked store;
  if (isPrepared) return {};
  writerFields = {*std::ranges::find_if(writer.methods,
                                        [](const Method* method) {
                                          return method->isConstructor() && method->signature->parameters.size() > 1;
                                        }),
                  writer.findField("startPosition"),
                  writer.findField("currentPosition"),
                  writer.findField("maxPosition"),
                  settings.release < 21 ? writer.findField("notified") : nullptr,
                  pool.findField("generation")};
  isPrepared = true;
  return {};
}

bool outdateWriters() {
  if (const Field* generation = writerFields.generation) {
    Object& statics = *generation->holder->mirror;
    statics.set(generation->offset, static_cast<int16_t>((statics.get<int16_t>(generation->offset) % INT16_MAX) + 1));
  }
  bool isAnyLate = false;
  for (ThreadBuffer& buffer : store().buffers) {
    buffer.isOutdated = true;
    Object* writer = decodeHandle(*Thread::current(), buffer.writer);
    if (writer == nullptr || writerFields.notified == nullptr) continue;
    isAnyLate |= writer->get<bool>(writerFields.notified->offset) &&
                 writer->get<int64_t>(writerFields.current->offset) != positionOf(buffer.committed.load());
    writer->set(writerFields.notified->offset, true);
  }
  return isAnyLate;
}

void addWriterBuiltins() {
  builtin<currentWriter>(jvmClass, "getEventWriter");
  builtin<newWriter>(jvmClass, "newEventWriter");
  for (const char* descriptor : {"(Ljdk/jfr/internal/EventWriter;II)Z", "(Ljdk/jfr/internal/event/EventWriter;II)V"})
    builtin<makeRoom>(jvmClass, "flush", descriptor);
  builtin<commit>(jvmClass, "commit");
  builtin<idOfClass>(jvmClass, "getClassId");
  builtin<addString>(jvmClass, "addStringConstant");
  jvmMethod<stackId>("getStackTraceId");
  jvmMethod<threadId>("getThreadId");
  jvmMethod<setExcluded<true>>("exclude");
  jvmMethod<setExcluded<false>>("include");
  jvmMethod<isExcluded>("isExcluded", "(Ljava/lang/Thread;)Z");
}

}  // namespace thresher::recorder
