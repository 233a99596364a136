# The preset `tsan` includes this: it instruments the VM, and has the image's programs preload the sanitizer.

add_compile_options(-fsanitize=thread)
add_link_options(-fsanitize=thread -shared-libsan)

execute_process(COMMAND "${CMAKE_CXX_COMPILER}" "-print-file-name=libclang_rt.tsan-${CMAKE_SYSTEM_PROCESSOR}.so"
  OUTPUT_VARIABLE sanitizer OUTPUT_STRIP_TRAILING_WHITESPACE)
if(NOT EXISTS "${sanitizer}")
  message(FATAL_ERROR "${CMAKE_CXX_COMPILER} has no ThreadSanitizer: install libclang-rt-22-dev")
endif()
get_filename_component(sanitizerFolder "${sanitizer}" DIRECTORY)
set(CMAKE_BUILD_RPATH "${sanitizerFolder}")

set(CMAKE_CROSSCOMPILING_EMULATOR env "LD_PRELOAD=${sanitizer}"
  "TSAN_OPTIONS=suppressions=${PROJECT_SOURCE_DIR}/test/races/suppressions.txt:report_thread_leaks=0:atexit_sleep_ms=0")
