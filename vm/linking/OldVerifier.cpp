#include "vm/linking/OldVerifier.h"

#include <dlfcn.h>

#include <string>

#include "vm/objects/Class.h"
#include "vm/support/Settings.h"
#include "vm/threads/Thread.h"

namespace thresher {
namespace {

enum class Verdict : uint8_t { VerifyError, Verified, OutOfMemory, ClassFormatError };
using VerifyFunction = Verdict (*)(Thread* env, Object* mirror, char* message, int32_t messageSize, int32_t major);

constexpr size_t messageRoom = 1024;  // besides the class's name

struct Subject {
  const Class* type;
  const ClassFile* file;
};
thread_local Subject subject{};

VerifyFunction verifyFunction() {
  static const auto function = [] {
    void* library = dlopen((settings.javaHome + "/lib/libverify.so").c_str(), RTLD_LAZY);
    return reinterpret_cast<VerifyFunction>(library == nullptr ? nullptr
                                                               : dlsym(library, "VerifyClassForMajorVersion"));
  }();
  return function;
}

}  // namespace

const ClassFile* fileUnderVerification(const Class& type) { return &type == subject.type ? subject.file : type.file; }

std::optional<Rejection> verifyByInference(Thread& thread, Class& type, const ClassFile& file) {
  VerifyFunction verify = nullptr;
  whileBlocked([&] { verify = verifyFunction(); });
  if (verify == nullptr) {
    return Rejection{Rejection::Kind::Verify, "Could not link verifier: " + settings.javaHome + "/lib/libverify.so"};
  }

  std::string message(type.name->text().size() + messageRoom, '\0');
  const uint32_t localCount = thread.localCount;
  Verdict verdict{};
  const Subject outer = std::exchange(subject, {&type, &file});
  thread.callNative([&] {
    verdict = verify(&thread, type.mirror, message.data(), static_cast<int32_t>(message.size() - 1), file.major);
  });
  subject = outer;
  thread.localCount = localCount;

  if (verdict == Verdict::OutOfMemory) leavePending(raiseOutOfMemory(thread, "Out of memory in the verifier"));
  if (thread.exception != nullptr) return Rejection{Rejection::Kind::Pending, {}};
  if (verdict == Verdict::Verified) return std::nullopt;
  return Rejection{verdict == Verdict::ClassFormatError ? Rejection::Kind::ClassFormat : Rejection::Kind::Verify,
                   message.c_str()};
}

}  // namespace thresher
