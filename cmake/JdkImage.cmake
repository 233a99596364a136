# Makes THRESHER_IMAGE a JDK that serves as JAVA_HOME: THRESHER_JDK without its VMs. lib/server is left to the build.
#
# Nearly all of it is symbolic links. The launchers and libjli are copies, because they find their JDK from their own
# real paths: through a link they would silently run HotSpot.

function(thresher_link_entries folder)
  file(GLOB entries RELATIVE "${THRESHER_JDK}" "${THRESHER_JDK}/${folder}*")
  list(REMOVE_ITEM entries ${ARGN})
  foreach(entry IN LISTS entries)
    if(NOT EXISTS "${THRESHER_JDK}/${entry}/libjvm.so")
      file(CREATE_LINK "${THRESHER_JDK}/${entry}" "${THRESHER_IMAGE}/${entry}" SYMBOLIC)
    endif()
  endforeach()
endfunction()

# Writes a script that runs the given shell words under the emulator of a cross build, and then its own arguments.
function(thresher_write_emulating script words)
  list(JOIN CMAKE_CROSSCOMPILING_EMULATOR "' '" emulator)
  file(REMOVE "${script}")
  file(WRITE "${script}" "#!/bin/sh\nexec '${emulator}' ${words} \"$@\"\n")
  file(CHMOD "${script}" PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
endfunction()

# Puts such a script in the place of each program, so that the image and the processes that it starts run here as they are.
function(thresher_emulate_programs)
  foreach(program IN LISTS ARGN)
    file(RENAME "${THRESHER_IMAGE}/${program}" "${THRESHER_IMAGE}/${program}.foreign")
    thresher_write_emulating("${THRESHER_IMAGE}/${program}" "'${THRESHER_IMAGE}/${program}.foreign'")
  endforeach()
  thresher_write_emulating("${PROJECT_BINARY_DIR}/emulate" "")
endfunction()

function(thresher_make_image)
  # A package upgrade may bring files older than the build, but it always touches the folders.
  set(configuration "${THRESHER_IMAGE}/lib/jvm.cfg")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
    "${THRESHER_JDK}/bin" "${THRESHER_JDK}/lib" "${configuration}")

  # jvm.cfg is written last and says what the image was made from, so an image in use is not made again for nothing.
  file(TIMESTAMP "${THRESHER_JDK}/bin" launchersTime "%s" UTC)
  file(TIMESTAMP "${THRESHER_JDK}/lib" librariesTime "%s" UTC)
  set(wanted "# Made from ${THRESHER_JDK} (${launchersTime}, ${librariesTime})\n-server KNOWN\n-client IGNORE\n")
  if(EXISTS "${configuration}")
    file(READ "${configuration}" present)
    if(present STREQUAL wanted)
      return()
    endif()
  endif()

  file(GLOB stale "${THRESHER_IMAGE}/*" "${THRESHER_IMAGE}/lib/*")
  list(REMOVE_ITEM stale "${THRESHER_IMAGE}/lib" "${THRESHER_IMAGE}/lib/server")
  if(stale)
    file(REMOVE_RECURSE ${stale})
  endif()
  file(MAKE_DIRECTORY "${THRESHER_IMAGE}/bin" "${THRESHER_IMAGE}/lib/server")

  thresher_link_entries("" bin lib)
  thresher_link_entries(lib/ lib/jvm.cfg lib/libjli.so lib/server)
  file(GLOB launchers RELATIVE "${THRESHER_JDK}" "${THRESHER_JDK}/bin/*")
  foreach(entry IN LISTS launchers ITEMS lib/libjli.so)
    file(COPY_FILE "${THRESHER_JDK}/${entry}" "${THRESHER_IMAGE}/${entry}")
  endforeach()
  if(CMAKE_CROSSCOMPILING_EMULATOR)
    thresher_emulate_programs(${launchers} lib/jspawnhelper)
  endif()
  file(RENAME "${THRESHER_IMAGE}/bin/jshell" "${THRESHER_IMAGE}/bin/.jshell" RESULT absent)
  if(NOT absent)
    file(COPY_FILE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/jshell" "${THRESHER_IMAGE}/bin/jshell")
  endif()
  file(WRITE "${configuration}" "${wanted}")
endfunction()

thresher_make_image()
