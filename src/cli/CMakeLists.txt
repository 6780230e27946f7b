if(NOT TARGET tilewright_report)
  return()
endif()
if(NOT TARGET tilewright_io)
  message(WARNING "The tilewright command is left out, as it needs to read matrix files.")
  return()
endif()

add_executable(tilewright_cli
  dense_solve.c files.c help.c launcher.c main.c matrix.c options.c speed.c structure.c suggest.c system.c
  analyze/command.c analyze/request.c analyze/values.c analyze/versions.c
  bench.c inspect.c machine.c multiply.c solve.c tile.c)
set_target_properties(tilewright_cli PROPERTIES OUTPUT_NAME tilewright)
target_link_libraries(tilewright_cli PRIVATE tilewright tilewright_report tilewright_io tilewright_bench)
install(TARGETS tilewright_cli)

add_subdirectory(transport)

# The build folder has the layout of an installation, so find_package can use either.
include(CMakePackageConfigHelpers)
set(package ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/cmake/tilewright)
foreach(name tilewright-config.cmake rewrite.cmake)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/package/${name} ${package}/${name} COPYONLY)
endforeach()
write_basic_package_version_file(${package}/tilewright-config-version.cmake
  COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(DIRECTORY ${package} DESTINATION lib/cmake)
