# Gives the image its own copy of Boehm's library (vm/boehm/Boehm.h), with the notice that a copy must carry. The copy
# has another soname, of the same length, or the dynamic linker would give it to whoever asks for the original.

find_library(THRESHER_BOEHM gc HINTS ${Boehm_LIBRARY_DIRS} REQUIRED)
find_file(THRESHER_BOEHM_HEADER gc/gc.h HINTS ${Boehm_INCLUDE_DIRS} REQUIRED)

set(copy "${THRESHER_IMAGE}/lib/server/libthresher-gc")
add_custom_command(OUTPUT "${copy}.so" "${copy}.txt" DEPENDS "${THRESHER_BOEHM}" VERBATIM
  COMMAND sed -n [[1,/\*\//p]] "${THRESHER_BOEHM_HEADER}" > "${copy}.txt"
  COMMAND echo "This copy of libgc is modified only in its soname." >> "${copy}.txt"
  COMMAND env LC_ALL=C sed [[s/libgc\.so\.1\x00/thresherGC\x00/]] "${THRESHER_BOEHM}" > "${copy}.new"
  COMMAND grep -q thresherGC "${copy}.new"
  COMMAND mv "${copy}.new" "${copy}.so")
add_custom_target(thresher-gc DEPENDS "${copy}.so")
