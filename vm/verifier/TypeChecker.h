// Verification by type checking (JVMS 4.10.1). It knows the VM only as a Hierarchy, so it can be tested without one.
// Each method is checked in one pass, against its stack map. vm/linking/Verification.cpp decides which classes come
// here.
#pragma once

#include <optional>
#include <string>

#include "vm/classfile/ClassFile.h"
#include "vm/support/Result.h"

namespace thresher {

// The classes around the one being verified, by the names that it knows them by. A question that gives a Result may
// load the classes that it names, which a program can observe: they are asked only where HotSpot would load.
class Hierarchy {
 public:
  virtual ~Hierarchy() = default;

  virtual Result<bool> isInterface(const Symbol* name) = 0;
  virtual Result<bool> isSubclass(const Symbol* name, const Symbol* superclass) = 0;
  // Whether `holder` is a superclass of the class being verified, and the member that is found through it is
  // protected and declared in another run-time package (JVMS 4.10.1.8).
  virtual Result<bool> isProtectedElsewhere(const Symbol* holder, NameAndType member) = 0;
};

struct Rejection {
  enum class Kind : uint8_t {
    Verify,
    ClassFormat,
    Pending,  // the Hierarchy failed; there is no message
  };
  Kind kind;
  std::string message;
};

// Nothing if every method is type safe. The file was not parsed as trusted. `name` is what its this_class entry
// stands for. A hidden class has a name of its own: elsewhere in its file, the old one means some other class.
std::optional<Rejection> checkTypes(const ClassFile& file, const Symbol* name, Hierarchy& hierarchy);

}  // namespace thresher
