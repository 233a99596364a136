// All that the front end learns of the running VM. It never loads or initialises a class: what is not ready is answered
// with "none".
//
// It names each class, method and object by a Ref, and records each question whose answer the code relies on:
//
//   FieldAt(method 1, bci 3)   -> holder 2, offset 16
//   IsInitialized(2)           -> true
//
// Replaying that record in another process both validates the cached code and fills its slots. Counts from the profile
// are not recorded, since all that is derived from them is guarded.
//
// To add a question, give it a row in Questions.def, and end its function with `answer`.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "shark/ir/Graph.h"
#include "shark/ir/VmQueries.h"
#include "shark/oracle/Record.h"
#include "vm/classfile/Bytecodes.h"
#include "vm/code/Assumptions.h"
#include "vm/code/Profile.h"
#include "vm/heap/Roots.h"
#include "vm/linking/Resolution.h"

namespace thresher::shark {

struct DefinedSnippet;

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
  bool isModifiable;  // an agent may give it another body
  bool isWatched;     // by a debugger
  bool isOriginal;    // the library's own bytecode, for which an intrinsic may stand

  [[nodiscard]] bool is(uint16_t flags) const { return (access & flags) != 0; }
  [[nodiscard]] bool hasHint(uint8_t hints) const { return (info->hints & hints) != 0; }
  [[nodiscard]] std::string_view name() const { return info->name->text(); }
};

struct FieldFacts {
  enum class Constancy : uint8_t {
    Mutable,
    Final,           // for ever
    Stable,          // once it is not zero, and the same for an array's elements
    CallSiteTarget,  // seldom enough to speculate on
    Watched,         // never to be kept in a register: the collector, or the closing of a scope, changes it
  };
  Ref holder;
  BasicType type;
  uint32_t offset;
  Alias alias;
  bool isVolatile;
  Constancy constancy;
  bool isTrustedFinal;  // of an instance, whose constructor alone may write it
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

constexpr std::string_view vectorPackage = "jdk/incubator/vector/";

struct VectorFacts : VectorClass {
  bool isShuffle;
  uint32_t species;  // the same for a class of vectors and for its masks
};

struct LaneFunctionFacts {
  Ref function;
  size_t operands;
};

struct ReceiverProfile {
  // A call that has had more classes than this is likely to have yet another.
  static constexpr size_t mostGuarded = 2;

  struct Entry {
    Ref type;
    double count;
  };
  std::vector<Entry> classes;  // the commonest first
  double others = 0;
  bool isSample = false;  // so it may lack classes that the call has had

  [[nodiscard]] double total() const {
    double sum = others;
    for (const Entry& entry : classes) sum += entry.count;
    return sum;
  }
};

// Where code that profiles counts.
struct Counters {
  Ref base;
  int64_t offset;
};

class Oracle final : public VmQueries {
 public:
  // One that does not record can neither finish a record nor print one.
  Oracle(Method& root, bool records);

  static constexpr Ref root{1};

  ClassFacts classFacts(Ref type) override;
  MethodFacts methodFacts(Ref method);
  // Before its bytecode is compiled.
  void readBody(Ref method);
  // Of a method whose body has been read.
  bool catchesAt(Ref method, int32_t bci) override;
  bool isInitialized(Ref type);
  bool isSubtype(Ref type, Ref super) override;
  bool isThrowable(Ref type);
  Ref componentOf(Ref arrayType);
  Ref arrayOf(Ref component);
  Ref mirrorOf(Ref type);
  Ref classOf(Ref object) override;
  // None unless the object is a java.lang.Class.
  Ref classBehind(Ref mirror);
  // Object[] for Reference.
  Ref plainArray(BasicType element);
  // For a class whose valueOf shares some boxes and makes the others, once it has.
  std::optional<BoxFacts> boxFacts(Ref type);
  // For one of the Vector API's classes of vectors, masks and shuffles, once it is initialised.
  std::optional<VectorFacts> vectorFacts(Ref type);
  // What verified code in `method` may assume of a value with that descriptor: never an interface.
  Ref declaredType(Ref method, std::string_view descriptor);

  // The operands of instructions. A class is the one that the instruction makes or tests for.
  Ref classAt(Ref method, const Instruction& instruction);
  Ref caughtClass(Ref method, uint16_t index);
  std::optional<Value> constantAt(Ref method, uint16_t index, BasicType type);
  std::optional<FieldFacts> fieldAt(Ref method, const Instruction& access);
  std::optional<CallFacts> callAt(Ref method, const Instruction& invoke);

  Ref select(Ref type, Ref method);
  // The code becomes stale if the answer to one of these changes: see vm/code/Assumptions.h.
  bool assumeNotOverridden(Ref method);
  // None if the CallSite has no target yet.
  Ref assumeTarget(Ref site);
  // Where a method-handle primitive goes, given its handle or its MemberName.
  Ref linkerTarget(Linker linker, Ref operand);
  std::optional<Value> readFinal(Ref object, uint32_t offset, BasicType type) override;
  // Nothing while it is zero.
  std::optional<Value> readStable(Ref object, uint32_t offset, BasicType type);
  int32_t lengthOf(Ref array) override;

  // A function of the VM's, or a table, which `name` identifies.
  Ref function(const char* name, void* address);
  Ref mathFunction(Ref method);
  // For a number of VectorSupport's, and a vector of 16 bytes or more: see shark/host/VectorMath.h.
  std::optional<LaneFunctionFacts> laneFunction(uint32_t opcode, Type vector);
  Ref builtinOf(Ref method);
  // Null unless the method is a snippet's. The record has a digest of all of it.
  const DefinedSnippet* snippetOf(Ref method);

  double invocations(Ref method);
  // So far: these two predict, and never prove.
  bool isOverridden(Ref method);
  bool hasSubclasses(Ref type);
  // Empty if the method has not been interpreted.
  std::span<const BranchCounts> branchesAt(Ref method, const Instruction& instruction);
  ReceiverProfile receiversAt(Ref method, uint32_t bci);
  // The same for one call in a method that is inlined into the root: see ContextCounts. Nothing unless a draft has
  // sampled it.
  std::optional<ReceiverProfile> receiversIn(uint32_t context);
  // Where a draft stores that call's receiver's class.
  Ref latestReceiverIn(uint32_t context);
  // The class of every operand that a type test has had, if that is so of enough of them; or else None.
  Ref onlyOperandAt(Ref method, uint32_t bci, double enough);
  // Says that the code will test for this class of the profile. Earlier questions about the class only served to
  // choose it, and are not in the record.
  void speculateOn(Ref method, uint32_t bci, Ref type);
  // The root method's: a Counter of calls, the first BranchCounts of an instruction, and the TypeCounts of a call.
  Counters callCounter();
  Counters branchCounters(uint32_t bci);
  Counters typeCounters(uint32_t bci);
  bool happened(Ref method, uint32_t bci, Profile::Event event);

  // By Ref.
  [[nodiscard]] std::span<void* const> slots() const { return slots_; }
  // What the code must not keep alive: its own method, classes that only a profile led to, and guarded call targets.
  [[nodiscard]] const std::vector<const void*>& weakReferents() const { return weakReferents_; }
  [[nodiscard]] const std::vector<Assumption>& assumptions() const { return assumptions_; }
  [[nodiscard]] Method& method(Ref ref) const { return *static_cast<Method*>(slots_[static_cast<size_t>(ref)]); }
  [[nodiscard]] Class& type(Ref ref) const { return *static_cast<Class*>(slots_[static_cast<size_t>(ref)]); }
  [[nodiscard]] Object& object(Ref ref) const { return *static_cast<Object*>(slots_[static_cast<size_t>(ref)]); }
  [[nodiscard]] std::string describe(Ref ref) const;
  [[nodiscard]] std::string printRecord() const;

  // Nothing if the graph uses a slot that another process could not fill.
  std::optional<Record> finishRecord(const Graph& graph);
  // On a new oracle. If the verdict is Yes, it then has the slots of the compilation that made the record.
  Verdict replay(const Record& record, bool explains);
  // After a replay: whether the calls in this process see the same kinds of receiver.
  bool hasSameReceivers(const Record& record);

 private:
  enum class Kind : uint8_t { Class, Method, Object, Function };
  enum class CounterKind : uint8_t { Calls, Branches, Receivers };
  struct Entity {
    Kind kind = Kind::Function;
    bool isReproducible = false;
    const char* functionName = "";
  };
  struct Found {
    Found(Class* type) : kind(Kind::Class), address(type) {}
    Found(Method* method) : kind(Kind::Method), address(method) {}
    Found(Object* object) : kind(Kind::Object), address(object) {}
    Found(const char* name, void* function) : kind(Kind::Function), address(function), functionName(name) {}

    Kind kind;
    void* address;
    const char* functionName = "";
  };
  struct Asked {
    Question question;
    Ref subject;
    uint32_t operand = 0;
    uint32_t other = 0;  // a Ref or a BasicType
  };
  struct Answer {
    std::array<Ref, 3> named{};
    bool isNew = false;  // to the record, so the caller adds its details to the digest
  };
  struct HashOfExchange {
    size_t operator()(const Exchange& exchange) const;
  };

  [[nodiscard]] bool isReproducible(Ref ref) const { return entities_[static_cast<size_t>(ref)].isReproducible; }
  // Whether the method has a cached profile, whose paths this process may not have resolved yet.
  [[nodiscard]] bool resolvesEarly(Ref method) const;
  Ref name(const Found& found);
  bool bind(Ref ref, const Found& found);
  Answer answer(const Asked& asked, uint64_t bits, std::initializer_list<Found> found = {});
  // Records nothing if nothing was found.
  Ref answerIfAny(const Asked& asked, const Found& found);
  Value answerValue(const Asked& asked, Slot bits);
  Ref counters(CounterKind kind);
  void findReceiver(Ref method, uint32_t bci, uint64_t portableIdOf);
  void assume(Assumption assumption);
  const Profile* profileOf(Ref method);
  ReceiverProfile receiversOf(const TypeCounts& counts);
  static void* functionAt(uint64_t distance);

  RootVector<void*> slots_;
  std::vector<Entity> entities_;
  std::unordered_map<void*, Ref> refs_;
  std::vector<const void*> weakReferents_;
  std::vector<Assumption> assumptions_;

  bool records_;
  Record record_;
  std::unordered_set<Exchange, HashOfExchange> recorded_;
  Hasher fullDigest_;
  // In a replay: the exchange whose question is being asked, and what has come of it.
  enum class Outcome : uint8_t { Unanswered, Same, Different };
  const Exchange* expected_ = nullptr;
  Outcome outcome_ = Outcome::Unanswered;
};

}  // namespace thresher::shark
