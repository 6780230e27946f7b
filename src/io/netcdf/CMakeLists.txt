# When cross-compiling, the search would find the build machine's libraries.
if(CMAKE_CROSSCOMPILING)
  return()
endif()
pkg_check_modules(WIND_LIBRARIES IMPORTED_TARGET GLOBAL netcdf udunits)
if(NOT WIND_LIBRARIES_FOUND)
  message(WARNING
    "Wind files are left out of this build: install libnetcdf-dev and libudunits2-dev")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(tilewright_netcdf SHARED ${sources})
set_target_properties(tilewright_netcdf PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
target_link_libraries(tilewright_netcdf PUBLIC tilewright PRIVATE PkgConfig::WIND_LIBRARIES m)
install(TARGETS tilewright_netcdf)
