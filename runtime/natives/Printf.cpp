// The formatted output that the JDK's native libraries import from the VM.
#include <cstdarg>
#include <cstdio>

#include "runtime/bridge/Bridge.h"
#include "runtime/options/Options.h"

namespace thresher {

// Unlike vsnprintf, gives -1 if the text does not fit.
JVM_EXPORT int jio_vsnprintf(char* buffer, size_t size, const char* format, va_list arguments) {
  const int length = std::vsnprintf(buffer, size, format, arguments);
  return length >= 0 && static_cast<size_t>(length) < size ? length : -1;
}

JVM_EXPORT int jio_snprintf(char* buffer, size_t size, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = jio_vsnprintf(buffer, size, format, arguments);
  va_end(arguments);
  return length;
}

JVM_EXPORT int jio_vfprintf(FILE* file, const char* format, va_list arguments) {
  return options.vfprintfHook != nullptr ? options.vfprintfHook(file, format, arguments)
                                         : std::vfprintf(file, format, arguments);
}

JVM_EXPORT int jio_fprintf(FILE* file, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = jio_vfprintf(file, format, arguments);
  va_end(arguments);
  return length;
}

}  // namespace thresher
