// A libjimage whose every resource is the start of a class file of JDK 11.
#include <stdint.h>
#include <string.h>

static uint8_t start[] = {0xCA, 0xFE, 0xBA, 0xBE, 0, 0, 0, 55};

void* JIMAGE_Open(const char* path, int32_t* error) {
  (void)path;
  *error = 0;
  return start;
}

int64_t JIMAGE_FindResource(void* image, const char* module, const char* version, const char* name, int64_t* size) {
  (void)image, (void)module, (void)version, (void)name;
  *size = sizeof start;
  return 1;
}

int64_t JIMAGE_GetResource(void* image, int64_t location, uint8_t* buffer, int64_t size) {
  (void)location;
  memcpy(buffer, image, size);
  return size;
}
