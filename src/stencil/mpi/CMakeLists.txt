# pip builds only what the Python package holds.
if(SKBUILD)
  return()
endif()
# When cross-compiling, the search would find the build machine's MPI, unless it is told of another.
if(NOT CMAKE_CROSSCOMPILING OR MPI_C_COMPILER)
  find_package(MPI QUIET COMPONENTS C)
endif()
if(NOT MPI_C_FOUND)
  message(WARNING "Stencils over MPI are left out of this build: install libopenmpi-dev")
  return()
endif()

add_library(tilewright_mpi SHARED create.c gather.c group.c halos.c messages.c planes.c routes.c
                                  owners.c sameness.c shares.c)
set_target_properties(tilewright_mpi PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
target_link_libraries(tilewright_mpi PUBLIC tilewright MPI::MPI_C)
install(TARGETS tilewright_mpi)
