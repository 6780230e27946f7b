if(NOT TARGET tilewright_io)
  return()
endif()

# The library hides its number conversions, so their test compiles its own copy.
tw_add_test(io_decimal decimal.c ${PROJECT_SOURCE_DIR}/src/io/decimal.c)

foreach(name boeing collection containers damage market npy write)
  tw_add_test(io_${name} ${name}.c files.c LIBRARIES tilewright_io PkgConfig::FILE_LIBRARIES)
endforeach()
