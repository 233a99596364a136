find_package(Catch2 2 REQUIRED)

file(GLOB unitSources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(thresher_unit_tests ${unitSources})
target_link_libraries(thresher_unit_tests PRIVATE Catch2::Catch2)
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

if(THRESHER_FUZZ)
  add_subdirectory(fuzz)
endif()

include(runners/Programs.cmake)

file(GLOB programs CONFIGURE_DEPENDS java/*.java)
if(CMAKE_CROSSCOMPILING_EMULATOR MATCHES "^qemu-(arm|s390x);")
  list(FILTER programs EXCLUDE REGEX /TruncatedMappings)  # see "Limits of the emulator" in docs/porting.md
endif()
foreach(source IN LISTS programs)
  get_filename_component(name "${source}" NAME_WE)
  thresher_compare_with_hotspot(java/${name} "${source}" expect)
endforeach()

file(GLOB libraries CONFIGURE_DEPENDS java/*.c ir/*.c)
foreach(source IN LISTS libraries)
  file(RELATIVE_PATH test "${CMAKE_CURRENT_SOURCE_DIR}" "${source}")
  string(REGEX REPLACE "\\.c$" "" test "${test}")
  thresher_jni_library(${test} "${source}")
endforeach()

# A few random programs of each family; scripts/fuzz runs more.
foreach(seed 1 2 3 4 22)  # 22 gathers fields through vectors of addresses
  set(test random/Arithmetic${seed})
  thresher_compare_with_hotspot(${test} "${testOutput}/${test}/Arithmetic${seed}.java" generate Generator ${seed})
endforeach()
foreach(seed 1 6 7)  # 1 has casts between inlined methods, and the others have casts in loops
  set(test random/Objects${seed})
  thresher_compare_with_hotspot(${test} "${testOutput}/${test}/Objects${seed}.java" generate ObjectGenerator ${seed})
endforeach()

if(THRESHER_SHARK)
  find_program(THRESHER_FILECHECK NAMES FileCheck-22 FileCheck-21 FileCheck-20 FileCheck-19 FileCheck REQUIRED)
  file(GLOB checks CONFIGURE_DEPENDS ir/*.java)
  if(row_name STREQUAL mips64el)
    list(FILTER checks EXCLUDE REGEX /Vectorization)  # its processor has no vectors
  endif()
  foreach(source IN LISTS checks)
    get_filename_component(name "${source}" NAME_WE)
    thresher_run(ir/${name} program.sh match "${source}" "${testOutput}/ir/${name}" "${THRESHER_FILECHECK}"
      CHECK ${irFlags})
    thresher_directive(switch "${source}" off)
    if(switch)
      thresher_run(ir/${name}/off program.sh match "${source}" "${testOutput}/ir/${name}-off" "${THRESHER_FILECHECK}"
        OFF ${irFlags} ${switch})
    endif()
  endforeach()
endif()

# Any build prints any target's code, but the checks name the offsets of a 64-bit VM.
if(THRESHER_SHARK AND CMAKE_SIZEOF_VOID_P EQUAL 8 AND NOT CMAKE_CROSSCOMPILING)
  set(quickFlags -XX:+TieredCompilation)
  set(optimizedFlags -XX:-TieredCompilation)
  function(thresher_match_target name source target prefixes)
    foreach(tier quick optimized)
      set(test ${name}/${target}/${tier})
      thresher_run(${test} program.sh match "${CMAKE_CURRENT_SOURCE_DIR}/targets/${source}" "${testOutput}/${test}"
        "${THRESHER_FILECHECK}" ${prefixes} -XX:SharkPrintTarget=${target} ${${tier}Flags})
    endforeach()
  endfunction()
  foreach(target arm64 armhf ppc64el)
    thresher_match_target(barriers Barriers.java ${target} CHECK,${target})
  endforeach()
  foreach(row IN LISTS thresherTargetRows)
    string(REGEX MATCH "^[^ ]+" target "${row}")
    thresher_match_target(operations Operations.java ${target} CHECK)
  endforeach()
endif()

if(NOT THRESHER_SHARK)
  set(needingShark llvm_when_hot perf_map jlink compile_commands)
endif()
thresher_run_cases(launcher ${needingShark})

if(THRESHER_SHARK AND NOT CMAKE_CROSSCOMPILING)
  thresher_run_cases(cache releases_apart)
endif()

include(runners/Releases.cmake)

add_subdirectory(server)
add_subdirectory(benchmarks)
add_subdirectory(tools)
if(THRESHER_SHARK)
  add_subdirectory(snippets)
endif()
