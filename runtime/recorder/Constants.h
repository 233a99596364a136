// The pools of one chunk: the threads, classes, stacks and strings that its events name by keys. Zero is null.
#pragma once

#include <map>
#include <set>
#include <unordered_map>

#include "runtime/recorder/Schema.h"
#include "vm/loading/Loader.h"
#include "vm/threads/Thread.h"

namespace thresher::recorder {

// The VM's types have ids below this, and classes have the others.
constexpr uint64_t firstClassId = 1000;

// For as long as the class lives. An event's type has its class's id.
uint64_t classId(Class& type);

// Its caller is running.
class Constants {
 public:
  explicit Constants(const Schema& schema) : schema_(schema) {}

  void encode(Buffer& out, const Schema::Type& type, const Record& record);
  uint64_t addClass(Class* type);
  // Of a java.lang.Thread. Its key is its id.
  uint64_t addThread(Object* object);
  uint64_t addStack(const Frame* top, size_t skipped, size_t limit);
  void addString(uint64_t key, std::string_view text);

  // Gives the pools of those that have been added since the last call, after their count.
  Buffer takeNew();
  // An event that Java is just committing may land in the next chunk, which therefore repeats this one's own constants.
  // If the event may be from an earlier chunk still, those that this one repeats go on too.
  void beginNextChunk(bool keepsRepeated);
  void clear();

 private:
  struct Pool {
    uint64_t count = 0;
    Buffer entries;
  };

  void add(std::string_view type, uint64_t key, const Record& record);
  // Equal values share a key.
  uint64_t intern(const Schema::Type& type, const Record& record);
  uint64_t intern(std::string_view type, const Record& record) { return intern(*schema_.find(type), record); }
  void append(uint64_t type, uint64_t key, std::string_view value);
  uint64_t addGroup(Object* group);
  uint64_t addLoader(const Loader& loader);
  uint64_t addPackage(const Class& type);
  uint64_t addMethod(Method& method);

  const Schema& schema_;
  std::map<uint64_t, Pool> new_;
  std::map<uint64_t, Pool> ofChunk_;
  std::map<uint64_t, Pool> repeated_;
  std::set<uint64_t> classes_;
  std::set<uint64_t> threads_;
  // By the type's id and the value, or for a stack by its methods and positions.
  std::unordered_map<Buffer, uint64_t> values_;
  std::unordered_map<Buffer, uint64_t> stacks_;
  uint64_t lastKey_ = 0;  // no two chunks use one key for different things
};

}  // namespace thresher::recorder
