#include "runtime/heaps/HeapDump.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstring>
#include <unordered_map>

#include <sys/stat.h>
#include "runtime/heaps/HeapRoots.h"
#include "runtime/heaps/HprofWriter.h"
#include "runtime/stacks/JavaFrames.h"
#include "runtime/stacks/Traces.h"
#include "vm/loading/Loader.h"
#include "vm/objects/Class.h"
#include "vm/support/Clock.h"

namespace thresher {
namespace {

namespace tag {
constexpr uint8_t Text = 1, LoadClass = 2, Frame = 4, Trace = 5, End = 0x2C;
constexpr uint8_t JniGlobal = 1, JniLocal = 2, JavaFrame = 3, StickyClass = 5, Monitor = 7, Thread = 8, Unknown = 0xFF;
constexpr uint8_t Class = 0x20, Instance = 0x21, ObjectArray = 0x22, PrimitiveArray = 0x23;
}  // namespace tag

constexpr uint32_t noTrace = 1;  // an empty one; a thread's is its serial plus this
constexpr uint64_t idBytes = HprofWriter::idBytes;
constexpr uint64_t headerBound = 128;  // of any part, before its fields or elements

class Dump {
 public:
  Dump(const StoppedHeap& heap, HprofWriter& out) : heap_(heap), out_(out) {}

  void write() {
    out_.text({"JAVA PROFILE 1.0.2\0", 19});
    out_.u4(idBytes);
    out_.number(wallMillis(), 8);
    for (const Class* type : heap_.live.classes())
      announceClass(*type);  // NOLINT(bugprone-nondeterministic-pointer-iteration-order): any order will do
    writeTrace(0, {});
    heap_.forEachThread([&](const Thread& thread) {
      const auto serial = static_cast<uint32_t>(threadSerials_.size() + 1);
      writeTrace(threadSerials_[&thread] = serial, framesOf(thread));
    });
    for (const Class* type :
         heap_.live.classes()) {  // NOLINT(bugprone-nondeterministic-pointer-iteration-order): as above
      if (!type->isPrimitive()) writeClass(*type);
    }
    heap_.live.forEach([&](Object& object, size_t /*bytes*/) {
      if (!out_.hasFailed()) object.type().isArray() ? writeArray(static_cast<Array&>(object)) : writeInstance(object);
    });
    heap_.forEachRoot([&](const HeapRoot& root) { writeRoot(root); });
    out_.endSegment();
    out_.beginRecord(tag::End, 0);
  }

 private:
  const Symbol* announce(const Symbol* text) {
    if (text == nullptr || !texts_.insert(text).second) return text;
    out_.beginRecord(tag::Text, idBytes + text->text().size());
    out_.id(text);
    out_.text(text->text());
    return text;
  }

  void announceClass(const Class& type) {
    if (type.isPrimitive()) return;
    for (const Field& field : type.fields) announce(field.name());
    announce(type.name);
    const auto serial = static_cast<uint32_t>(classSerials_.size() + 1);
    out_.beginRecord(tag::LoadClass, 8 + (2 * idBytes));
    out_.u4(classSerials_[&type] = serial);
    out_.id(type.mirror);
    out_.u4(noTrace);
    out_.id(type.name);
  }

  void writeTrace(uint32_t thread, const RootVector<JavaFrame>& frames) {
    constexpr int32_t nativeLine = -3;
    const uint64_t first = frameCount_ + 1;
    for (const JavaFrame& frame : frames) {
      const Method& method = *frame.method;
      const Symbol* source = method.file().sourceFile;
      const std::array names{announce(method.name), announce(method.descriptor),
                             announce(source != nullptr ? source : Symbol::intern("Unknown Source"))};
      out_.beginRecord(tag::Frame, 8 + (4 * idBytes));
      out_.number(++frameCount_, idBytes);
      for (const Symbol* name : names) out_.id(name);
      out_.u4(classSerials_[method.holder]);
      out_.u4(frame.bci < 0 ? nativeLine : lineOf({frame.method, frame.bci}));
    }
    out_.beginRecord(tag::Trace, 12 + (frames.size() * idBytes));
    for (const uint64_t number : {uint64_t{noTrace} + thread, uint64_t{thread}, uint64_t{frames.size()}})
      out_.u4(number);
    for (uint64_t id = first; id <= frameCount_; id++) out_.number(id, idBytes);
  }

  void writeValue(const void* place, BasicType type) { out_.number(loadValue(place, type), sizeOf(type)); }

  uint32_t fieldBytesOf(const Class* type) {
    if (type == nullptr) return 0;
    if (const auto known = fieldBytes_.find(type); known != fieldBytes_.end()) return known->second;
    uint32_t bytes = fieldBytesOf(type->super);
    for (const Field& field : type->fields) bytes += field.is(acc::Static) ? 0 : sizeOf(field.type);
    return fieldBytes_[type] = bytes;
  }

  void writeClass(const Class& type) {
    out_.beginPart(tag::Class, headerBound + (type.fields.size() * 3 * sizeof(Slot)));
    out_.id(type.mirror);
    out_.u4(noTrace);
    out_.id(type.super == nullptr ? nullptr : type.super->mirror);
    // Its signers, and two that are reserved, are left out.
    for (const Object* object : std::array<Object*, 5>{type.loader->object, nullptr, type.protectionDomain()})
      out_.id(object);
    out_.u4(fieldBytesOf(&type));
    out_.u2(0);  // constants
    for (const bool isStatic : {true, false}) {
      out_.u2(std::ranges::count(type.fields, isStatic, [](const Field& field) { return field.is(acc::Static); }));
      for (const Field& field : type.fields) {
        if (field.is(acc::Static) != isStatic) continue;
        out_.id(field.name());
        out_.type(field.type);
        if (isStatic) writeValue(type.mirror->address<char>(field.offset), field.type);
      }
    }
  }

  void writeInstance(Object& object) {
    const Class& type = object.type();
    const Class* mirrored = &type == library::Class_class ? &Class::ofMirror(object) : nullptr;
    if (classSerials_.contains(mirrored)) return;
    const uint32_t bytes = fieldBytesOf(&type);
    out_.beginPart(tag::Instance, headerBound + bytes);
    out_.id(&object);
    out_.u4(noTrace);
    out_.id(type.mirror);
    out_.u4(bytes);
    for (const Class* each = &type; each != nullptr; each = each->super) {
      for (const Field& field : each->fields) {
        if (!field.is(acc::Static)) writeValue(object.address<char>(field.offset), field.type);
      }
    }
  }

  // A record's length has 32 bits, so the end of a larger array is left out.
  void writeArray(Array& array) {
    const BasicType element = array.type().elementType;
    const uint64_t length = std::min<uint64_t>(array.length(), (UINT32_MAX - headerBound) / sizeOf(element));
    out_.beginPart(element == BasicType::Reference ? tag::ObjectArray : tag::PrimitiveArray,
                   headerBound + (length * sizeOf(element)));
    out_.id(&array);
    out_.u4(noTrace);
    out_.u4(length);
    element == BasicType::Reference ? out_.id(array.type().mirror) : out_.type(element);
    if (sizeOf(element) == 1) return out_.text({array.data<char>(), static_cast<size_t>(length)});
    for (size_t i = 0; i < length; i++) writeValue(array.data<char>() + (i * sizeInHeap(element)), element);
  }

  void writeRoot(const HeapRoot& root) {
    using enum HeapRoot::Kind;
    constexpr std::array tags{tag::JniGlobal, tag::StickyClass, tag::Monitor, tag::JavaFrame,
                              tag::JniLocal,  tag::Thread,      tag::Unknown};
    const bool isPrimitiveClass = root.kind == SystemClass && Class::ofMirror(root.object).isPrimitive();
    out_.beginPart(isPrimitiveClass ? tag::Unknown : tags[static_cast<size_t>(root.kind)], headerBound);
    out_.id(&root.object);
    if (root.kind == JniGlobal) out_.id(&root.object);  // the reference's own
    if (root.kind != StackLocal && root.kind != JniLocal && root.kind != Thread) return;
    const uint32_t thread = threadSerials_[root.thread];
    out_.u4(thread);
    out_.u4(root.kind == Thread ? noTrace + thread : root.depth);
  }

  const StoppedHeap& heap_;
  HprofWriter& out_;
  std::unordered_set<const Symbol*> texts_;
  std::unordered_map<const Class*, uint32_t> classSerials_;
  std::unordered_map<const Class*, uint32_t> fieldBytes_;
  std::unordered_map<const Thread*, uint32_t> threadSerials_;
  uint64_t frameCount_ = 0;
};

}  // namespace

DumpOutcome dumpHeap(const std::string& path, bool overwrites) {
  const int64_t start = monotonicNanos();
  // A new file, so that one which others could read, or a link, is never written through.
  if (struct stat status{}; overwrites && lstat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode))
    unlink(path.c_str());
  const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  FILE* file = descriptor < 0 ? nullptr : fdopen(descriptor, "w");
  if (file == nullptr) return {false, fmt::format("Unable to create {}: {}", path, std::strerror(errno))};

  std::vector<char> buffer(size_t{256} << 10);
  setvbuf(file, buffer.data(), _IOFBF, buffer.size());
  HprofWriter out(file);
  int error = 0;
  withStoppedHeap("Heap Dump Initiated GC", [&](const StoppedHeap& heap) {
    Dump(heap, out).write();
    if (out.hasFailed()) error = errno;
  });
  const off_t bytes = ftello(file);
  if (std::fclose(file) != 0) error = errno;
  if (error == 0)
    return {true, fmt::format("Heap dump file created [{} bytes in {:.3f} secs]", bytes,
                              static_cast<double>(monotonicNanos() - start) / nanosPerSecond)};
  unlink(path.c_str());
  return {false, fmt::format("Unable to write {}: {}", path, std::strerror(error))};
}

}  // namespace thresher
