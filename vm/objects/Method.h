#pragma once

#include <atomic>
#include <cstdint>
#include <string>

#include "vm/classfile/Attributes.h"
#include "vm/classfile/ClassFile.h"
#include "vm/objects/Code.h"
#include "vm/objects/Signature.h"

namespace thresher {

class Class;
struct ConstantPool;
struct Leaf;

// A native method that the VM implements itself, with no JNI in between. `locals` are laid out as the method's
// local variables. It reports an exception through the thread.
using Builtin = Slot (*)(Thread& thread, const Slot* locals);

// The signature-polymorphic primitives under method handles. Each passes its arguments on to another method, and
// has no frame of its own: see linking/MethodHandles.h.
enum class Linker : uint8_t { None, InvokeBasic, ToStatic, ToSpecial, ToVirtual, ToInterface, ToNative };

// What an engine keeps about one method. The method owns it.
struct Attachment {
  virtual ~Attachment() = default;
};

// A method as a class file has it.
struct Declaration {
  const ClassFile& file;
  const MethodInfo& info;

  [[nodiscard]] Attributes attributes() const { return attributesOf(file, info.attributes); }
};

// A method and its entry points. The holder's Lifetime allocates it.
//
// Redefining a class gives its changed methods new bodies in place, with the world stopped. Each old body moves to an
// obsolete Method, which the frames that run it then name.
class Method {
 public:
  static constexpr int32_t noVtableIndex = -1;

  static constexpr uint16_t noSlot = UINT16_MAX;

  // `info` outlives the method. `holder` and `pool` are set when the class is made.
  explicit Method(const MethodInfo& info);
  Method(const Method&) = delete;
  Method& operator=(const Method&) = delete;
  ~Method();

  [[nodiscard]] bool is(uint16_t flags) const { return (access & flags) != 0; }
  [[nodiscard]] bool hasHint(uint8_t hints) const { return (info->hints & hints) != 0; }
  [[nodiscard]] bool isConstructor() const { return name->text() == "<init>"; }
  [[nodiscard]] bool isClassInitializer() const { return name->text() == "<clinit>"; }
  // The file that `info` is part of.
  [[nodiscard]] const ClassFile& file() const;
  // What reflection and line numbers come from. After a redefinition that left the bytecode as it was, it is newer than
  // `info`.
  [[nodiscard]] Declaration declaration() const;
  // This, or the obsolete method that has the body which it had at that revision.
  Method& atRevision(uint32_t wanted);

  // Whether stack traces leave it out.
  [[nodiscard]] bool isHidden() const;
  // "java.lang.String::indexOf"
  [[nodiscard]] std::string qualifiedName() const;
  // "int java.lang.String.indexOf(int, int)", as HotSpot's errors write it.
  [[nodiscard]] std::string externalName() const;

  // What a call reads comes first, to share a line of the processor's cache.
  Code interpreted;                               // its address keeps an unloadable method alive
  std::atomic<Code*> code{&interpreted};          // the entry slot
  std::atomic<Attachment*> translation{nullptr};  // Zero's
  const Signature* signature;
  std::atomic<uint32_t> shortcut{0};  // see zero/Shortcuts.h
  // Every instance method of a class has one, unless it is private, a constructor, or final without overriding.
  int32_t vtableIndex = noVtableIndex;
  // Calls and loop iterations until the interpreter next reports to the compiler. Racy by design.
  std::atomic<int32_t> callCountdown{0};
  std::atomic<int32_t> loopCountdown{0};

  Class* holder = nullptr;
  const MethodInfo* info;
  ConstantPool* pool = nullptr;
  const Symbol* name;
  const Symbol* descriptor;
  uint16_t access;
  Linker linker = Linker::None;
  uint8_t selectorBucket;  // in Class::selections
  // Whether a linked subclass has another method in its place in the vtable: see vm/code/Assumptions.h.
  std::atomic<bool> isOverridden{false};
  bool isObsolete = false;
  bool isWatched = false;  // a debugger sees each instruction, so it is neither compiled nor inlined
  uint16_t slot = noSlot;  // in the holder's list, unless the VM has generated it
  uint32_t revision = 0;   // how often its body has been replaced

  std::atomic<const Leaf*> leaf{nullptr};     // what Zero tries first
  std::atomic<Attachment*> history{nullptr};  // Shark's
  std::atomic<Attachment*> profile{nullptr};  // see Profile::find

  // For a native method: see natives/Binding.h.
  std::atomic<Builtin> builtin{nullptr};
  std::atomic<void*> nativeFunction{nullptr};
};

}  // namespace thresher
