tw_add_test(generators test_generators.c LIBRARIES tilewright_bench)

if(NOT TARGET tilewright_cli)
  return()
endif()
add_executable(mock_worker mock_worker.c ${PROJECT_SOURCE_DIR}/bench/peers/serve.c)
target_include_directories(mock_worker PRIVATE ${PROJECT_SOURCE_DIR}/bench)
set_target_properties(mock_worker PROPERTIES
  OUTPUT_NAME mock RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

tw_add_test(harness test_harness.c LIBRARIES tilewright_bench)
target_compile_definitions(test_harness PRIVATE MOCK_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")
add_dependencies(test_harness mock_worker)

tw_add_test(problems test_problems.c LIBRARIES tilewright_bench)
