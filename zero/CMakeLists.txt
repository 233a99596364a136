thresher_room(thresher_zero STATIC zero)
target_link_libraries(thresher_zero PUBLIC thresher_vm PRIVATE PkgConfig::Ffi)
