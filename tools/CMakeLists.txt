find_package(CLI11 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(thresher ${sources})
thresher_group_by_folder(thresher ${sources})
target_link_libraries(thresher PRIVATE thresher_shark CLI11::CLI11 Threads::Threads)
target_compile_definitions(thresher PRIVATE THRESHER_VERSION="${PROJECT_VERSION}")
# Nothing here is hot, and optimising the argument parser would be most of the time to build it.
target_compile_options(thresher PRIVATE -O0)
set_target_properties(thresher PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${THRESHER_IMAGE}/bin")

if(CMAKE_CROSSCOMPILING_EMULATOR)
  set_target_properties(thresher PROPERTIES SUFFIX .foreign)
  thresher_write_emulating("${THRESHER_IMAGE}/bin/thresher" "'${THRESHER_IMAGE}/bin/thresher.foreign'")
endif()
