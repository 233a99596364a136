if(CMAKE_CROSSCOMPILING)
  # A cross build's VM is served by this machine's worker.
  add_test(NAME server/build_worker COMMAND "${PROJECT_SOURCE_DIR}/scripts/build" thresher thresher-llvm)
  set_tests_properties(server/build_worker PROPERTIES FIXTURES_SETUP worker)
  thresher_run(server/without_llvm server.sh without_llvm "${testOutput}/server/without_llvm"
    "${PROJECT_SOURCE_DIR}/build/jdk/bin/thresher")
  set_tests_properties(server/without_llvm PROPERTIES FIXTURES_REQUIRED worker)
elseif(THRESHER_SHARK)
  thresher_run_cases(server)
endif()
