// Identifies a class across processes, for the code cache. The counter that ends a hidden class's name differs between
// runs, so it is left out.
#pragma once

#include <cstdint>

#include "vm/objects/Class.h"
#include "vm/objects/ConstantPool.h"
#include "vm/support/Digest.h"

namespace thresher {

// Of its class file.
const Digest& digestOf(ConstantPool& version);

// A quick hash that may collide: of the name, or for a hidden class of its file.
uint64_t classHashOf(const Class& type);

// Lets findByPortableId find a class that may now have instances. The index holds it weakly.
void addToClassIndex(Class& type);
// Its hash, plus the number of identical lambdas that its loader made before it.
uint64_t portableIdOf(const Class& type);
// Null if there is none. Of several, the newest of `preferred`'s, or else the newest.
Class* findByPortableId(uint64_t name, const Loader& preferred);

}  // namespace thresher
