thresher_room(thresher_shark STATIC shark/ir shark/oracle shark/leaves shark/frontend shark/passes shark/support shark/driver)
target_link_libraries(thresher_shark PUBLIC thresher_vm PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

if(THRESHER_SHARK)
  # Only the shared library and its headers are needed. LLVM's own CMake package insists on all of its tools too.
  find_path(THRESHER_LLVM include/llvm/Config/llvm-config.h REQUIRED DOC "Where LLVM 19 to 22 is installed"
    HINTS /usr/lib/llvm-22 /usr/lib/llvm-21 /usr/lib/llvm-20 /usr/lib/llvm-19 PATHS /usr/local /usr)
  find_library(THRESHER_LLVM_LIBRARY LLVM HINTS "${THRESHER_LLVM}/lib" REQUIRED)
  thresher_write_rows("${CMAKE_CURRENT_BINARY_DIR}/Targets.inc")

  thresher_room(thresher-llvm MODULE shark/backend)
  file(GLOB lowering backend/Lower*.cpp)
  set_source_files_properties(${lowering} PROPERTIES UNITY_GROUP lowering)
  target_include_directories(thresher-llvm SYSTEM PRIVATE "${THRESHER_LLVM}/include" "${CMAKE_CURRENT_BINARY_DIR}")
  target_link_libraries(thresher-llvm PRIVATE "${THRESHER_LLVM_LIBRARY}" ${CMAKE_DL_LIBS})
  target_link_options(thresher-llvm PRIVATE LINKER:-z,defs)
  set_target_properties(thresher-llvm PROPERTIES SKIP_BUILD_RPATH ${CMAKE_CROSSCOMPILING}
    LIBRARY_OUTPUT_DIRECTORY "${THRESHER_IMAGE}/lib/server")
endif()
