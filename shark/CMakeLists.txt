thresher_room(thresher_shark STATIC shark/driver)
target_link_libraries(thresher_shark PUBLIC thresher_vm)
