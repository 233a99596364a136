# The parser and the type checker need no VM, so they are compiled again here, alone, with the sanitizers.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  message(FATAL_ERROR "THRESHER_FUZZ needs clang and its run-time libraries (libclang-rt-dev)")
endif()

file(GLOB sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/vm/classfile/*.cpp" "${PROJECT_SOURCE_DIR}/vm/verifier/*.cpp")
add_executable(thresher_fuzz_class_file ClassFileFuzzer.cpp ${sources}
  "${PROJECT_SOURCE_DIR}/vm/support/Fatal.cpp" "${PROJECT_SOURCE_DIR}/vm/support/Symbol.cpp")

set_target_properties(thresher_fuzz_class_file PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
thresher_group_by_folder(thresher_fuzz_class_file ${sources})

set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_compile_options(thresher_fuzz_class_file PRIVATE -O1 ${sanitizers})
# Bounds checks in the containers see overruns that stay inside one allocation.
target_compile_definitions(thresher_fuzz_class_file PRIVATE _GLIBCXX_ASSERTIONS)
target_link_options(thresher_fuzz_class_file PRIVATE ${sanitizers})
target_link_libraries(thresher_fuzz_class_file PRIVATE thresher_options)
