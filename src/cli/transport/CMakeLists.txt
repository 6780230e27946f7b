target_sources(tilewright_cli PRIVATE command.c facts.c frames.c interrupt.c netcdf.c outputs.c
  initial.c picture.c ranks.c schedule.c source.c summary.c tracers.c values.c)
target_link_libraries(tilewright_cli PRIVATE ${CMAKE_DL_LIBS})

# The command links to neither netCDF nor MPI: it loads them when a run needs them.
if(TARGET tilewright_netcdf)
  add_dependencies(tilewright_cli tilewright_netcdf)
endif()
if(TARGET tilewright_mpi)
  add_library(tilewright_ranks MODULE ranks_module.c)
  target_link_libraries(tilewright_ranks PRIVATE tilewright_mpi)
  set_target_properties(tilewright_ranks PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS tilewright_ranks LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
  add_dependencies(tilewright_cli tilewright_ranks)
endif()
