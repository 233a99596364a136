#include "test/unit/Catch.h"
#include "zero/Zero.h"

#include "test/unit/ClassBuilder.h"
#include "test/unit/HeapSupport.h"
#include "vm/classfile/Parser.h"
#include "vm/objects/Class.h"
#include "vm/threads/Call.h"
#include "zero/Translator.h"

namespace thresher::test {
namespace {

// The one method, static int run(int, int), of a class that no loader has.
class LoneMethod {
 public:
  explicit LoneMethod(const Data& code) : holder_(parse(code)), method(holder_.file->methods[0]) {
    holder_.name = holder_.file->name();
    method.holder = &holder_;
    method.pool = holder_.pool.get();
  }

  int32_t run(int32_t a, int32_t b) {
    int32_t result = 0;
    onThread([&](Thread& thread) { result = call<int32_t>(thread, method, a, b).value(); });
    return result;
  }

  zero::Translation& translation() { return *static_cast<zero::Translation*>(method.translation.load()); }

 private:
  static std::unique_ptr<ClassFile> parse(const Data& code) {
    startHeap();
    zero::install();
    ClassBuilder sample;
    sample.declare(acc::Static, "run", "(II)I", {sample.code({code})});
    return std::get<0>(parseClassFile(sample.build(), {}));
  }

  Class holder_;

 public:
  Method method;
};

TEST_CASE("Zero's operations take their operands from the locals") {
  using enum Bytecode;
  LoneMethod sum({iload, 0, iload, 1, iadd, istore, 2, iload, 2, ireturn});
  CHECK(sum.run(40, 2) == 42);
  CHECK(sum.translation().operations.size() == 2);
}

TEST_CASE("Zero keeps an operand when its local changes") {
  using enum Bytecode;
  LoneMethod difference({iload, 0, iinc, 0, 5, iload, 0, isub, ireturn});
  CHECK(difference.run(1, 0) == -5);
}

TEST_CASE("Zero counts the ways of a branch from its second report of calls") {
  using enum Bytecode;
  LoneMethod larger({iload, 0, iload, 1, if_icmplt, U16{6}, iload, 0, ireturn, iload, 1, ireturn});
  CHECK(larger.run(0, 2) == 2);
  CHECK(Profile::find(larger.method) == nullptr);
  larger.method.callCountdown = 0;
  for (int32_t a = 0; a < 5; a++) CHECK(larger.run(a, 2) == std::max(a, 2));
  CHECK(Profile::of(larger.method).branches[0].taken.get() == 2);
  CHECK(Profile::of(larger.method).branches[0].notTaken.get() == 3);
}

}  // namespace
}  // namespace thresher::test
