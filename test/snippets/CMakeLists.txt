set(folder "${CMAKE_CURRENT_BINARY_DIR}")
thresher_run(snippets/javac snippets.sh compile "${folder}" javac)
set_tests_properties(snippets/javac PROPERTIES FIXTURES_SETUP snippets)

function(thresher_snippet_test name step)
  thresher_run(snippets/${name} snippets.sh ${step} "${folder}" ${name} ${ARGN})
  set_tests_properties(snippets/${name} PROPERTIES FIXTURES_REQUIRED snippets)
endfunction()

foreach(program Examples Handles VectorBoxes)
  foreach(mode interpreted mixed eager)
    thresher_snippet_test(${program}/${mode} run ${${mode}Flags} ${program})
  endforeach()
endforeach()
thresher_snippet_test(VectorBoxes/stressed run ${stressedFlags} -XX:-TieredCompilation
  -XX:SharkCompileOnly=VectorBoxes::* VectorBoxes)
thresher_snippet_test(Examples/compiled run ${compiledFlags} -XX:SharkCompileOnly=Examples::*,thresher.* Examples)

# Only these are compiled, since an emulator may be running LLVM.
set(subjectFlags ${eagerFlags} -XX:-TieredCompilation -XX:SharkCompileOnly=*::subject*)
set(portFlags Ports 128)
if(row_name STREQUAL s390x)
  thresher_snippet_test(Ports/scalar run ${subjectFlags} -XX:SharkCPU=z196 Ports 0)
  # qemu has the vector facility, and does not say so.
  list(PREPEND portFlags -XX:SharkCPU=z13)
elseif(row_name STREQUAL armhf)
  # Likewise for NEON, which LLVM takes for granted only from ARMv8 on.
  list(PREPEND portFlags -XX:SharkCPU=cortex-a53)
elseif(NOT row_name MATCHES "^(amd64|arm64|ppc64el)$")
  set(portFlags Ports 0)
endif()
thresher_snippet_test(Ports/inlined run ${subjectFlags} ${portFlags})

foreach(step mistakes unavailable module cache)
  thresher_snippet_test(${step} ${step} ${subjectFlags})
endforeach()
thresher_snippet_test(graph match "${THRESHER_FILECHECK}" GRAPH -XX:SharkPrintGraph=*)
thresher_snippet_test(llvm match "${THRESHER_FILECHECK}" LLVM -XX:SharkPrintLLVM=*)
thresher_snippet_test(code match "${THRESHER_FILECHECK}" CODE -XX:SharkPrintAssembly=*)
thresher_snippet_test(print match "${THRESHER_FILECHECK}" PRINT -XX:+PrintCodeSnippets)
