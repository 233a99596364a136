// Knowing a class again in another process. A hidden class is known without the counter that ends its name.
#pragma once

#include <cstdint>

#include "vm/objects/Class.h"
#include "vm/support/Digest.h"

namespace thresher {

// Of its class file, which it must have.
const Digest& digestOf(const Class& type);

// Quick, and only a hint: from the name, or for a hidden class from its file.
uint64_t nicknameOf(const Class& type);

// Lets findEnrolled find a class that may now have instances. It is held weakly.
void enroll(Class& type);
// Its nickname, told apart from those of equal lambdas that its loader made earlier.
uint64_t enrolledName(const Class& type);
// Null if there is none. Of several, the newest of `preferred`'s, or else the newest.
Class* findEnrolled(uint64_t name, const Loader& preferred);

}  // namespace thresher
