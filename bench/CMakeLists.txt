# The workers in peers/ are not built here: scripts/install-peers builds them, outside the tree.
add_library(tilewright_bench STATIC
  matrices/generate.c matrices/graphs.c matrices/grids.c matrices/mesh.c matrices/mesh_operators.c)
target_include_directories(tilewright_bench PUBLIC .)
target_link_libraries(tilewright_bench PUBLIC tilewright PRIVATE m)

if(NOT TARGET tilewright_report OR NOT TARGET tilewright_io)
  return()
endif()
target_sources(tilewright_bench PRIVATE
  dense/blas.c dense/call.c dense/case.c dense/check.c dense/family.c dense/gemm_suites.c
  dense/lu_suites.c dense/ours.c dense/shape.c
  harness/benchmark.c harness/contest.c harness/groups.c harness/job.c harness/print.c
  harness/record.c harness/settings.c harness/statistics.c harness/worker.c
  sparse/inputs.c sparse/problem.c sparse/product.c sparse/reading.c sparse/solvers.c
  sparse/structure.c sparse/suites.c
  stencil/case.c stencil/grid.c stencil/plain.c stencil/rivals.c stencil/suites.c stencil/trial.c
  transport/day.c transport/fluxes.c transport/gyres.c transport/input.c
  transport/leapfrog.c transport/shapes.c transport/suites.c transport/turn.c transport/weather.c)
target_link_libraries(tilewright_bench
  PUBLIC tilewright_report tilewright_schemes PRIVATE tilewright_io OpenMP::OpenMP_C ${CMAKE_DL_LIBS})
add_subdirectory(loops)
