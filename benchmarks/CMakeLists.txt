# Puts the kernels in the image, for `thresher compare`. They are compiled as users compile, without the tests'
# options. A line of list.txt has a benchmark's kind, its name, and its comment.

set(benchmarkSources "${CMAKE_CURRENT_SOURCE_DIR}/kernels")
set(benchmarkFolder "${THRESHER_IMAGE}/lib/server/benchmarks")

file(GLOB sources CONFIGURE_DEPENDS "${benchmarkSources}/*.java")
set(listing "")
foreach(source IN LISTS sources)
  get_filename_component(name "${source}" NAME_WE)
  file(READ "${source}" text)
  string(REGEX MATCH "/\\*\\*[ *\n]*([^\n]*[^ */\n])" comment "${text}")
  set(comment "${CMAKE_MATCH_1}")
  if(text MATCHES " extends Benchmark ")
    string(APPEND listing "steady ${name} ${comment}\n")
  elseif(name MATCHES "^Start")
    string(APPEND listing "start-up ${name} ${comment}\n")
  endif()
endforeach()
file(WRITE "${benchmarkFolder}/list.txt" "${listing}")

list(APPEND sources "${CMAKE_CURRENT_SOURCE_DIR}/Benchmark.java")
add_custom_command(OUTPUT "${benchmarkFolder}/classes/Benchmark.class" DEPENDS ${sources} snippets_jar VERBATIM
  COMMAND "${THRESHER_HOST_JDK}/bin/javac" -J-XX:TieredStopAtLevel=1 --release 17 -cp "${THRESHER_SNIPPETS}"
    -d "${benchmarkFolder}/classes" ${sources})

add_library(benchmark_natives MODULE "${benchmarkSources}/Natives.c")
target_include_directories(benchmark_natives SYSTEM PRIVATE "${THRESHER_JDK}/include" "${THRESHER_JDK}/include/linux")
set_target_properties(benchmark_natives PROPERTIES OUTPUT_NAME Natives LIBRARY_OUTPUT_DIRECTORY "${benchmarkFolder}")

add_custom_target(benchmarks ALL DEPENDS "${benchmarkFolder}/classes/Benchmark.class" benchmark_natives)
