#include "vm/linking/Redefinition.h"

#include <algorithm>
#include <set>

#include "vm/classfile/Equivalence.h"
#include "vm/code/Bodies.h"
#include "vm/code/CompiledCode.h"
#include "vm/heap/Lifetime.h"
#include "vm/linking/FinalFields.h"
#include "vm/linking/Initialization.h"
#include "vm/linking/Verification.h"
#include "vm/loading/ClassHooks.h"
#include "vm/loading/ClassList.h"
#include "vm/loading/Definition.h"
#include "vm/loading/Loader.h"
#include "vm/objects/ClassDetails.h"
#include "vm/objects/ConstantPool.h"
#include "vm/objects/StringContents.h"
#include "vm/support/Log.h"
#include "vm/threads/Continuations.h"
#include "vm/threads/Threads.h"

namespace thresher {
namespace {

using Fault = RedefinitionFault;

std::vector<const Symbol*> namesAt(const ClassFile& file, std::span<const uint16_t> indices) {
  std::vector<const Symbol*> names;
  for (const uint16_t index : indices) names.push_back(index == 0 ? nullptr : file.constants[index].symbol);
  return names;
}

bool haveSameAttributes(const ClassFile& old, const ClassFile& file) {
  const auto sameSet = [&](std::span<const uint16_t> one, std::span<const uint16_t> other) {
    const auto setOf = [](const std::vector<const Symbol*>& names) { return std::set(names.begin(), names.end()); };
    return setOf(namesAt(old, one)) == setOf(namesAt(file, other));
  };
  const auto sameComponent = [&](const FieldInfo& a, const FieldInfo& b) {
    return a.name == b.name && a.descriptor == b.descriptor &&
           attributesOf(old, a.attributes).genericSignature == attributesOf(file, b.attributes).genericSignature;
  };
  return sameSet({&old.nestHost, 1}, {&file.nestHost, 1}) && sameSet(old.nestMembers, file.nestMembers) &&
         old.permittedSubclasses.has_value() == file.permittedSubclasses.has_value() &&
         (!old.permittedSubclasses || sameSet(*old.permittedSubclasses, *file.permittedSubclasses)) &&
         old.recordComponents.has_value() == file.recordComponents.has_value() &&
         (!old.recordComponents || std::ranges::equal(*old.recordComponents, *file.recordComponents, sameComponent));
}

// Puts the file's methods in the order of the class's.
Fault matchMethods(const Class& type, ClassFile& file) {
  FixedArray<MethodInfo> ordered(type.methods.size());
  for (MethodInfo& info : file.methods) {
    const Method* method = type.findMethod(info.name, info.descriptor);
    if (method == nullptr) return Fault::MethodAdded;
    if (((method->access ^ info.access) & ~acc::Strict) != 0) return Fault::MethodModifiers;
    ordered[method->slot] = std::move(info);
  }
  if (file.methods.size() != ordered.size()) return Fault::MethodDeleted;
  file.methods = std::move(ordered);
  return Fault::None;
}

Fault checkSchema(const Class& type, ClassFile& file) {
  const ClassFile& old = *type.file;
  const auto sameField = [](const FieldInfo& a, const FieldInfo& b) {
    return a.name == b.name && a.descriptor == b.descriptor && a.access == b.access;
  };
  if (file.name() != type.name) return Fault::Name;
  if (namesAt(old, {&old.superClass, 1}) != namesAt(file, {&file.superClass, 1}) ||
      namesAt(old, old.interfaces) != namesAt(file, file.interfaces))
    return Fault::Hierarchy;
  if (((old.access ^ file.access) & ~acc::Super) != 0) return Fault::ClassModifiers;
  if (!haveSameAttributes(old, file)) return Fault::ClassAttribute;
  if (!std::ranges::equal(old.fields, file.fields, sameField)) return Fault::Fields;
  return matchMethods(type, file);
}

Fault faultOfException(Thread& thread) {
  Object& exception = *thread.takeException();
  const std::string_view name = exception.type().name->text();
  if (Object* message = library::Throwable_detailMessage.get(exception))
    log(Topic::Redefinition, "refused: {}", toUtf8(*message));
  if (name == internalNameOf(Error::OutOfMemory)) return Fault::Memory;
  if (name == internalNameOf(Error::ClassCircularity)) return Fault::Circularity;
  return name == internalNameOf(Error::ClassFormat) ? Fault::Format : Fault::Verification;
}

Fault prepareVersion(Thread& thread, const ClassSource& source, std::unique_ptr<ConstantPool>& version) {
  Class& type = *source.redefined;
  const ParseOptions how = parseOptionsFor({*type.loader, type.name->text()}, true);
  auto parsed = parseClassFile(source.current(), how);
  if (const auto* plain = std::get_if<std::unique_ptr<ClassFile>>(&parsed); plain != nullptr && type.super != nullptr) {
    if (auto extended = classHooks.extend(**plain, *type.super, *type.loader)) parsed = parseClassFile(*extended, how);
  }
  if (const auto* error = std::get_if<ParseError>(&parsed))
    return error->kind == ParseError::Kind::UnsupportedClassVersion ? Fault::Version : Fault::Format;
  auto file = std::get<std::unique_ptr<ClassFile>>(std::move(parsed));
  if (!linkClass(thread, type).ok()) return faultOfException(thread);
  if (const Fault fault = checkSchema(type, *file); fault != Fault::None) return fault;
  if (!verifyClass(thread, type, *file).ok()) return faultOfException(thread);
  version = std::make_unique<ConstantPool>(type, std::move(file));
  version->isFromAgent = true;
  return Fault::None;
}

using ObsoleteMethods = std::unordered_map<const Method*, Method*>;

// Makes an obsolete twin for each method that the version changes, or that must try a failed resolution again. False if
// the heap is full.
bool makeTwins(const ConstantPool& version, ObsoleteMethods& twins) {
  for (const Method* method : version.holder.methods) {
    const bool retries = method->pool->hasFailure.load(std::memory_order_relaxed) && !method->info->code.empty();
    if (!retries && areEquivalent(method->file(), *method->info, *version.file, version.file->methods[method->slot]))
      continue;
    twins[method] = version.holder.lifetime->make<Method>(0, *method->info);
    if (twins[method] == nullptr) return false;
  }
  return true;
}

void replaceBody(Method& method, Method& twin, ConstantPool& version) {
  twin.holder = method.holder;
  twin.pool = std::exchange(method.pool, &version);
  twin.slot = method.slot;
  twin.revision = method.revision++;
  twin.isObsolete = true;
  for (const auto attachment : {&Method::translation, &Method::history, &Method::profile})
    twin.*attachment = (method.*attachment).exchange(nullptr);
  method.info = &version.file->methods[method.slot];
  method.callCountdown = method.loopCountdown = 0;
  method.shortcut = 0;
  method.holder->details->changeExtras().obsoleteMethods.push_back(&twin);
}

void renameInFrames(Thread& thread, const ObsoleteMethods& twins) {
  for (Frame* frame = thread.topFrame; frame != nullptr; frame = frame->previous) {
    const auto found = twins.find(frame->code->method);
    if (found != twins.end() && frame->code == &found->first->interpreted) frame->code = &found->second->interpreted;
  }
  for (HeldMonitor& held : thread.heldMonitors.all()) {
    if (const auto found = twins.find(held.locker); found != twins.end()) held.locker = found->second;
  }
}

void installVersion(std::unique_ptr<ConstantPool> version, ClassSource& source, const ObsoleteMethods& twins) {
  Class& type = version->holder;
  for (Method* method : type.methods) {
    if (const auto found = twins.find(method); found != twins.end()) replaceBody(*method, *found->second, *version);
  }
  ConstantPool*& first = type.details->changeExtras().firstVersion;
  if (first == nullptr) first = type.pool.get();
  version->former = std::move(type.pool);
  type.pool = std::move(version);
  type.file = type.pool->file.get();
  type.details->changeExtras().retransformationBase =
      std::move(source.retransformationBase).value_or(std::vector<uint8_t>());
  log(Topic::Redefinition, "redefined name={}, count={}", type.externalName(),
      library::Class_classRedefinedCount.get(*type.mirror) + 1);
}

// The library drops what it has cached of a class's members when this count changes.
void countRedefinitions(std::span<const ClassSource> sources) {
  std::unordered_set<const Class*> changed;
  for (const ClassSource& source : sources) changed.insert(source.redefined);
  const auto isChanged = [&](const Class* type) { return changed.contains(type); };
  for (const Class* type : allClasses()) {
    if (isChanged(type->super) || std::ranges::any_of(type->interfaces, isChanged)) changed.insert(type);
    if (isChanged(type)) library::Class_classRedefinedCount.atomic(*type->mirror)++;
  }
}

}  // namespace

bool mayHaveIntrinsic(const Method& method) { return method.holder->loader->isPrivileged(); }

bool isModifiable(const Class& type) { return type.file != nullptr && !type.isHidden; }

std::vector<uint8_t> retransformationBaseOf(const Class& type) {
  const std::vector<uint8_t>& base = type.details->extras().retransformationBase;
  return base.empty() ? type.file->bytes() : base;
}

RedefinitionFault redefineClasses(Thread& thread, std::span<ClassSource> sources, FunctionRef<void()> commit) {
  // Of two for one class, the later counts.
  std::unordered_map<const Class*, size_t> latest;
  std::vector<std::unique_ptr<ConstantPool>> versions(sources.size());
  for (size_t i = 0; i < sources.size(); i++) {
    if (const Fault fault = prepareVersion(thread, sources[i], versions[i]); fault != Fault::None) return fault;
    if (const auto [earlier, isNew] = latest.try_emplace(sources[i].redefined, i); !isNew)
      versions[std::exchange(earlier->second, i)].reset();
  }

  Fault fault = Fault::None;
  changeBodies([&] {
    ObsoleteMethods twins;
    for (const auto& version : versions) {
      if (version != nullptr && !makeTwins(*version, twins)) fault = Fault::Memory;
    }
    if (fault != Fault::None) return;
    std::unordered_set<const Method*> changed;
    for (const auto& [method, twin] : twins) changed.insert(method);

    withThreadsPaused([&](std::span<Thread* const> threads) {
      invalidateCodeOf(changed, mayHaveIntrinsic);
      for (const auto& version : versions) {
        // Code keeps no list of the constants that it has folded.
        if (version != nullptr && noteReassignedFinals(version->holder, *version->file)) invalidateAllCode();
      }
      renameInStaleCode(twins);
      forEachContext(threads, [&](Thread& each) { renameInFrames(each, twins); });
      for (size_t i = 0; i < sources.size(); i++) {
        if (versions[i] != nullptr) installVersion(std::move(versions[i]), sources[i], twins);
      }
      countRedefinitions(sources);
      commit();
    });
  });
  return fault;
}

}  // namespace thresher
