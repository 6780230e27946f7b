file(GLOB sources CONFIGURE_DEPENDS *.c)
target_sources(tilewright PRIVATE ${sources})
add_subdirectory(mpi)
