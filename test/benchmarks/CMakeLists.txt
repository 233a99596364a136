set(test benchmarks/Checksums)
thresher_jni_library(${test} Natives.c)
thresher_compare_with_hotspot(${test} "${CMAKE_CURRENT_SOURCE_DIR}/Checksums.java" expect)
