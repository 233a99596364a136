find_package(Catch2 2 REQUIRED)

file(GLOB unitSources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(thresher_unit_tests ${unitSources})
target_link_libraries(thresher_unit_tests PRIVATE Catch2::Catch2)
foreach(room thresher_shark thresher_zero thresher_vm)
  if(TARGET ${room})
    target_link_libraries(thresher_unit_tests PRIVATE ${room})
  endif()
endforeach()
# Optimising Catch2's macros costs minutes of every build, and saves milliseconds.
target_compile_options(thresher_unit_tests PRIVATE -O0)

# Each case gets a process of its own, since the VM's state is global.
include(Catch)
catch_discover_tests(thresher_unit_tests TEST_PREFIX unit/ PROPERTIES TIMEOUT 120)

if(THRESHER_FUZZ)
  add_subdirectory(fuzz)
endif()
