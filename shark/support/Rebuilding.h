// The frames that an exit of compiled code stands for, with the objects that the code had removed.
#pragma once

#include <memory>
#include <span>

#include "shark/support/Exits.h"
#include "vm/code/CompiledCode.h"
#include "vm/code/Engines.h"
#include "vm/code/Profile.h"
#include "vm/threads/Thread.h"

namespace thresher::shark {

Slot readPassed(const Slot& slot, PassedForm form);

class Rebuilding {
 public:
  // `passed` is null unless the code is taking the exit.
  Rebuilding(CompiledCode& code, const Exits::Exit& exit, const Slot* passed, const Slot* homes);

  void noteAtInnermost(Profile::Event event) const;

  // `allocate` takes a length of -1 for an instance. If it gives null, this gives false and has made nothing.
  bool rebuildObjects(FunctionRef<Object*(Class& type, int32_t length)> allocate);
  // Whether that can be done before the code takes the exit.
  [[nodiscard]] bool hasFieldsInHomes() const;
  // Those of the removed objects, and those that a frame left to one further out.
  void takeLocks(Thread& thread) const;

  // Where a local is among the exit's values. The innermost frame has depth 0.
  [[nodiscard]] size_t indexOfLocal(size_t depth, size_t slot) const;
  [[nodiscard]] Exits::Source sourceAt(size_t index) const { return values_[index]; }
  [[nodiscard]] Slot valueOf(Exits::Source source) const;

  [[nodiscard]] std::unique_ptr<Resumption> resumption() const;

  RootVector<Object*> objects;  // empty until they are rebuilt

 private:
  template <class T>
  [[nodiscard]] T* slot(Ref ref) const {
    return static_cast<T*>(refs_[static_cast<size_t>(ref)]);
  }
  void fill(Object& object, const Exits::Field& field) const;
  // Null if it must be made.
  [[nodiscard]] Object* existing(const Exits::RemovedObject& removed) const;

  void* const* refs_;
  const Exits& exits_;
  std::span<const Exits::Frame> frames_;
  std::span<const Exits::Source> values_;
  std::span<const Exits::RemovedObject> removed_;
  const Slot* passed_;
  const Slot* homes_;
};

}  // namespace thresher::shark
