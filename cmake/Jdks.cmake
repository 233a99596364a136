# Finds the JDKs: the one to run on, and those that compile Java on this machine.

set(thresherReleases 17 21 25)

# Lists the JDKs of the given releases that are installed under `root`, in that order.
function(thresher_installed_jdks variable root)
  set(${variable} "")
  foreach(release IN LISTS ARGN)
    file(GLOB headers "${root}/usr/lib/jvm/java-${release}-openjdk*/include/jni.h")
    list(TRANSFORM headers REPLACE "/include/jni.h$" "")
    list(APPEND ${variable} ${headers})
  endforeach()
  return(PROPAGATE ${variable})
endfunction()

# Unless `variable` names a JDK already, it gets the first of those, or else JAVA_HOME.
function(thresher_find_jdk variable root)
  if(NOT ${variable})
    thresher_installed_jdks(installed "${root}" ${ARGN})
    if(NOT root)
      list(APPEND installed $ENV{JAVA_HOME})
    endif()
    list(POP_FRONT installed ${variable})
  endif()
  if(NOT EXISTS "${${variable}}/include/jni.h")
    message(FATAL_ERROR "No JDK 17, 21 or 25 found: install Debian's default-jdk-headless, or set ${variable}")
  endif()
  return(PROPAGATE ${variable})
endfunction()

function(thresher_read_release variable jdk)
  file(STRINGS "${jdk}/release" version REGEX "^JAVA_VERSION=")
  string(REGEX MATCH "[0-9]+" ${variable} "${version}")
  if(NOT ${variable} IN_LIST thresherReleases)
    message(FATAL_ERROR "Thresher runs in JDK 17, 21 or 25, and ${jdk} has ${version}")
  endif()
  return(PROPAGATE ${variable})
endfunction()

thresher_find_jdk(THRESHER_JDK "${CMAKE_SYSROOT}" ${thresherReleases})
thresher_read_release(firstRelease "${THRESHER_JDK}")

# It compiles Java, and its HotSpot says what the tests should print.
if(CMAKE_CROSSCOMPILING)
  thresher_find_jdk(THRESHER_HOST_JDK "" ${firstRelease} ${thresherReleases})
else()
  set(THRESHER_HOST_JDK "${THRESHER_JDK}")
endif()

# THRESHER_JDK_<release> names one more JDK to make an image of, in jdk-<release>, and to test.
set(otherReleases "")
foreach(release IN LISTS thresherReleases)
  if(THRESHER_JDK_${release} AND EXISTS "${THRESHER_JDK_${release}}/bin/java")
    list(APPEND otherReleases ${release})
  elseif(THRESHER_JDK_${release})
    message(WARNING "There is no longer a JDK at ${THRESHER_JDK_${release}}: its image and its tests are left out")
  endif()
endforeach()
