add_compile_options(${TW_STAGE_SANITIZERS})
if(NOT TARGET tilewright_mpi)
  return()
endif()
if(NOT MPIEXEC_EXECUTABLE)
  message(WARNING "The tests of stencils over MPI are left out: install openmpi-bin")
  return()
endif()

# Open MPI stays on this machine, runs as root in a container, and lets ranks share cores.
set(environment
  OMPI_MCA_plm=isolated OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_osc=sm
  OMPI_MCA_oob_tcp_if_include=lo OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
  OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
  OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1 OMP_WAIT_POLICY=passive)

function(tw_add_mpi_program name)
  add_executable(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(${name} PRIVATE tilewright_mpi m)
endfunction()

# A rank that yields its core to another test is slow to get it back, so these run alone.
function(tw_add_mpi_test name program ranks)
  add_test(NAME ${name}
    COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} $<TARGET_FILE:${program}>)
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "${environment};${ARGN}" TIMEOUT 600 RUN_SERIAL ON)
endfunction()

foreach(test random collective transport)
  tw_add_mpi_program(test_stencil_mpi_${test} ${test}.c ranks.c)
  target_include_directories(test_stencil_mpi_${test} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(test_stencil_mpi_${test} PRIVATE PkgConfig::CMOCKA)
endforeach()
target_link_libraries(test_stencil_mpi_random PRIVATE stencil_schemes)
foreach(ranks 1 2 3 4)
  tw_add_mpi_test(stencil_mpi_random_${ranks} test_stencil_mpi_random ${ranks})
endforeach()
tw_add_mpi_test(stencil_mpi_collective test_stencil_mpi_collective 3)
target_link_libraries(test_stencil_mpi_transport PRIVATE transport_weather)
tw_add_mpi_test(transport_mpi test_stencil_mpi_transport 3)

# The example does nothing about Open MPI's leaks. Its answer is the sum over the Fourier modes.
tw_add_mpi_program(example_heat_mpi ${PROJECT_SOURCE_DIR}/examples/heat_mpi.c)
tw_add_mpi_test(example_heat_mpi example_heat_mpi 4 ASAN_OPTIONS=detect_leaks=0)
set_tests_properties(example_heat_mpi PROPERTIES
  PASS_REGULAR_EXPRESSION "Middle: 506\\.073984\n" FAIL_REGULAR_EXPRESSION "Sanitizer|runtime error")

tw_add_mpi_program(stencil_mpi_scaling scaling.c)
