# Reads targets.txt.

set(thresherTargetTable "${CMAKE_CURRENT_LIST_DIR}/targets.txt")
file(STRINGS "${thresherTargetTable}" thresherTargetRows REGEX "^[a-z]")

# Sets row_name, row_triple and so on, one for each column, and the lists row_flags and row_linkFlags.
macro(thresher_split_row row)
  string(REGEX REPLACE " +" ";" row_flags "${row}")
  list(TRANSFORM row_flags REPLACE "^-$" "")
  list(POP_FRONT row_flags row_name row_multiarch row_triple row_cpu row_features row_order row_linker row_model
    row_llvm row_debian row_qemu row_pc row_saved)
  set(row_linkFlags ${row_flags})
  list(FILTER row_linkFlags INCLUDE REGEX "^-Wl,")
  list(FILTER row_flags EXCLUDE REGEX "^-Wl,")
endmacro()

# The same for the row that has the given name or multiarch. Without one, all are empty.
macro(thresher_find_row key)
  set(found ${thresherTargetRows})
  list(FILTER found INCLUDE REGEX "^([^ ]+ +)?${key} ")
  thresher_split_row("${found}")
endmacro()

# The multiarch of the row for a compiler's triple, or the triple itself if there is none. Systems spell a processor
# as the row's triple does, or as its emulator does.
function(thresher_multiarch_of variable triple)
  set(${variable} "${triple}")
  foreach(row IN LISTS thresherTargetRows)
    thresher_split_row("${row}")
    string(REGEX MATCH "^[^-]+" processor "${row_triple}")
    if(triple MATCHES "^${processor}(hl)?-" OR (row_qemu AND triple MATCHES "^${row_qemu}-"))
      set(${variable} ${row_multiarch})
    endif()
  endforeach()
  return(PROPAGATE ${variable})
endfunction()

# Writes the rows as C++ initialisers of shark::Target.
function(thresher_write_rows file)
  foreach(row IN LISTS thresherTargetRows)
    thresher_split_row("${row}")
    string(APPEND text
      "{\"${row_name}\", \"${row_triple}\", \"${row_cpu}\", \"${row_features}\", "
      "Target::Order::${row_order}, Target::Linking::${row_linker}, llvm::Reloc::${row_model}},\n")
  endforeach()
  file(CONFIGURE OUTPUT "${file}" CONTENT "${text}")
endfunction()
