// One of the JDK's own native libraries. It is fatal if that or one of its functions is missing.
#pragma once

#include <dlfcn.h>
#include <fmt/core.h>

#include <string_view>

#include "vm/support/Fatal.h"
#include "vm/support/Settings.h"

namespace thresher {

class JdkLibrary {
 public:
  explicit JdkLibrary(std::string_view name)
      : handle_(dlopen(fmt::format("{}/lib/lib{}.so", settings.javaHome, name).c_str(), RTLD_LAZY)) {
    if (handle_ == nullptr) fatal("cannot open the JDK's lib{}: {}", name, dlerror());
  }

  [[nodiscard]] void* handle() const { return handle_; }

  template <class Function>
  Function* find(const char* name) const {
    void* function = dlsym(handle_, name);
    if (function == nullptr) fatal("the JDK lacks {}", name);
    return reinterpret_cast<Function*>(function);
  }

 private:
  void* handle_;
};

}  // namespace thresher
