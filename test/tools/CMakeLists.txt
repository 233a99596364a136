# These run this machine's own tools and VMs beside Thresher.
set(unsuited frame_pointer gdb)  # until the back end keeps frame pointers and unwind tables
if(CMAKE_CROSSCOMPILING)
  list(APPEND unsuited gdb jps_sees_hotspot program stopping benchmarks)
endif()
if(NOT THRESHER_SHARK)
  list(APPEND unsuited stacks_compiled frame_pointer gdb caches)
endif()
thresher_run_cases(tools ${unsuited})
thresher_run_cases(compare ${unsuited})
if(NOT CMAKE_CROSSCOMPILING)
  thresher_run_cases(install)
endif()
thresher_run(source/includes includes.sh "${testOutput}/source/includes")
