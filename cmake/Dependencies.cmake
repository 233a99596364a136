# Finds the libraries and the tools that the build needs, and names all that are missing at once.

set(missing "")
function(thresher_need found what package)
  if(NOT ${found})
    set(missing "${missing}\n  ${what} (Debian's ${package})" PARENT_SCOPE)
  endif()
endfunction()

macro(thresher_need_module name module package)
  if(PKG_CONFIG_FOUND)
    pkg_check_modules(${name} QUIET IMPORTED_TARGET GLOBAL ${module})
    thresher_need(${name}_FOUND ${module} ${package})
  endif()
endmacro()

find_package(Threads REQUIRED)
find_package(PkgConfig QUIET)
thresher_need(PKG_CONFIG_FOUND pkg-config pkg-config)
thresher_need_module(Boehm bdw-gc libgc-dev)
thresher_need_module(Ffi libffi libffi-dev)
thresher_need_module(Hiredis hiredis libhiredis-dev)
thresher_need_module(Nettle nettle nettle-dev)
# Only their headers: see vm/leaves/Borrowed.h.
thresher_need_module(Crypto libcrypto libssl-dev)
thresher_need_module(Deflate libdeflate libdeflate-dev)
thresher_need_module(Gcrypt libgcrypt libgcrypt20-dev)
thresher_need_module(Gmp gmp libgmp-dev)
set(Kernels_INCLUDE_DIRS ${Crypto_INCLUDE_DIRS} ${Deflate_INCLUDE_DIRS} ${Gcrypt_INCLUDE_DIRS} ${Gmp_INCLUDE_DIRS})

find_package(fmt QUIET)
thresher_need(fmt_FOUND fmt libfmt-dev)
find_package(CLI11 QUIET)
thresher_need(CLI11_FOUND CLI11 libcli11-dev)
find_package(nlohmann_json QUIET)
thresher_need(nlohmann_json_FOUND nlohmann_json nlohmann-json3-dev)
find_path(THRESHER_CEREAL cereal/cereal.hpp)
thresher_need(THRESHER_CEREAL cereal libcereal-dev)
# One header in a folder of its own, which serves every target.
find_path(THRESHER_MUSTACHE mustache.hpp PATHS /usr/include /usr/local/include PATH_SUFFIXES kainjow
  NO_CMAKE_FIND_ROOT_PATH)
thresher_need(THRESHER_MUSTACHE "Kainjow's Mustache" libkainjow-mustache-dev)

function(thresher_is_supported_llvm result folder)
  file(STRINGS "${folder}/include/llvm/Config/llvm-config.h" line REGEX "^#define LLVM_VERSION_MAJOR (19|2[0-2])$")
  if(NOT line)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

if(THRESHER_SHARK)
  # Only the shared library and its headers are needed. LLVM's own CMake package insists on all of its tools too.
  find_path(THRESHER_LLVM include/llvm/Config/llvm-config.h VALIDATOR thresher_is_supported_llvm
    DOC "Where LLVM 19 to 22 is installed"
    HINTS /usr/lib/llvm-22 /usr/lib/llvm-21 /usr/lib/llvm-20 /usr/lib/llvm-19 PATHS /usr/local /usr)
  if(THRESHER_LLVM)
    find_library(THRESHER_LLVM_LIBRARY LLVM HINTS "${THRESHER_LLVM}/lib" "${THRESHER_LLVM}/lib64")
  endif()
  thresher_need(THRESHER_LLVM_LIBRARY "LLVM 19 to 22 as a shared library, or -DTHRESHER_SHARK=OFF" llvm-19-dev)
endif()

if(THRESHER_TESTS)
  find_package(Catch2 QUIET)
  thresher_need(Catch2_FOUND "Catch2, or -DTHRESHER_TESTS=OFF" "catch2 or libcatch2-dev")
  find_program(THRESHER_PYTEST NAMES pytest-3 pytest HINTS /usr/bin)
  thresher_need(THRESHER_PYTEST "pytest, or -DTHRESHER_TESTS=OFF" python3-pytest)
  if(THRESHER_SHARK)
    find_program(THRESHER_FILECHECK NAMES FileCheck-22 FileCheck-21 FileCheck-20 FileCheck-19 FileCheck)
    thresher_need(THRESHER_FILECHECK "LLVM's FileCheck, or -DTHRESHER_TESTS=OFF" llvm-19-tools)
  endif()
endif()

if(missing)
  message(FATAL_ERROR "Thresher cannot be built without:${missing}")
endif()
