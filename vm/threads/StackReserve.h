// A stack overflow in the middle of taking or releasing a lock would leave it broken. So the library's locks, and
// methods marked @ReservedStackAccess, may go a little past the limits of both stacks.
#pragma once

#include <cstddef>

namespace thresher {

class Method;
class Thread;

constexpr size_t stackReserveBytes = size_t{16} << 10;

// `callee` is about to be called, and may be null.
bool mayUseStackReserve(const Thread& thread, const Method* callee);

}  // namespace thresher
