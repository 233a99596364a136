// java.lang.StackWalker, which takes its frames in batches while the frames that it walks stay where they are.
#include "runtime/invoke/MemberNames.h"
#include "runtime/jni/Bridge.h"
#include "runtime/natives/Deferred.h"
#include "runtime/natives/Traces.h"
#include "vm/library/Library.h"

namespace thresher {
namespace {

namespace mode {
constexpr int64_t classesOnly = 0x2, callerClass = 0x4, showHidden = 0x20, liveFrames = 0x100;
}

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
    for (; next_ < end; next_++) store(frames_[next_], buffer.data<Object*>() + index++);
    return index;
  }

  void skip(int32_t count) { next_ += count; }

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

  void store(TraceEntry frame, Object** place) const {
    if ((mode_ & mode::classesOnly) != 0) {
      storeReference(place, frame.method->holder->mirror);
    } else {
      initMemberName(*library::StackFrameInfo_memberName.get(**place), *frame.method);
      library::StackFrameInfo_bci.set(**place, frame.bci);
    }
  }

  const Frame* top_;
  int64_t mode_;
  const Class& walkerBase_;
  Trace frames_;
  size_t next_ = 0;
  bool isComplete_ = false;
};

Result<Object*> startWalk(Thread& thread, Object* walker, int64_t mode, int32_t skip, int32_t count, int32_t start,
                          Array& buffer) {
  if ((mode & mode::liveFrames) != 0) {
    return thread.raise(Error::UnsupportedOperation, "Thresher does not show the locals and operands of frames");
  }
  Walk walk(thread.topFrame, mode, *TRY(deferred::StackWalker_doStackWalk.find(thread))->holder);
  walk.skip(skip);
  const int32_t end = TRY(walk.fill(thread, buffer, start, count));
  return deferred::StackWalker_doStackWalk.call<Object*>(thread, walker, toSlot(&walk), skip, count, start, end);
}

}  // namespace

JVM_EXPORT jobject JVM_CallStackWalk(JNIEnv* env, jobject walker, jlong mode, jint skip, jint count, jint start,
                                     jobjectArray buffer) {
  return local(env, startWalk(threadOf(env), objectOf(env, walker), mode, skip, count, start, *arrayOf(env, buffer)));
}

JVM_EXPORT jint JVM_MoreStackWalk(JNIEnv* env, jobject /*walker*/, jlong /*mode*/, jlong anchor, jint count, jint start,
                                  jobjectArray buffer) {
  return leavePending(fromSlot<Walk*>(anchor)->fill(threadOf(env), *arrayOf(env, buffer), start, count));
}

}  // namespace thresher
