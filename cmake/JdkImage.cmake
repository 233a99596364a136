# Makes THRESHER_IMAGE a JDK that serves as JAVA_HOME: THRESHER_JDK without its VMs. lib/server is left to the build.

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

  # jvm.cfg ends by saying what the image was made from, so an image in use is not made again for nothing.
  file(TIMESTAMP "${THRESHER_JDK}/bin" launchersTime "%s" UTC)
  file(TIMESTAMP "${THRESHER_JDK}/lib" librariesTime "%s" UTC)
  file(MD5 "${PROJECT_SOURCE_DIR}/packaging/image/link-jdk" script)
  set(wanted "# Made from ${THRESHER_JDK} (${launchersTime}, ${librariesTime}, ${script})")
  if(EXISTS "${configuration}")
    file(READ "${configuration}" present)
    string(FIND "${present}" "${wanted}" place)
    if(place GREATER 0)
      return()
    endif()
  endif()

  file(MAKE_DIRECTORY "${THRESHER_IMAGE}/lib/server")
  execute_process(COMMAND "${PROJECT_SOURCE_DIR}/packaging/image/link-jdk" "${THRESHER_IMAGE}" "${THRESHER_JDK}"
    COMMAND_ERROR_IS_FATAL ANY)
  if(CMAKE_CROSSCOMPILING_EMULATOR)
    file(GLOB launchers RELATIVE "${THRESHER_IMAGE}" "${THRESHER_IMAGE}/bin/*")
    list(FILTER launchers EXCLUDE REGEX "/thresher.*$")
    thresher_emulate_programs(${launchers} lib/jspawnhelper)
  endif()
  file(APPEND "${configuration}" "${wanted}\n")
endfunction()

# The module from which jlink takes the VM holds a copy of it.
function(thresher_make_base_module)
  if(CMAKE_CROSSCOMPILING OR NOT EXISTS "${THRESHER_JDK}/jmods/java.base.jmod")
    return()
  endif()
  set(module "${THRESHER_IMAGE}/jmods/java.base.jmod")
  add_custom_command(OUTPUT "${module}" COMMAND "${PROJECT_SOURCE_DIR}/packaging/image/link-jmods" "${THRESHER_IMAGE}"
    DEPENDS jvm thresher-remote $<TARGET_NAME_IF_EXISTS:thresher-llvm> VERBATIM)
  get_filename_component(name "${THRESHER_IMAGE}" NAME)
  add_custom_target(${name}-jmods ALL DEPENDS "${module}")
endfunction()

# Another JDK's image, which shares the VM of the first.
function(thresher_make_other_image release)
  set(first "${THRESHER_IMAGE}")
  set(THRESHER_JDK "${THRESHER_JDK_${release}}")
  set(THRESHER_IMAGE "${first}-${release}")
  file(MAKE_DIRECTORY "${THRESHER_IMAGE}/lib")
  file(CREATE_LINK ../../jdk/lib/server "${THRESHER_IMAGE}/lib/server" SYMBOLIC)
  thresher_make_image()
  thresher_make_base_module()
endfunction()

thresher_make_image()
thresher_make_base_module()
foreach(release IN LISTS otherReleases)
  thresher_make_other_image(${release})
endforeach()
