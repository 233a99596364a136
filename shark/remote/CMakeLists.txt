# What VMs and workers share, and the plug-in that makes a VM a client. Neither needs LLVM.
thresher_room(thresher_remote OBJECT shark/remote)
thresher_find_row("${multiarch}")
target_compile_definitions(thresher_remote PUBLIC THRESHER_TARGET="${row_name}")
# Of Shark it takes only the graph and its verifier.
target_link_libraries(thresher_remote PUBLIC thresher_shark PkgConfig::Hiredis PkgConfig::Nettle)

add_library(thresher-remote MODULE)
target_link_libraries(thresher-remote PRIVATE thresher_remote)
target_link_options(thresher-remote PRIVATE LINKER:-z,defs LINKER:--as-needed)
set_target_properties(thresher-remote PROPERTIES SKIP_BUILD_RPATH ${CMAKE_CROSSCOMPILING}
  LIBRARY_OUTPUT_DIRECTORY "${THRESHER_IMAGE}/lib/server")
