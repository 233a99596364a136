// One version of a class's file, and what its constants have resolved to. linking/ gives the entries their meaning.
// A class has one until an agent redefines it. Methods that run the older versions' bytecode keep those.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <vector>

#include "vm/classfile/ClassFile.h"
#include "vm/support/Digest.h"

namespace thresher {

class Class;

struct ConstantPool {
  ConstantPool(Class& holder, std::unique_ptr<const ClassFile> parsed)
      : holder(holder), file(std::move(parsed)), entries(file->constants.size()) {
    entries[file->thisClass] = reinterpret_cast<uintptr_t>(&holder);
  }

  Class& holder;
  const std::unique_ptr<const ClassFile> file;
  // One for each constant of the file; 0 until it is resolved.
  std::vector<std::atomic<uintptr_t>> entries;
  std::unique_ptr<ConstantPool> former;

  // See vm/loading/ClassDigests.h.
  Digest digest{};
  std::atomic<bool> hasDigest{false};
  bool isFromAgent = false;
};

}  // namespace thresher
