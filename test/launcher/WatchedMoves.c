// Stands in for the C library's memmove and memcpy, and says when one is given WideCopies' pattern.
#include <stddef.h>
#include <unistd.h>

enum { Pattern = 0x5B, PatternBytes = 4000 };

static void report(int value, size_t bytes) {
  static const char line[] = "moved by the C library\n";
  if (bytes == PatternBytes && value == Pattern && write(STDOUT_FILENO, line, sizeof line - 1) < 0) _exit(1);
}

void* memmove(void* target, const void* source, size_t bytes) {
  volatile char* to = target;
  const char* from = source;
  if (bytes != 0) report(from[0], bytes);
  for (size_t i = 0; i < bytes; i++) {
    const size_t at = (const char*)target < from ? i : bytes - 1 - i;
    to[at] = from[at];
  }
  return target;
}

void* memcpy(void* target, const void* source, size_t bytes) { return memmove(target, source, bytes); }
