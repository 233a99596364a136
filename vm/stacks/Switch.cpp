// The fortified `_longjmp` refuses to go to another stack.
#undef _FORTIFY_SOURCE

#include "vm/stacks/Switch.h"

#include <setjmp.h>  // NOLINT(modernize-deprecated-headers): `_setjmp` is POSIX's
#include <ucontext.h>

#include "vm/support/Fatal.h"

namespace thresher {

struct ResumePoint {
  jmp_buf registers;
};

namespace {

[[gnu::noinline, noreturn]] void enterStack(std::span<std::byte> stack, void (*body)()) {
  ucontext_t context;
  VM_CHECK(getcontext(&context) == 0);
  context.uc_stack = {.ss_sp = stack.data(), .ss_size = stack.size()};
  context.uc_link = nullptr;
  makecontext(&context, body, 0);
  setcontext(&context);
  fatal("cannot enter a continuation's stack");
}

}  // namespace

// NOLINTBEGIN(cert-err52-cpp, modernize-avoid-setjmp-longjmp, clang-analyzer-core.StackAddressEscape): the frame stays
// The C library scrambles some of the registers that it saves, and leaves most of its buffer as it was.
[[gnu::noinline]] void switchStacks(ResumePoint*& from, uintptr_t& top, ResumePoint& to) {
  __builtin_unwind_init();
  ResumePoint here{};
  from = &here;
  top = addressBelowFrame();
  if (_setjmp(here.registers) == 0) _longjmp(to.registers, 1);
  from = nullptr;
}

[[gnu::noinline]] void startOnStack(ResumePoint*& from, uintptr_t& top, std::span<std::byte> stack, void (*body)()) {
  __builtin_unwind_init();
  ResumePoint here{};
  from = &here;
  top = addressBelowFrame();
  if (_setjmp(here.registers) == 0) enterStack(stack, body);
  from = nullptr;
}
// NOLINTEND(cert-err52-cpp, modernize-avoid-setjmp-longjmp, clang-analyzer-core.StackAddressEscape)

}  // namespace thresher
