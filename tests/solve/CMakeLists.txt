add_library(solve_problems OBJECT problems.c)
target_include_directories(solve_problems PRIVATE ..)
target_link_libraries(solve_problems PRIVATE PkgConfig::CMOCKA)

tw_add_test(solve_methods methods.c LIBRARIES solve_problems EACH_ISA)
tw_add_test(solve_factors factors.c LIBRARIES solve_problems EACH_ISA)
tw_add_test(solve_edges edges.c LIBRARIES solve_problems)
tw_add_test(solve_rounded rounded.c LIBRARIES solve_problems)
tw_add_test(solve_guest guest.c LIBRARIES solve_problems OpenMP::OpenMP_C)

# This one loads a copy of the core library from a folder that has no direct solver.
tw_add_test(solve_no_module no_module.c LIBRARIES solve_problems)
set(alone ${CMAKE_CURRENT_BINARY_DIR}/alone)
add_custom_command(OUTPUT ${alone}/copied DEPENDS tilewright
  COMMAND ${CMAKE_COMMAND} -E make_directory ${alone}
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_SONAME_FILE:tilewright> ${alone}
  COMMAND ${CMAKE_COMMAND} -E touch ${alone}/copied)
target_sources(test_solve_no_module PRIVATE ${alone}/copied)
set_target_properties(test_solve_no_module PROPERTIES BUILD_RPATH ${alone})

if(TARGET tilewright_superlu)
  tw_add_test(solve_direct direct.c LIBRARIES solve_problems)
  add_dependencies(test_solve_direct tilewright_superlu)
  if(TARGET tilewright_io)
    tw_add_test(solve_collection collection.c LIBRARIES solve_problems tilewright_io)
    add_dependencies(test_solve_collection tilewright_superlu)
  endif()
endif()
