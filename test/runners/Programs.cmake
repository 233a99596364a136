# Makes tests of Java programs. A test named java/Name keeps its classes, JNI library and output in
# ${testOutput}/java/Name.

set(testOutput "${CMAKE_CURRENT_BINARY_DIR}")

set(caseOutput "${testOutput}")
if(CMAKE_CROSSCOMPILING_EMULATOR MATCHES "^qemu-arm;")  # see "Limits of the emulator" in docs/porting.md
  string(MD5 tree "${PROJECT_BINARY_DIR}")
  set(caseOutput /dev/shm/thresher-${tree})
endif()

set(testModes interpreted)
if(THRESHER_SHARK)
  list(APPEND testModes mixed eager cached compiled stressed)
endif()
set(interpretedFlags -Xint)
set(mixedFlags "")
set(eagerFlags -Xbatch -XX:CompileThreshold=100)
set(cachedFlags ${eagerFlags} -XX:SharkCache=../eager/caches/thresher)
set(compiledFlags -Xcomp)
# Not every port's oldest processor has vectors. qemu has s390x's, and does not say so; LLVM takes NEON for granted only
# from ARMv8 on.
if(row_name STREQUAL s390x)
  set(vectorFlags -XX:SharkCPU=z13)
elseif(row_name STREQUAL armhf)
  set(vectorFlags -XX:SharkCPU=cortex-a53)
endif()
set(irFlags ${vectorFlags} -Xbatch -XX:-TieredCompilation -XX:SharkCompileOnly=*::subject* -XX:SharkPrintGraph=*)
set(stressedFlags ${eagerFlags} -XX:DeoptimizeEvery=23 -XX:CollectEvery=200 -XX:SharkStressSeed=1)

set(testEnvironment "THRESHER_JDK=${THRESHER_HOST_JDK}" "THRESHER_IMAGE=${THRESHER_IMAGE}"
  "THRESHER_TARGET_JDK=${THRESHER_JDK}" "THRESHER_RECORDS=${PROJECT_SOURCE_DIR}/build/records")
separate_arguments(linkerFlags UNIX_COMMAND "${CMAKE_EXE_LINKER_FLAGS}")
set(testCompiler "${CMAKE_C_COMPILER}" ${linkerFlags})
set(testTimeout 180)
if(CMAKE_CROSSCOMPILING)
  list(APPEND testEnvironment "THRESHER_EMULATE=${PROJECT_BINARY_DIR}/emulate")
  list(APPEND testCompiler --target=${CMAKE_C_COMPILER_TARGET} "--sysroot=${CMAKE_SYSROOT}")
  set(testTimeout 900)
endif()
list(JOIN testCompiler "' '" testCompiler)
file(CONFIGURE OUTPUT cc.in CONTENT "#!/bin/sh\nexec '${testCompiler}' \"$@\"\n" @ONLY)
configure_file("${testOutput}/cc.in" cc COPYONLY FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
list(APPEND testEnvironment "THRESHER_CC=${testOutput}/cc")

# Usage: thresher_directive(VARIABLE SOURCE NAME)      The rest of the source's line `// NAME: `, or nothing.
function(thresher_directive variable source name)
  file(STRINGS "${source}" line REGEX "^// ${name}: ")
  string(REPLACE "// ${name}: " "" ${variable} "${line}")
  return(PROPAGATE ${variable})
endfunction()

function(thresher_run test runner)
  add_test(NAME ${test} COMMAND "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${runner}" ${ARGN})
  set_tests_properties(${test} PROPERTIES ENVIRONMENT "${testEnvironment}" TIMEOUT ${testTimeout} SKIP_RETURN_CODE 77)
endfunction()

# The test <runner>/<case> for each function case_<case> of <runner>.sh, but for the cases that are given.
function(thresher_run_cases runner)
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${runner}.sh")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${script}")
  file(STRINGS "${script}" cases REGEX "^case_")
  list(TRANSFORM cases REPLACE "^case_([a-z_]+).*" "\\1")
  list(REMOVE_ITEM cases ${ARGN} "")
  foreach(case IN LISTS cases)
    set(test ${testPrefix}${runner}/${case})
    thresher_run(${test} ${runner}.sh ${case} "${caseOutput}/${test}")
  endforeach()
endfunction()

# One test that records HotSpot's output by the given step of program.sh, and one for each mode that compares with it.
function(thresher_compare_with_hotspot test source step)
  thresher_run(${test}/hotspot program.sh ${step} "${source}" "${testOutput}/${test}" ${ARGN})
  set_tests_properties(${test}/hotspot PROPERTIES FIXTURES_SETUP ${test})
  foreach(mode IN LISTS testModes)
    thresher_run(${test}/${mode} program.sh compare "${source}" "${testOutput}/${test}" ${mode} ${${mode}Flags})
    set_tests_properties(${test}/${mode} PROPERTIES FIXTURES_REQUIRED ${test})
  endforeach()
  if(cached IN_LIST testModes)
    set_tests_properties(${test}/eager PROPERTIES FIXTURES_SETUP ${test}/eager)
    set_property(TEST ${test}/cached APPEND PROPERTY FIXTURES_REQUIRED ${test}/eager)
  endif()
endfunction()

# Builds Name.c into libName.so, where the test finds it. The target is jni_<test>, with _ for /.
# A third argument names another JDK for the headers.
function(thresher_jni_library test source)
  string(MAKE_C_IDENTIFIER jni_${test} target)
  get_filename_component(name "${source}" NAME_WE)
  set(jdk ${ARGN} "${THRESHER_JDK}")
  list(GET jdk 0 jdk)
  add_library(${target} MODULE "${source}")
  target_include_directories(${target} SYSTEM PRIVATE "${jdk}/include" "${jdk}/include/linux")
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-unused-parameter -Werror -ffp-contract=off)
  # HotSpot loads it too, and cannot load a sanitizer.
  target_compile_options(${target} PRIVATE -fno-sanitize=all)
  target_link_options(${target} PRIVATE -fno-sanitize=all)
  target_link_libraries(${target} PRIVATE Threads::Threads)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY "${testOutput}/${test}")
endfunction()
