set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS compare/page.html)
file(READ compare/page.html page)
file(CONFIGURE OUTPUT page.inc CONTENT "R\"page(@page@)page\"\n" @ONLY)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(thresher ${sources})
thresher_group_by_folder(thresher ${sources})
target_link_libraries(thresher PRIVATE thresher_shark thresher_remote CLI11::CLI11 nlohmann_json::nlohmann_json
  Threads::Threads)
target_include_directories(thresher SYSTEM PRIVATE "${THRESHER_MUSTACHE}" "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_definitions(thresher PRIVATE THRESHER_VERSION="${PROJECT_VERSION}")
# Nothing here is hot, and optimising the argument parser would be most of the time to build it.
target_compile_options(thresher PRIVATE -O0)
set_target_properties(thresher PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${THRESHER_IMAGE}/bin")

if(CMAKE_CROSSCOMPILING_EMULATOR)
  set_target_properties(thresher PROPERTIES SUFFIX .foreign)
  thresher_write_emulating("${THRESHER_IMAGE}/bin/thresher" "'${THRESHER_IMAGE}/bin/thresher.foreign'")
endif()
