find_package(Catch2 REQUIRED)

file(GLOB unitSources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(thresher_unit_tests ${unitSources} "${PROJECT_SOURCE_DIR}/tools/compare/Statistics.cpp")
target_link_libraries(thresher_unit_tests PRIVATE Catch2::Catch2 $<TARGET_NAME_IF_EXISTS:Catch2::Catch2WithMain>)
# On RISC-V, g++ leaves the exception tables of Catch2's inline functions outside their groups. lld then objects to the
# tables of the copies that it has discarded.
if(row_name STREQUAL riscv64)
  target_link_options(thresher_unit_tests PRIVATE LINKER:--noinhibit-exec LINKER:--no-warnings)
endif()
foreach(room thresher_remote thresher_shark thresher_zero thresher_vm)
  if(TARGET ${room})
    target_link_libraries(thresher_unit_tests PRIVATE ${room})
  endif()
endforeach()
if(THRESHER_SHARK)
  add_dependencies(thresher_unit_tests thresher-llvm)
  target_compile_definitions(thresher_unit_tests PRIVATE THRESHER_BACKEND="$<TARGET_FILE:thresher-llvm>")
endif()
target_compile_definitions(thresher_unit_tests PRIVATE THRESHER_VM_DIRECTORY="${THRESHER_IMAGE}/lib/server")
# Optimising Catch2's macros costs minutes of every build, and saves milliseconds.
target_compile_options(thresher_unit_tests PRIVATE -O0)

set_target_properties(thresher_unit_tests PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(unit/Main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(unit/Registers.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O2)

# Each case gets a process of its own, since the VM's state is global.
include(Catch)
catch_discover_tests(thresher_unit_tests TEST_PREFIX unit/ PROPERTIES TIMEOUT 120)
catch_discover_tests(thresher_unit_tests TEST_SPEC [heap] TEST_PREFIX unit/boehm/
  PROPERTIES TIMEOUT 120 ENVIRONMENT THRESHER_TEST_BOEHM=1)

if(THRESHER_FUZZ)
  add_subdirectory(fuzz)
endif()

# The other tests are pytest's. CMake only builds their JNI libraries, and describes each JDK image to them.

set(libraries "${CMAKE_CURRENT_BINARY_DIR}/libraries")

# Builds Name.c into libName.so, where the test of that name finds it.
function(thresher_jni_library test source jdk)
  string(MAKE_C_IDENTIFIER jni_${test} target)
  get_filename_component(name "${source}" NAME_WE)
  add_library(${target} MODULE "${source}")
  target_include_directories(${target} SYSTEM PRIVATE "${jdk}/include" "${jdk}/include/linux")
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-unused-parameter -Werror -ffp-contract=off)
  # HotSpot loads it too, and cannot load a sanitizer.
  target_compile_options(${target} PRIVATE -fno-sanitize=all)
  target_link_options(${target} PRIVATE -fno-sanitize=all)
  target_link_libraries(${target} PRIVATE Threads::Threads)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY "${libraries}/${test}")
endfunction()

function(thresher_jni_libraries prefix jdk)
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" ${ARGN})
  foreach(source IN LISTS sources)
    string(REGEX REPLACE "\\.c$" "" test "${source}")
    thresher_jni_library(${prefix}${test} ${source} "${jdk}")
  endforeach()
endfunction()

thresher_jni_libraries("" "${THRESHER_JDK}" java/*.c ir/*.c)
thresher_jni_library(benchmarks/Checksums "${PROJECT_SOURCE_DIR}/benchmarks/kernels/Natives.c" "${THRESHER_JDK}")

find_program(THRESHER_PYTEST NAMES pytest-3 pytest HINTS /usr/bin REQUIRED)
if(THRESHER_SHARK)
  find_program(THRESHER_FILECHECK NAMES FileCheck-22 FileCheck-21 FileCheck-20 FileCheck-19 FileCheck REQUIRED)
  set(fileCheck "${THRESHER_FILECHECK}")
endif()
separate_arguments(linkerFlags UNIX_COMMAND "${CMAKE_EXE_LINKER_FLAGS}")
set(cc "${CMAKE_C_COMPILER}" ${linkerFlags})
set(timeout 600)
if(CMAKE_CROSSCOMPILING)
  list(APPEND cc --target=${CMAKE_C_COMPILER_TARGET} "--sysroot=${CMAKE_SYSROOT}")
  set(emulator ${CMAKE_CROSSCOMPILING_EMULATOR})
  set(timeout 3600)
endif()
set(scratch "${CMAKE_CURRENT_BINARY_DIR}/runs")
if(CMAKE_CROSSCOMPILING_EMULATOR MATCHES "^qemu-arm;")  # see "Limits of the emulator" in docs/porting.md
  string(MD5 tree "${PROJECT_BINARY_DIR}")
  set(scratch /dev/shm/thresher-${tree})
endif()
list(TRANSFORM thresherTargetRows REPLACE " .*" "" OUTPUT_VARIABLE targets)
list(JOIN targets " " targets)

# The tests in `folders` run on the image, with `prefix` before their names.
function(thresher_test_image image prefix jdk targetJdk folders)
  get_filename_component(name "${image}" NAME)
  set(description "${CMAKE_CURRENT_BINARY_DIR}/${name}.json")
  configure_file(harness/image.json.in "${description}" @ONLY ESCAPE_QUOTES)
  configure_file(harness/Discover.cmake.in "${description}.cmake" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${description}.cmake")
endfunction()

# The programs of test/java/ use the ASM inside the JDK, which JDK 25 no longer has.
set(byRelease "java launcher cache releases agents vectors")
set(asmJdk "${THRESHER_HOST_JDK}")
thresher_read_release(hostRelease "${asmJdk}")
if(hostRelease GREATER 21)
  thresher_installed_jdks(older "" 17 21)
  if(older)
    list(GET older 0 asmJdk)
  else()
    message(WARNING "There is no JDK 17 or 21 to compile test/java with: those tests are left out")
    string(REPLACE "java " "" byRelease "${byRelease}")
  endif()
endif()

if(firstRelease EQUAL 17)
  thresher_test_image("${THRESHER_IMAGE}" "" "${THRESHER_HOST_JDK}" "${THRESHER_JDK}" .)
else()
  thresher_test_image("${THRESHER_IMAGE}" "" "${THRESHER_HOST_JDK}" "${THRESHER_JDK}" "${byRelease}")
  thresher_jni_libraries("" "${THRESHER_JDK}" releases/*.c)
endif()
foreach(release IN LISTS otherReleases)
  set(jdk "${THRESHER_JDK_${release}}")
  thresher_test_image("${THRESHER_IMAGE}-${release}" jdk${release}/ "${jdk}" "${jdk}" "${byRelease}")
  if(release GREATER 17)
    thresher_jni_libraries(jdk${release}/ "${jdk}" releases/*.c)
  endif()
endforeach()
