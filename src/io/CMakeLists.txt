pkg_check_modules(FILE_LIBRARIES IMPORTED_TARGET GLOBAL libarchive libisal)
if(NOT FILE_LIBRARIES_FOUND)
  message(WARNING "Matrix files are left out of this build: install libarchive-dev and libisal-dev")
  return()
endif()

add_library(tilewright_io SHARED boeing.c decimal.c entries.c fields.c fortran.c market.c
                                 market_body.c npy.c npy_header.c npy_types.c output.c pipeline.c
                                 read.c source.c stream.c text.c write.c)
set_target_properties(tilewright_io PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
target_link_libraries(tilewright_io PUBLIC tilewright PRIVATE PkgConfig::FILE_LIBRARIES m)
install(TARGETS tilewright_io)
