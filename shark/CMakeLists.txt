thresher_room(thresher_shark STATIC shark/ir shark/verifier shark/passes shark/host shark/snippets shark/oracle
  shark/inlining shark/builder shark/intrinsics shark/wrappers shark/frontend shark/support shark/store
  shark/cache shark/driver)
target_link_libraries(thresher_shark PUBLIC thresher_vm PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

# All that decides what a graph means, and what code is made of it.
set(fingerprinted shark/backend/* shark/ir/* shark/remote/* cmake/targets.txt vm/classfile/BasicType.h vm/objects/Code.h
  vm/code/FrameMap.h vm/objects/LockWord.h vm/support/Fields.h)
list(TRANSFORM fingerprinted PREPEND "${PROJECT_SOURCE_DIR}/")
file(GLOB fingerprinted CONFIGURE_DEPENDS ${fingerprinted})
list(FILTER fingerprinted INCLUDE REGEX "/[^./]+\\.(cpp|h|def|txt)$")
set(script "${PROJECT_SOURCE_DIR}/cmake/Fingerprint.cmake")
add_custom_command(OUTPUT Fingerprint.cpp DEPENDS ${fingerprinted} "${script}" VERBATIM
  COMMAND "${CMAKE_COMMAND}" "-Droot=${PROJECT_SOURCE_DIR}" "-Dsources=${fingerprinted}" -Doutput=Fingerprint.cpp
    -P "${script}")
add_library(thresher_fingerprint STATIC "${CMAKE_CURRENT_BINARY_DIR}/Fingerprint.cpp")
set_target_properties(thresher_fingerprint PROPERTIES UNITY_BUILD OFF)
target_link_libraries(thresher_fingerprint PRIVATE thresher_options)
target_link_libraries(thresher_shark PUBLIC thresher_fingerprint)

add_subdirectory(remote)

if(THRESHER_SHARK)
  thresher_write_rows("${CMAKE_CURRENT_BINARY_DIR}/Targets.inc")

  thresher_room(thresher-llvm MODULE shark/backend)
  file(GLOB lowering backend/Lower*.cpp)
  set_source_files_properties(${lowering} PROPERTIES UNITY_GROUP lowering)
  set_source_files_properties(backend/CallSites.cpp backend/DeadRegisters.cpp backend/DeadSlots.cpp backend/Generator.cpp
    PROPERTIES UNITY_GROUP machine)
  target_include_directories(thresher-llvm SYSTEM PRIVATE "${THRESHER_LLVM}/include" "${CMAKE_CURRENT_BINARY_DIR}")
  target_link_libraries(thresher-llvm PRIVATE thresher_fingerprint "${THRESHER_LLVM_LIBRARY}")
  target_link_options(thresher-llvm PRIVATE LINKER:-z,defs)
  set_target_properties(thresher-llvm PROPERTIES SKIP_BUILD_RPATH ${CMAKE_CROSSCOMPILING}
    LIBRARY_OUTPUT_DIRECTORY "${THRESHER_IMAGE}/lib/server")
endif()
