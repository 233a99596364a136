# Cross-builds with clang and lld for THRESHER_TARGET, a name in targets.txt, against CMAKE_SYSROOT.

cmake_policy(VERSION 3.25)
include("${CMAKE_CURRENT_LIST_DIR}/Targets.cmake")
thresher_find_row("${THRESHER_TARGET}")
if(NOT row_name)
  message(FATAL_ERROR "THRESHER_TARGET is '${THRESHER_TARGET}', which has no row in ${thresherTargetTable}")
endif()
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES THRESHER_TARGET)
set(CMAKE_EXE_LINKER_FLAGS "-fuse-ld=lld ${row_linkFlags}")

set(CMAKE_SYSTEM_NAME Linux)
string(REGEX MATCH "^[^-]+" CMAKE_SYSTEM_PROCESSOR "${row_triple}")
set(CMAKE_C_COMPILER_TARGET ${row_triple})
set(CMAKE_CXX_COMPILER_TARGET ${row_triple})
set(CMAKE_LIBRARY_ARCHITECTURE ${row_multiarch})

set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
set(ENV{PKG_CONFIG_SYSROOT_DIR} "${CMAKE_SYSROOT}")
set(ENV{PKG_CONFIG_LIBDIR} "${CMAKE_SYSROOT}/usr/lib/${row_multiarch}/pkgconfig")

if(row_qemu)
  set(CMAKE_CROSSCOMPILING_EMULATOR qemu-${row_qemu} -L "${CMAKE_SYSROOT}")
else()
  # A C library works only with the dynamic loader of its own version.
  set(targetLibraries "${CMAKE_SYSROOT}/usr/lib/${row_multiarch}")
  file(GLOB targetLoader "${targetLibraries}/ld-linux*.so.*")
  set(CMAKE_CROSSCOMPILING_EMULATOR "${targetLoader}" --library-path "${targetLibraries}")
endif()
