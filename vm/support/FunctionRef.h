// A callable that is borrowed for the length of a call. Unlike std::function it never allocates.
#pragma once

#include <memory>
#include <type_traits>
#include <utility>

namespace thresher {

template <class>
class FunctionRef;

template <class R, class... Arguments>
class FunctionRef<R(Arguments...)> {
 public:
  template <class Callable>
    requires(!std::is_same_v<Callable, FunctionRef> && std::is_invocable_r_v<R, const Callable&, Arguments...>)
  FunctionRef(const Callable& callable)
      : callable_(std::addressof(callable)), call_([](const void* self, Arguments... arguments) -> R {
          return (*static_cast<const Callable*>(self))(std::forward<Arguments>(arguments)...);
        }) {}

  R operator()(Arguments... arguments) const { return call_(callable_, std::forward<Arguments>(arguments)...); }

 private:
  const void* callable_;
  R (*call_)(const void*, Arguments...);
};

}  // namespace thresher
