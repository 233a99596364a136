// Address space that costs nothing until it is committed, from its start upwards. It is never given back.
#pragma once

#include <cstddef>
#include <cstdint>

namespace thresher::generational {

class Reservation {
 public:
  Reservation() = default;
  Reservation(const Reservation&) = delete;
  Reservation& operator=(const Reservation&) = delete;

  // Near `hint` if that is free. False if the system refuses.
  [[nodiscard]] bool reserve(size_t bytes, uintptr_t hint = 0);
  // Only for one that turned out to be of no use.
  void cancel();
  // Makes the first `bytes` usable. They start as zeros.
  [[nodiscard]] bool commit(size_t bytes);

  [[nodiscard]] uintptr_t start() const { return start_; }

 private:
  uintptr_t start_ = 0;
  size_t reserved_ = 0;
  size_t committed_ = 0;
};

}  // namespace thresher::generational
