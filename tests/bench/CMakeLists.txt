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
tw_add_test(dense_cases test_dense_cases.c LIBRARIES tilewright_bench)
tw_add_test(stencil_cases test_stencil_cases.c LIBRARIES tilewright_bench EACH_ISA)
# These make the engine cut even small grids into many tiles.
add_test(NAME stencil_cases_tiny_caches COMMAND test_stencil_cases)
set_tests_properties(stencil_cases_tiny_caches PROPERTIES ENVIRONMENT "${TW_TINY_CACHES}")

# The plain peer, without its flags for the processor, which the command's tests install.
add_executable(plain_worker ${PROJECT_SOURCE_DIR}/bench/peers/plain.c
  ${PROJECT_SOURCE_DIR}/bench/peers/serve.c)
target_link_libraries(plain_worker PRIVATE tilewright_bench)
set_target_properties(plain_worker PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

# The peers' worker over our own BLAS names, which the command's tests install as a peer.
if(TARGET tilewright_blas)
  set(sources dense/blas.c dense/call.c peers/blas.c peers/dense.c peers/serve.c)
  list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/bench/)
  add_executable(blas_worker ${sources})
  target_include_directories(blas_worker PRIVATE ${PROJECT_SOURCE_DIR}/bench)
  target_link_options(blas_worker PRIVATE LINKER:--no-as-needed)
  target_link_libraries(blas_worker PRIVATE tilewright_blas ${CMAKE_DL_LIBS})
  set_target_properties(blas_worker PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
endif()
