# When cross-compiling, the search would find the build machine's libraries.
if(CMAKE_CROSSCOMPILING)
  return()
endif()
pkg_check_modules(WIND_LIBRARIES IMPORTED_TARGET GLOBAL netcdf udunits hdf5 libisal)
if(NOT WIND_LIBRARIES_FOUND)
  message(WARNING
    "Wind files are left out of this build: install libnetcdf-dev, libudunits2-dev and libisal-dev")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(tilewright_netcdf SHARED ${sources})
set_target_properties(tilewright_netcdf PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
target_link_libraries(tilewright_netcdf PUBLIC tilewright PRIVATE PkgConfig::WIND_LIBRARIES m)
install(TARGETS tilewright_netcdf)
