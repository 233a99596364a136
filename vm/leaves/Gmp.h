// GMP's functions on arrays of limbs.
#pragma once

#include <gmp.h>

#include <cstdlib>
#include <cstring>

#include "vm/leaves/Borrowed.h"

namespace thresher::leaves {

struct Gmp : Borrowed {
  Gmp() : Borrowed("libgmp.so.10") {
    if (!isUsable) return;
    mp_set_memory_functions([](size_t size) { return checked(std::malloc(size)); },
                            [](void* old, size_t, size_t size) { return checked(std::realloc(old, size)); },
                            [](void* old, size_t size) {
                              explicit_bzero(old, size);  // Nettle works out its secrets here
                              std::free(old);
                            });
  }

  BORROW(mp_set_memory_functions);
  BORROW(mpn_mul);
  BORROW(mpn_sqr);
  BORROW(mpn_addmul_1);
  BORROW(mpn_add_n);
  BORROW(mpn_sub_n);
  BORROW(mpn_cmp);

 private:
  // GMP has no way to fail.
  static void* checked(void* memory) {
    VM_CHECK(memory != nullptr);
    return memory;
  }
};

}  // namespace thresher::leaves
