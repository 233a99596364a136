// One version of a class's file, and what its constants have resolved to. linking/ gives the entries their meaning.
// A class has one until an agent redefines it. Methods that run the older versions' bytecode keep those.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

#include "vm/classfile/ClassFile.h"
#include "vm/support/Digest.h"

namespace thresher {

class Class;

struct ConstantPool {
  ConstantPool(Class& holder, std::shared_ptr<const ClassFile> parsed)
      : holder(holder), file(std::move(parsed)), entries(file->constants.resolvableCount()) {
    entryAt(file->thisClass) = reinterpret_cast<uintptr_t>(&holder);
  }

  // Of a constant that can be resolved; 0 until it is.
  std::atomic<uintptr_t>& entryAt(size_t index) { return entries[file->constants.ordinalOf(index)]; }

  Class& holder;
  const std::shared_ptr<const ClassFile> file;
  FixedArray<std::atomic<uintptr_t>> entries;
  std::unique_ptr<ConstantPool> former;

  // See vm/loading/ClassDigests.h.
  Digest digest{};
  std::atomic<bool> hasDigest{false};
  bool isFromAgent = false;
  std::atomic<bool> hasFailure{false};  // an entry remembers an error
};

}  // namespace thresher
