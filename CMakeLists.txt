cmake_minimum_required(VERSION 3.25)
project(Thresher VERSION 0.1.0 LANGUAGES C CXX)

option(THRESHER_SHARK "Build Shark's LLVM back end" ON)
option(THRESHER_TESTS "Build the tests" ON)
set(THRESHER_JDK "" CACHE PATH "The OpenJDK 17, 21 or 25 to run on (default: the oldest in /usr/lib/jvm)")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/Targets.cmake)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${thresherTargetTable}")
# Only Debian and its relatives have multiarch names.
set(multiarch "${CMAKE_LIBRARY_ARCHITECTURE}")
if(NOT multiarch)
  execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -dumpmachine OUTPUT_VARIABLE triple OUTPUT_STRIP_TRAILING_WHITESPACE)
  thresher_multiarch_of(multiarch "${triple}")
endif()
thresher_find_row("${multiarch}")
add_compile_options(${row_flags})
add_link_options(${row_linkFlags})
# So that the libraries load whatever the kernel's page size.
add_link_options(LINKER:-z,max-page-size=65536)
# Cached code is named by the build that made it.
add_link_options(LINKER:--build-id=sha1)

include(cmake/Dependencies.cmake)
include(cmake/Jdks.cmake)
set(THRESHER_IMAGE "${PROJECT_BINARY_DIR}/jdk")

include(cmake/Boehm.cmake)

# Java's arithmetic has no fused multiply-add, and the heap is raw memory that is read under many types.
add_library(thresher_options INTERFACE)
target_include_directories(thresher_options INTERFACE "${PROJECT_SOURCE_DIR}")
target_compile_options(thresher_options INTERFACE
  -Wall -Wextra -Werror -Wno-invalid-offsetof -Wno-missing-field-initializers -ffp-contract=off -fno-strict-aliasing)
# g++ takes a source file in a unity build for a header, which must not use an anonymous namespace.
target_compile_options(thresher_options INTERFACE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
target_compile_definitions(thresher_options INTERFACE _FILE_OFFSET_BITS=64)
# Where a long long need only be 4-aligned, clang leaves its atomic_ref to libatomic, which looks at the address.
target_link_libraries(thresher_options INTERFACE fmt::fmt atomic)

# Most of a file's compile time goes on its headers, so with CMAKE_UNITY_BUILD a folder is compiled as one.
function(thresher_group_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS ARGN)
    string(REGEX REPLACE "^.*/([^/]+)/[^/]+$" "\\1" folder "${source}")
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${folder})
  endforeach()
endfunction()

# Each room is one target, made of every source file under the given folders.
function(thresher_room name kind)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
  list(TRANSFORM patterns PREPEND "${PROJECT_SOURCE_DIR}/")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  add_library(${name} ${kind} ${sources})
  target_link_libraries(${name} PUBLIC thresher_options)
  thresher_group_by_folder(${name} ${sources})
endfunction()

thresher_room(thresher_vm STATIC vm)
target_link_libraries(thresher_vm PUBLIC PkgConfig::Nettle PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(thresher_vm SYSTEM PRIVATE ${Boehm_INCLUDE_DIRS} ${Kernels_INCLUDE_DIRS})
add_dependencies(thresher_vm thresher-gc)
target_compile_definitions(thresher_vm PUBLIC THRESHER_MULTIARCH="${multiarch}")

add_subdirectory(zero)
add_subdirectory(shark)
add_subdirectory(runtime)
add_subdirectory(api)
add_subdirectory(tools)
add_subdirectory(benchmarks)
add_subdirectory(packaging)

if(THRESHER_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
