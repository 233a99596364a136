#include "runtime/recorder/Constants.h"

#include <fmt/format.h>

#include "vm/classfile/CodeAttributes.h"
#include "vm/loading/Loader.h"
#include "vm/objects/ClassDetails.h"
#include "vm/objects/StringContents.h"
#include "vm/threads/Frame.h"
#include "vm/threads/Threads.h"
#include "vm/threads/VirtualThreads.h"

namespace thresher::recorder {
namespace {

std::string textOrEmpty(Object* string) { return string == nullptr ? "" : toUtf8(*string); }

struct Position {
  Method* method;
  int32_t bci;
  const char* kind;
};

// Up to one more than the limit.
std::vector<Position> positionsOf(const Frame* top, size_t skipped, size_t limit) {
  std::vector<Position> positions;
  const Frame* record = top;
  walkFrames(top, [&](Method& method, int32_t bci) {
    const Method* outermost = record == nullptr ? nullptr : record->code->method;
    const bool isOutermost =
        outermost != nullptr && outermost->holder == method.holder && outermost->slot == method.slot;
    const char* kind = "Inlined";
    if (isOutermost) {
      kind = record->code == &outermost->interpreted ? "Interpreted" : "JIT compiled";
      record = record->previous;
    }
    if (skipped > 0)
      skipped--;
    else
      positions.push_back({&method, std::max(bci, 0), method.is(acc::Native) ? "Native" : kind});
    return positions.size() <= limit;
  });
  return positions;
}

}  // namespace

uint64_t classId(Class& type) {
  static std::atomic<uint32_t> next{firstClassId};
  std::atomic<uint32_t>& id = type.details->recorderId;
  if (uint32_t none = 0; id == 0) id.compare_exchange_strong(none, next++);
  return id;
}

void Constants::encode(Buffer& out, const Schema::Type& type, const Record& record) {
  schema_.encode(out, type, record, [&](const Schema::Type& simple, std::string_view text) {
    return intern(simple, {{simple.fields.front().name, text}});
  });
}

void Constants::append(uint64_t type, uint64_t key, std::string_view value) {
  for (Pool* pool : {&new_[type], &ofChunk_[type]}) {
    pool->count++;
    putNumber(pool->entries, key);
    pool->entries += value;
  }
}

void Constants::add(std::string_view type, uint64_t key, const Record& record) {
  const Schema::Type& found = *schema_.find(type);
  Buffer value;
  encode(value, found, record);
  append(found.id, key, value);
}

uint64_t Constants::intern(const Schema::Type& type, const Record& record) {
  Buffer value;
  encode(value, type, record);
  uint64_t& key = values_[fmt::format("{} {}", type.id, value)];
  if (key == 0) append(type.id, key = ++lastKey_, value);
  return key;
}

uint64_t Constants::addLoader(const Loader& loader) {
  constexpr std::string_view type = "jdk.types.ClassLoader";
  if (loader.object == nullptr) return intern(type, {{"name", "bootstrap"}});
  Record record{{"type", addClass(&loader.object->type())}};
  if (Object* name = library::ClassLoader_name.get(*loader.object)) record.emplace_back("name", toUtf8(*name));
  return intern(type, record);
}

uint64_t Constants::addPackage(const Class& type) {
  if (type.packageName().empty()) return 0;
  const Module& module = *type.module;
  Record record{{"classLoader", addLoader(*type.loader)}};
  if (module.isNamed())
    record.insert(record.end(), {{"name", module.name}, {"version", module.version}, {"location", module.location}});
  std::unique_lock guard(classLock());
  const bool isExported =
      !module.isNamed() || (type.details->package != nullptr && type.details->package->exportedToAll);
  guard.unlock();
  return intern(
      "jdk.types.Package",
      {{"name", type.packageName()}, {"module", intern("jdk.types.Module", record)}, {"exported", isExported}});
}

uint64_t Constants::addClass(Class* type) {
  if (type == nullptr) return 0;
  const uint64_t key = classId(*type);
  if (classes_.insert(key).second) {
    add("java.lang.Class", key,
        {{"classLoader", addLoader(*type->loader)},
         {"name", type->name->text()},
         {"package", addPackage(*type)},
         {"modifiers", type->access & ~acc::Super},
         {"hidden", type->isHidden}});
  }
  return key;
}

uint64_t Constants::addMethod(Method& method) {
  return intern("jdk.types.Method", {{"type", addClass(method.holder)},
                                     {"name", method.name->text()},
                                     {"descriptor", method.descriptor->text()},
                                     {"modifiers", method.access},
                                     {"hidden", method.isHidden()}});
}

uint64_t Constants::addGroup(Object* group) {
  if (group == nullptr) return 0;
  return intern("jdk.types.ThreadGroup", {{"parent", addGroup(library::ThreadGroup_parent.get(*group))},
                                          {"name", textOrEmpty(library::ThreadGroup_name.get(*group))}});
}

uint64_t Constants::addThread(Object* object) {
  if (object == nullptr) return 0;
  const uint64_t key = library::Thread_tid.get(*object);
  if (key == 0 || !threads_.insert(key).second) return key;
  const std::string name = textOrEmpty(library::Thread_name.get(*object));
  const Thread* context = platformContextOf(*object);
  const bool isVirtual = isVirtualThread(*object);
  add("java.lang.Thread", key,
      {{"osName", name},
       {"osThreadId", context == nullptr ? 0 : context->carrier->osId.load()},
       {"javaName", name},
       {"javaThreadId", key},
       {"group", isVirtual ? 0 : addGroup(library::Thread_group.get(*object))},
       {"virtual", isVirtual}});
  return key;
}

uint64_t Constants::addStack(const Frame* top, size_t skipped, size_t limit) {
  std::vector<Position> positions = positionsOf(top, skipped, limit);
  if (positions.empty()) return 0;
  Buffer identity;
  for (const auto& [method, bci, kind] : positions) {
    for (const uint64_t part :
         {classId(*method->holder), uint64_t{method->slot}, uint64_t{method->revision}, static_cast<uint64_t>(bci)})
      putNumber(identity, part);
  }
  uint64_t& key = stacks_[identity];
  if (key != 0) return key;
  const bool isTruncated = positions.size() > limit;
  if (isTruncated) positions.pop_back();
  std::vector<Record> frames;
  for (const auto& [method, bci, kind] : positions) {
    const auto [file, info] = method->declaration();
    frames.push_back({{"method", addMethod(*method)},
                      {"lineNumber", static_cast<uint32_t>(lineNumberAt(file, info, bci))},
                      {"bytecodeIndex", bci},
                      {"type", kind}});
  }
  key = ++lastKey_;
  add("jdk.types.StackTrace", key, {{"truncated", isTruncated}, {"frames", std::move(frames)}});
  return key;
}

void Constants::addString(uint64_t key, std::string_view text) {
  Buffer value;
  putText(value, text);
  append(schema_.find("java.lang.String")->id, key, value);
}

Buffer Constants::takeNew() {
  Buffer out;
  putNumber(out, new_.size());
  for (const auto& [type, pool] : std::exchange(new_, {})) {
    putNumber(out, type);
    putNumber(out, pool.count);
    out += pool.entries;
  }
  return out;
}

void Constants::beginNextChunk(bool keepsRepeated) {
  auto repeated = keepsRepeated ? std::move(repeated_) : decltype(repeated_)();
  for (const auto& [type, pool] : ofChunk_) {
    repeated[type].count += pool.count;
    repeated[type].entries += pool.entries;
  }
  clear();
  new_ = repeated_ = std::move(repeated);
}

void Constants::clear() {
  new_.clear();
  ofChunk_.clear();
  repeated_.clear();
  classes_.clear();
  threads_.clear();
  values_.clear();
  stacks_.clear();
}

}  // namespace thresher::recorder
