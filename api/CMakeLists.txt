# The Java API, as a jar and its javadoc beside libjvm.so. Both are the same for every target.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.java)
set(tools "${THRESHER_HOST_JDK}/bin")
set(quickly -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC)
set(jar "${THRESHER_IMAGE}/lib/server/thresher-snippets.jar")
set(THRESHER_SNIPPETS "${jar}" PARENT_SCOPE)
set(javadoc "${THRESHER_IMAGE}/lib/server/thresher-snippets-javadoc.jar")

file(CONFIGURE OUTPUT manifest CONTENT
  "Automatic-Module-Name: thresher.snippets\nImplementation-Version: ${PROJECT_VERSION}\n")
add_custom_command(OUTPUT "${jar}" DEPENDS ${sources} "${CMAKE_CURRENT_BINARY_DIR}/manifest" VERBATIM
  COMMAND "${CMAKE_COMMAND}" -E rm -rf classes
  COMMAND "${tools}/javac" ${quickly} --release 17 -g -encoding UTF-8 -d classes ${sources}
  COMMAND "${tools}/jar" ${quickly} --create --file "${jar}" --manifest manifest -C classes .)
add_custom_command(OUTPUT "${javadoc}" DEPENDS ${sources} VERBATIM
  COMMAND "${CMAKE_COMMAND}" -E rm -rf javadoc
  COMMAND "${tools}/javadoc" ${quickly} -quiet -Xdoclint:all -Werror -notimestamp -encoding UTF-8 -d javadoc ${sources}
  COMMAND "${tools}/jar" ${quickly} --create --file "${javadoc}" -C javadoc .)

add_custom_target(snippets_jar ALL DEPENDS "${jar}")
add_custom_target(snippets_javadoc ALL DEPENDS "${javadoc}")
add_dependencies(jvm snippets_jar)
