// This folder has what every other needs and none owns: results, symbols, settings and small wrappers of the system.
//
// A Java exception is a field of the thread. A Result says only whether one is pending, so that forgetting to look does
// not compile:
//
//   Class* type = TRY(loadClass(thread, loader, name));   // returns early if loading raised
#pragma once

#include <concepts>
#include <utility>

namespace thresher {

// Proof that an exception is pending on the current thread.
struct [[nodiscard]] Thrown {};

template <class T>
class [[nodiscard]] Result {
 public:
  template <std::convertible_to<T> U = T>
    requires(!std::same_as<U, Result>)
  Result(U value) : value_(std::move(value)), ok_(true) {}
  Result(Thrown /*proof*/) {}

  [[nodiscard]] bool ok() const { return ok_; }
  T value() && { return std::move(value_); }
  [[nodiscard]] const T& value() const& { return value_; }

 private:
  T value_{};
  bool ok_ = false;
};

template <>
class [[nodiscard]] Result<void> {
 public:
  Result() = default;
  Result(Thrown /*proof*/) : ok_(false) {}

  [[nodiscard]] bool ok() const { return ok_; }
  void value() const {}

 private:
  bool ok_ = true;
};

// For code that reports to its caller through the thread alone. A failure gives T's zero.
template <class T>
T leavePending(Result<T> result) {
  return std::move(result).value();
}
inline void leavePending(Thrown /*proof*/) {}

}  // namespace thresher

// The value of a Result, or an early return with its exception still pending.
#define TRY(...)                   \
  ({                               \
    auto tried = (__VA_ARGS__);    \
    if (!tried.ok()) [[unlikely]]  \
      return ::thresher::Thrown{}; \
    std::move(tried).value();      \
  })
