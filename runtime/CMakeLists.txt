thresher_room(jvm SHARED runtime)
target_include_directories(jvm SYSTEM PRIVATE "${THRESHER_JDK}/include" "${THRESHER_JDK}/include/linux")
target_compile_definitions(jvm PRIVATE THRESHER_VERSION="${PROJECT_VERSION}")
if(row_pc)
  target_compile_definitions(jvm PRIVATE "THRESHER_PC=${row_pc}")
endif()
target_link_libraries(jvm PRIVATE thresher_zero thresher_shark thresher_vm Threads::Threads ${CMAKE_DL_LIBS})

# Only the JDK's interface is exported, and calls inside the library bind when it is linked, not when it is loaded.
set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
target_link_options(jvm PRIVATE
  "LINKER:--version-script=${exports}" LINKER:-z,defs LINKER:-Bsymbolic LINKER:-O1 LINKER:--as-needed)
set_target_properties(jvm PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${THRESHER_IMAGE}/lib/server" LINK_DEPENDS "${exports}")

include(${PROJECT_SOURCE_DIR}/cmake/JdkImage.cmake)
