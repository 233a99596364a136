set(test benchmarks/Checksums)
thresher_jni_library(${test} Natives.c)
thresher_compare_with_hotspot(${test} "${CMAKE_CURRENT_SOURCE_DIR}/Checksums.java" expect)

# The target `benchmarks` is what scripts/bench needs. It is compiled as users compile, without the tests' options.
file(GLOB sources CONFIGURE_DEPENDS *.java)
add_custom_command(OUTPUT classes/Benchmark.class DEPENDS ${sources} VERBATIM
  COMMAND "${THRESHER_HOST_JDK}/bin/javac" -d classes ${sources})
add_custom_target(benchmarks DEPENDS classes/Benchmark.class)
add_dependencies(benchmarks jni_benchmarks_Checksums)

file(CONFIGURE OUTPUT places.json ESCAPE_QUOTES CONTENT [[{
  "jdk": "${THRESHER_JDK}",
  "image": "${THRESHER_IMAGE}",
  "classes": "${CMAKE_CURRENT_BINARY_DIR}/classes",
  "libraries": "${testOutput}/${test}"
}
]])
