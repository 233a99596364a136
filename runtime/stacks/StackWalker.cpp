// java.lang.StackWalker, which takes its frames in batches while the frames that it walks stay where they are.
#include "runtime/bridge/Builtin.h"
#include "runtime/bridge/Deferred.h"
#include "runtime/invoke/MemberNames.h"
#include "runtime/stacks/Stacks.h"
#include "runtime/stacks/Traces.h"
#include "vm/allocation/Strings.h"
#include "vm/library/Backtrace.h"
#include "vm/linking/Initialization.h"
#include "vm/linking/MethodHandles.h"
#include "vm/loading/Loading.h"
#include "vm/objects/Library.h"
#include "vm/threads/Continuations.h"

namespace thresher {
namespace {

namespace mode {
constexpr int64_t classesOnly = 0x2, callerClass = 0x4, showHidden = 0x20, liveFrames = 0x100;
}

// In ClassFrameInfo.flags.
constexpr int32_t hiddenFlag = 0x400000;

// Lives in the native frame that starts the walk; Java holds its address.
class Walk {
 public:
  Walk(const Frame* top, int64_t mode, const Class& walkerBase) : top_(top), mode_(mode), walkerBase_(walkerBase) {}

  // Fills the buffer from `index` on, and gives the index after the last frame.
  Result<int32_t> fill(Thread& thread, Array& buffer, int32_t index, int32_t count) {
    if (buffer.length() - index < count) return thread.raise(Error::IllegalArgument, "not enough space in buffers");
    if (next_ + count > frames_.size() && !isComplete_) capture(2 * (next_ + count));
    const size_t end = std::min(next_ + count, frames_.size());
    if ((mode_ & mode::callerClass) != 0 && next_ < end && frames_[next_].method->hasHint(hint::CallerSensitive)) {
      return thread.raise(Error::UnsupportedOperation,
                          "StackWalker::getCallerClass called from @CallerSensitive '{}' method",
                          frames_[next_].method->externalName());
    }
    for (; next_ < end; next_++) TRY(store(thread, frames_[next_], buffer.referenceElement(index++)));
    return index;
  }

  void skip(int32_t count) { next_ += count; }

  // Goes on with all the frames of a continuation, which are copied now.
  Result<void> moveTo(Thread& thread, Object& object) {
    const auto captureAll = [&](const Thread& context) {
      top_ = context.topFrame;
      capture(SIZE_MAX);
    };
    next_ = 0;
    frames_.clear();
    isComplete_ = true;
    Continuation& continuation = Continuation::of(object);
    const Thread* own = &thread;
    while (own != nullptr && own->continuation != &continuation) own = own->parent;
    if (own != nullptr) {
      captureAll(*own);
    } else if (!readParked(continuation, captureAll)) {
      return thread.raise(Error::IllegalState, "Continuation is mounted");
    }
    return {};
  }

 private:
  [[nodiscard]] bool isWalker(const Class& type) const {
    return type.isSubtypeOf(walkerBase_) ||
           (type.loader == walkerBase_.loader && type.name->text() == "java/lang/StackWalker");
  }

  // Starts again from the top. The limit doubles, so a whole walk stays linear.
  void capture(size_t limit) {
    const bool showsHidden = (mode_ & (mode::showHidden | mode::callerClass)) == mode::showHidden;
    frames_.clear();
    walkFrames(top_, [&](Method& method, int32_t bci) {
      if (frames_.empty() && isWalker(*method.holder)) return true;
      if (showsHidden || !method.isHidden()) frames_.push_back({&method, bci});
      return frames_.size() < limit;
    });
    isComplete_ = frames_.size() < limit;
  }

  Result<void> store(Thread& thread, TraceEntry frame, ReferenceSlot place) const {
    if (library::ClassFrameInfo_class != nullptr) return describe(thread, frame, *place.load());
    if ((mode_ & mode::classesOnly) != 0) {
      place.store(frame.method->holder->mirror);
    } else {
      initMemberName(*library::StackFrameInfo_memberName.get(*place.load()), *frame.method);
      library::StackFrameInfo_bci.set(*place.load(), frame.bci);
    }
    return {};
  }

  Result<void> describe(Thread& thread, TraceEntry frame, Object& info) const {
    using namespace library;
    Method& method = *frame.method;
    Object* subject = method.holder->mirror;
    if ((mode_ & mode::classesOnly) == 0) {
      TRY(initializeClass(thread, *ResolvedMethodName_class));
      subject = TRY(allocateInstance(thread, *ResolvedMethodName_class));
      ResolvedMethodName_vmholder.set(*subject, method.holder->mirror);
      ResolvedMethodName_target.set(*subject, &method);
      StackFrameInfo_bci.set(info, frame.bci);
    }
    ClassFrameInfo_classOrMemberName.set(info, subject);
    ClassFrameInfo_flags.set(
        info, ClassFrameInfo_flags.get(info) | memberFlagsOf(method) | (method.isHidden() ? hiddenFlag : 0));
    return {};
  }

  const Frame* top_;
  int64_t mode_;
  const Class& walkerBase_;
  Trace frames_;
  size_t next_ = 0;
  bool isComplete_ = false;
};

// With ClassFrameInfo, the library gives the size of its buffer and is told how many frames it got. Before, it gave the
// number that it wanted and was told the index after the last.
bool countsFrames() { return library::ClassFrameInfo_class != nullptr; }

Result<Object*> startWalkInScope(Thread& thread, Object* walker, int64_t mode, int32_t skip, Object* /*scope*/,
                                 Object* continuation, int32_t count, int32_t start, Array& buffer) {
  if ((mode & mode::liveFrames) != 0) {
    return thread.raise(Error::UnsupportedOperation, "Thresher does not show the locals and operands of frames");
  }
  Walk walk(thread.topFrame, mode, *TRY(deferred::StackWalker_doStackWalk.find(thread))->holder);
  if (continuation != nullptr) TRY(walk.moveTo(thread, *continuation));
  walk.skip(skip);
  const int32_t end = TRY(walk.fill(thread, buffer, start, count));
  return deferred::StackWalker_doStackWalk.call<Object*>(thread, walker, toSlot(&walk), skip,
                                                         countsFrames() ? end - start : count, start, end);
}

Result<Object*> startWalk(Thread& thread, Object* walker, int64_t mode, int32_t skip, int32_t count, int32_t start,
                          Array& buffer) {
  return startWalkInScope(thread, walker, mode, skip, nullptr, nullptr, count, start, buffer);
}

Result<Object*> startCountedWalk(Thread& thread, Object* walker, int32_t mode, int32_t skip, Object* scope,
                                 Object* continuation, int32_t size, int32_t start, Array& buffer) {
  return startWalkInScope(thread, walker, mode, skip, scope, continuation, size - start, start, buffer);
}

Result<void> walkOtherContinuation(Thread& thread, Object* /*walker*/, int64_t anchor, Object* /*buffer*/,
                                   Object& continuation) {
  return fromSlot<Walk*>(anchor)->moveTo(thread, continuation);
}

Result<int32_t> continueWalk(Thread& thread, Object* /*walker*/, int64_t /*mode*/, int64_t anchor, int32_t count,
                             int32_t start, Array& buffer) {
  return fromSlot<Walk*>(anchor)->fill(thread, buffer, start, count);
}

Result<int32_t> continueCountedWalk(Thread& thread, Object* /*walker*/, int32_t /*mode*/, int64_t anchor,
                                    int32_t /*lastCount*/, int32_t size, int32_t start, Array& buffer) {
  return TRY(fromSlot<Walk*>(anchor)->fill(thread, buffer, start, size - start)) - start;
}

Result<void> expandFrameInfo(Thread& thread, Object& info) {
  using namespace library;
  const Method& method = methodOfFrameInfo(info);
  StackFrameInfo_name.set(info, TRY(internString(thread, method.name->text())));
  Object* descriptor = TRY(newString(thread, method.descriptor->text()));
  // Another thread may have made a MethodType of it.
  StackFrameInfo_type.slot(info).compareAndExchange(nullptr, descriptor);
  return {};
}

}  // namespace

Method& methodOfFrameInfo(Object& info) {
  using namespace library;
  if (StackFrameInfo_memberName.exists()) return memberMethod(*StackFrameInfo_memberName.get(info));
  return *static_cast<Method*>(ResolvedMethodName_target.get(*ClassFrameInfo_classOrMemberName.get(info)));
}

void addStackWalkerBuiltins() {
  constexpr std::string_view walker = "java/lang/StackStreamFactory$AbstractStackWalker";
  builtin<startWalk>(walker, "callStackWalk", "(JIII[Ljava/lang/Object;)Ljava/lang/Object;");
  builtin<startWalkInScope>(
      walker, "callStackWalk",
      "(JILjdk/internal/vm/ContinuationScope;Ljdk/internal/vm/Continuation;II[Ljava/lang/Object;)Ljava/lang/Object;");
  builtin<startCountedWalk>(
      walker, "callStackWalk",
      "(IILjdk/internal/vm/ContinuationScope;Ljdk/internal/vm/Continuation;II[Ljava/lang/Object;)Ljava/lang/Object;");
  builtin<continueWalk>(walker, "fetchStackFrames", "(JJII[Ljava/lang/Object;)I");
  builtin<continueCountedWalk>(walker, "fetchStackFrames", "(IJIII[Ljava/lang/Object;)I");
  builtin<walkOtherContinuation>(walker, "setContinuation");
  builtin<expandFrameInfo>("java/lang/StackFrameInfo", "expandStackFrameInfo");
}

}  // namespace thresher
