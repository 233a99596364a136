#include "runtime/recorder/EventClasses.h"

#include "runtime/bridge/Deferred.h"
#include "runtime/jni/Functions.h"
#include "runtime/recorder/Constants.h"
#include "vm/classfile/Bytecodes.h"
#include "vm/classfile/Parser.h"
#include "vm/classfile/Reader.h"
#include "vm/linking/Dispatch.h"
#include "vm/loading/ClassHooks.h"
#include "vm/loading/Loader.h"
#include "vm/loading/Loading.h"
#include "vm/support/Settings.h"

namespace thresher::recorder {
namespace {

using FileBytes = std::vector<uint8_t>;

constexpr std::string_view rootEvent = "jdk/internal/event/Event";
constexpr std::string_view publicEvent = "jdk/jfr/Event";

bool descendsFrom(const Class& type, std::string_view name) {
  for (const Class* above = &type; above != nullptr; above = above->super) {
    if (above->name->text() == name && above->loader->kind == Loader::Kind::Boot) return true;
  }
  return false;
}

void putU16s(FileBytes& out, std::initializer_list<size_t> values) {
  for (const size_t value : values) putBigEndian(out, value, 2);
}

// Gives each field or method, from its flags on, and leaves the reader after the last.
std::vector<Bytes> takeMembers(Reader& in) {
  std::vector<Bytes> members(in.u16());
  for (Bytes& member : members) {
    const uint8_t* start = in.take(3 * sizeof(uint16_t)).data();
    for (uint16_t attributes = in.u16(); attributes > 0; attributes--) {
      in.u16();
      in.take(in.u32());
    }
    member = {start, in.rest().data()};
  }
  return members;
}

// Writes a class file again, with more members.
class Extension {
 public:
  explicit Extension(const ClassFile& file) : file_(file), constantCount_(file.constants.size()) {}

  void addField(uint16_t access, std::string_view name, std::string_view descriptor) {
    if (declares(file_.fields, name, descriptor)) return;
    putU16s(fields_, {static_cast<size_t>(access | acc::Private | acc::Synthetic), text(name), text(descriptor), 0});
    fieldCount_++;
  }

  void addMethod(std::string_view name, std::string_view descriptor, const FileBytes& code) {
    if (declares(file_.methods, name, descriptor)) return;
    constexpr size_t codeAttributeBytes = 12;  // but for the code
    putU16s(methods_, {acc::Public | acc::Synthetic, text(name), text(descriptor), 1});
    putU16s(methods_,
            {text("Code"), 0, codeAttributeBytes + code.size(), /*max_stack=*/1, /*max_locals=*/1, 0, code.size()});
    methods_.insert(methods_.end(), code.begin(), code.end());
    putU16s(methods_, {0, 0});
    methodCount_++;
  }

  // Nothing if the file would be the same, or would overflow.
  [[nodiscard]] std::optional<FileBytes> finish(uint16_t removedMethodFlags) const {
    const size_t largest =
        std::max({constantCount_, file_.fields.size() + fieldCount_, file_.methods.size() + methodCount_});
    if (largest > UINT16_MAX || (constants_.empty() && removedMethodFlags == 0)) return std::nullopt;
    FileBytes out;
    const auto put = [&](Bytes bytes) { out.insert(out.end(), bytes.begin(), bytes.end()); };
    putBigEndian(out, ClassFile::magic, 4);
    putU16s(out, {file_.minor, file_.major, constantCount_});
    file_.constants.encode(out);
    put(constants_);
    Reader in(file_.rest);
    put(in.take((4 + file_.interfaces.size()) * sizeof(uint16_t)));
    putU16s(out, {file_.fields.size() + fieldCount_});
    for (const Bytes field : takeMembers(in)) put(field);
    put(fields_);
    putU16s(out, {file_.methods.size() + methodCount_});
    for (const Bytes method : takeMembers(in)) {
      putU16s(out, {static_cast<size_t>(Reader(method).u16() & ~removedMethodFlags)});
      put(method.subspan(sizeof(uint16_t)));
    }
    put(methods_);
    put(in.rest());
    return out;
  }

 private:
  static bool declares(const auto& members, std::string_view name, std::string_view descriptor) {
    return std::ranges::any_of(members, [&](const auto& member) {
      return member.name->text() == name && member.descriptor->text() == descriptor;
    });
  }

  size_t text(std::string_view ascii) {
    constants_.push_back(static_cast<uint8_t>(ConstantTag::Utf8));
    putU16s(constants_, {ascii.size()});
    constants_.insert(constants_.end(), ascii.begin(), ascii.end());
    return constantCount_++;
  }

  const ClassFile& file_;
  size_t constantCount_;
  size_t fieldCount_ = 0;
  size_t methodCount_ = 0;
  FileBytes constants_;
  FileBytes fields_;
  FileBytes methods_;
};

std::optional<FileBytes> extend(const ClassFile& file, const Class& super, const Loader& loader) {
  if (!descendsFrom(super, rootEvent)) return std::nullopt;
  Extension extension(file);
  // Its methods are final only so that programs cannot override them.
  if (loader.kind == Loader::Kind::Boot && file.name()->text() == publicEvent) return extension.finish(acc::Final);
  if ((file.access & acc::Abstract) != 0) return std::nullopt;
  // The events of java.base cannot see the field's real type.
  const char* typed = settings.release < 21 ? "Ljdk/jfr/internal/handlers/EventHandler;"
                                            : "Ljdk/jfr/internal/event/EventConfiguration;";
  extension.addField(acc::Static, configurationFieldIn(settings.release),
                     descendsFrom(super, publicEvent) ? typed : "Ljava/lang/Object;");
  for (const char* name : {"startTime", "duration"}) extension.addField(acc::Transient, name, "J");
  const auto code = [](auto... instructions) { return FileBytes{static_cast<uint8_t>(instructions)...}; };
  for (const char* name : {"begin", "end", "commit"}) extension.addMethod(name, "()V", code(Bytecode::return_));
  for (const char* name : {"isEnabled", "shouldCommit"})
    extension.addMethod(name, "()Z", code(Bytecode::iconst_0, Bytecode::ireturn));
  return extension.finish(0);
}

// A program's event registers itself, unless its annotation says otherwise.
Result<void> registerEvent(Thread& thread, Class& type) {
  if (type.is(acc::Abstract) || !descendsFrom(type, publicEvent)) return {};
  Method& value = *TRY(deferred::Registered_value.find(thread));
  if (Object* annotation =
          TRY(deferred::Class_getAnnotation.call<Object*>(thread, type.mirror, value.holder->mirror))) {
    if (!TRY(call<bool>(thread, *TRY(selectMethod(thread, annotation->type(), value)), annotation))) return {};
  }
  return deferred::FlightRecorder_register.call(thread, type.mirror);
}

Result<void> instrumentInJava(Thread& thread, ClassSource& source) {
  Class& type = *source.redefined;
  FileBytes bytes(source.current().begin(), source.current().end());
  if (isEventClass(type)) {
    const auto parsed = parseClassFile(bytes, {.name = type.name->text(), .enablePreview = true, .unloadable = true});
    const auto* file = std::get_if<std::unique_ptr<ClassFile>>(&parsed);
    if (file == nullptr) return {};  // the redefinition will say why
    bytes = extend(**file, *type.super, *type.loader).value_or(bytes);
  }
  Array* given = TRY(allocateArray(thread, primitiveArrayClass(BasicType::Byte), static_cast<int32_t>(bytes.size())));
  std::ranges::copy(bytes, given->data<uint8_t>());
  const auto id = static_cast<int64_t>(classId(type));
  DeferredMethod& upcall = deferred::JvmUpcalls_onRetransform;
  Object* changed = TRY(settings.release < 21 ? upcall.call<Object*>(thread, id, false, type.mirror, given)
                                              : upcall.call<Object*>(thread, id, false, false, type.mirror, given));
  if (changed == nullptr || changed == given) return {};
  if (!source.retransformationBase)
    source.retransformationBase.emplace(source.current().begin(), source.current().end());
  const auto elements = static_cast<Array*>(changed)->elements<uint8_t>();
  source.replacement.emplace(elements.begin(), elements.end());
  return {};
}

}  // namespace

void installEventClassHooks() { classHooks = {extend, registerEvent}; }

bool isEventClass(const Class& type) { return !type.is(acc::Abstract) && descendsFrom(type, rootEvent); }

void instrument(Thread& thread, ClassSource& source) {
  const jni::SetAside pending(thread);
  if (!instrumentInJava(thread, source).ok()) thread.takeException();
}

}  // namespace thresher::recorder
