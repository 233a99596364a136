# What `cmake --install` and CPack make: the image, as lib/jvm/java-<release>-thresher-<arch>, and bin/thresher.
# The component `own` is Thresher's files, and `links` the JDK around them.

set(release ${firstRelease})
if(row_name)
  set(architecture ${row_name})
else()
  set(architecture ${CMAKE_SYSTEM_PROCESSOR})
endif()
set(home lib/jvm/java-${release}-thresher-${architecture})
# Where the target has its JDK.
string(LENGTH "${CMAKE_SYSROOT}" rootLength)
string(SUBSTRING "${THRESHER_JDK}" ${rootLength} -1 jdk)

foreach(script link-jdk link-jmods BaseModule.java)
  configure_file(image/${script} "${THRESHER_IMAGE}/lib/server/image/${script}" COPYONLY)
endforeach()
file(CREATE_LINK ../${home}/bin/thresher "${CMAKE_CURRENT_BINARY_DIR}/thresher" SYMBOLIC)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME own)
install(DIRECTORY "${THRESHER_IMAGE}/lib/server" DESTINATION ${home}/lib MESSAGE_NEVER)
install(PROGRAMS $<TARGET_FILE:thresher> DESTINATION ${home}/bin RENAME thresher)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/thresher" DESTINATION bin)
install(FILES "${PROJECT_SOURCE_DIR}/README.md" DESTINATION share/doc/thresher)
install(FILES "${PROJECT_SOURCE_DIR}/LICENSE" DESTINATION share/doc/thresher RENAME copyright)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/docs" DESTINATION share/doc/thresher MESSAGE_NEVER)
install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND sh [[${CMAKE_CURRENT_SOURCE_DIR}/image/link-jdk]]
  \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${home}\" [[${jdk}]] [[${CMAKE_SYSROOT}]])" COMPONENT links)

set(CPACK_GENERATOR TGZ)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_NAME thresher)
set(CPACK_PACKAGE_FILE_NAME thresher-${PROJECT_VERSION}-${architecture})
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}")
set(CPACK_PACKAGE_CONTACT "The Thresher project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Java virtual machine for OpenJDK that compiles with LLVM")
set(CPACK_PACKAGE_DESCRIPTION "Thresher runs the installed OpenJDK's class library and tools in place of
HotSpot. Start it with `thresher java` or `java -thresher`. The system's
default VM stays as it is.")

if(jdk STREQUAL /usr/lib/jvm/java-${release}-openjdk-${architecture})
  list(APPEND CPACK_GENERATOR DEB)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE ${architecture})
  set(CPACK_DEBIAN_PACKAGE_SECTION java)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS openjdk-${release}-jdk-headless)
  if(architecture STREQUAL amd64)
    string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", libipsec-mb1 | libipsec-mb2")
  endif()
  set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
  set(listEntry "-thresher KNOWN # added by the package thresher")
  foreach(name postinst prerm triggers)
    configure_file(debian/${name} ${name} @ONLY)
    list(APPEND CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA "${CMAKE_CURRENT_BINARY_DIR}/${name}")
  endforeach()
endif()

if(CMAKE_CROSSCOMPILING_EMULATOR)
  set(programSuffix .foreign)
endif()
configure_file(Package.cmake.in Package.cmake @ONLY)
set(CPACK_PROJECT_CONFIG_FILE "${CMAKE_CURRENT_BINARY_DIR}/Package.cmake")
include(CPack)
