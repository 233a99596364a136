// All that the front end learns of the running VM. It never loads, resolves or initialises: what is not ready is
// answered with "none". It records each question whose answer the code relies on, so the record says what another
// process would have to answer alike, and the question that first named a Ref is the recipe for its slot.
// Counts from the profile are not recorded: nothing that is derived from them goes unguarded.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "shark/ir/Graph.h"
#include "vm/classfile/Bytecodes.h"
#include "vm/code/Profile.h"
#include "vm/heap/Roots.h"
#include "vm/linking/Resolution.h"

namespace thresher::shark {

struct ClassFacts {
  bool isInterface;
  bool isPrimitive;
  bool isArray;
  bool isInstantiable;
  bool hasNoSubtypes;
  bool slotDecides;  // a subtype test needs no search
  BasicType elementType;
  uint32_t slot;
  uint16_t freeList;  // of instances; the first of its kind for an array class
};

struct MethodFacts {
  Ref ref;
  Ref holder;
  const ClassFile* file;
  const MethodInfo* info;
  const Signature* signature;
  std::string_view className;
  bool isBoot;  // only then do its names say what it does
  Linker linker;
  uint16_t access;
  int32_t vtableIndex;
  uint8_t selectorBucket;

  [[nodiscard]] bool is(uint16_t flags) const { return (access & flags) != 0; }
  [[nodiscard]] bool hasHint(uint8_t hints) const { return (info->hints & hints) != 0; }
  [[nodiscard]] std::string_view name() const { return info->name->text(); }
};

struct FieldFacts {
  enum class Constancy : uint8_t {
    Mutable,
    Final,           // for ever
    Stable,          // once it is not zero, and the same for an array's elements
    CallSiteTarget,  // for long enough to guess
    Watched,         // never to be kept in a register: the collector, or the closing of a scope, changes it
  };
  Ref holder;
  BasicType type;
  uint32_t offset;
  Alias alias;
  bool isVolatile;
  Constancy constancy;
};

struct CallFacts {
  Ref method;
  Ref appendix;
  Ref receiverMustBe;
  CallTarget::Dispatch dispatch;
};

struct BoxFacts {
  uint32_t offset;  // of the value
  Alias alias;
  Ref cache;
  int32_t leastCached;
};

// A primitive's bits, or an object, which is None for null.
struct Value {
  Slot bits = 0;
  Ref object = Ref::None;
};

struct ReceiverProfile {
  struct Entry {
    Ref type;
    double count;
  };
  std::vector<Entry> classes;  // the commonest first
  double others = 0;
};

// Where code that profiles counts.
struct Counters {
  Ref base;
  int64_t offset;
};

class Oracle {
 public:
  explicit Oracle(Method& root);

  static constexpr Ref root{1};

  ClassFacts classFacts(Ref type);
  MethodFacts methodFacts(Ref method);
  bool isInitialized(Ref type);
  bool isSubtype(Ref type, Ref super);
  bool isThrowable(Ref type);
  Ref componentOf(Ref arrayType);
  Ref arrayOf(Ref component);
  Ref mirrorOf(Ref type);
  Ref classOf(Ref object);
  // None unless the object is a java.lang.Class.
  Ref classBehind(Ref mirror);
  Ref primitiveArray(BasicType element);
  // For a class whose valueOf shares some boxes and makes the others, once it has.
  std::optional<BoxFacts> boxFacts(Ref type);
  // What verified code in `method` may assume of a value with that descriptor: never an interface.
  Ref declaredType(Ref method, std::string_view descriptor);

  // The operands of instructions. A class is the one that the instruction makes or tests for.
  Ref classAt(Ref method, const Instruction& instruction);
  Ref caughtClass(Ref method, uint16_t index);
  std::optional<Value> constantAt(Ref method, uint16_t index, BasicType type);
  std::optional<FieldFacts> fieldAt(Ref method, const Instruction& access);
  std::optional<CallFacts> callAt(Ref method, const Instruction& invoke);

  Ref select(Ref type, Ref method);
  // Where a method-handle primitive goes, given its handle or its MemberName.
  Ref linkerTarget(Linker linker, Ref operand);
  Value read(Ref object, uint32_t offset, BasicType type);
  int32_t lengthOf(Ref array);

  // A function of the VM's, or a table, which `name` identifies.
  Ref function(const char* name, void* address);
  Ref mathFunction(Ref method);
  Ref builtinOf(Ref method);

  double invocations(Ref method);
  uint32_t compiledSize(Ref method);
  // Whether any loaded class overrides it: a prediction, never a proof.
  bool isOverridden(Ref method);
  // Empty if the method has not been interpreted.
  std::span<const BranchCounts> branchesAt(Ref method, const Instruction& instruction);
  ReceiverProfile receiversAt(Ref method, uint32_t bci);
  // The root method's: a Counter of calls, the first BranchCounts of an instruction, and the TypeCounts of a call.
  Counters callCounter();
  Counters branchCounters(uint32_t bci);
  Counters typeCounters(uint32_t bci);
  bool happened(Ref method, uint32_t bci, Profile::Event event);

  // By Ref. Slot 0 is left for the helpers.
  [[nodiscard]] std::span<void* const> slots() const { return slots_; }
  // The mortal metadata that the code must not keep alive: its own method, and what only a profile led to.
  [[nodiscard]] const std::vector<const void*>& weakReferents() const { return weakReferents_; }
  [[nodiscard]] Method& method(Ref ref) const { return *static_cast<Method*>(slots_[static_cast<size_t>(ref)]); }
  [[nodiscard]] Class& type(Ref ref) const { return *static_cast<Class*>(slots_[static_cast<size_t>(ref)]); }
  [[nodiscard]] std::string describe(Ref ref) const;
  [[nodiscard]] std::string printRecord() const;

 private:
  enum class Kind : uint8_t { Class, Method, Object, Function };
  struct Entity {
    Kind kind;
    const char* functionName;
  };
  struct Exchange {
    std::string_view question;
    Ref subject;
    uint64_t operand;
    uint64_t answer;  // a Ref, or the facts packed
    auto operator<=>(const Exchange&) const = default;
  };

  [[nodiscard]] Object& object(Ref ref) const { return *static_cast<Object*>(slots_[static_cast<size_t>(ref)]); }
  Ref name(Kind kind, void* address);
  Ref name(Class* type) { return name(Kind::Class, type); }
  Ref name(Method* method) { return name(Kind::Method, method); }
  Ref name(Object* object) { return name(Kind::Object, object); }
  Value nameValue(std::string_view question, Ref subject, uint64_t operand, Slot bits, BasicType type);
  template <class Answer>
  Answer record(std::string_view question, Ref subject, uint64_t operand, Answer answer);

  RootVector<void*> slots_;
  std::vector<Entity> entities_;
  std::unordered_map<void*, Ref> refs_;
  std::vector<const void*> weakReferents_;
  std::vector<Exchange> record_;
};

Layout hostLayout();

}  // namespace thresher::shark
