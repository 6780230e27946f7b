cmake_minimum_required(VERSION 3.22)

file(STRINGS include/tilewright/base.h version_line REGEX "define TW_VERSION")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(tilewright VERSION ${version} LANGUAGES C)

option(TW_TESTS "Build the tests" OFF)
option(TW_WERROR "Treat warnings as errors" OFF)
option(TW_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)
option(TW_EMULATE_AVX512 "Run the AVX-512 kernels on AVX2 through SIMDe, for tests" OFF)
option(TW_WITHOUT_AVX512 "Leave the AVX-512 kernels and stages out" OFF)
option(TW_QUICK_BUILD "Spend no time on what the tests on this machine cannot notice" OFF)

include(cmake/Settings.cmake)
include(cmake/Kernels.cmake)
include(cmake/Embed.cmake)

add_library(tilewright SHARED)
set_target_properties(tilewright PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
target_include_directories(tilewright PUBLIC include)
target_link_libraries(tilewright PRIVATE OpenMP::OpenMP_C PkgConfig::HWLOC m ${CMAKE_DL_LIBS})
# Threads outlive a dlclose, and they return to the library to free their workspaces.
target_link_options(tilewright PRIVATE LINKER:-z,nodelete)
install(TARGETS tilewright)
install(DIRECTORY include/ TYPE INCLUDE)

set(parts src/base src/simd src/machine src/sparse src/dense src/solve src/stencil src/transport
          bindings/python)
# pip builds only what the Python package holds.
if(NOT SKBUILD)
  list(APPEND parts bindings/blas src/io src/io/netcdf src/loops src/report bench src/cli examples)
endif()
foreach(part ${parts})
  if(EXISTS ${PROJECT_SOURCE_DIR}/${part}/CMakeLists.txt)
    add_subdirectory(${part})
  endif()
endforeach()

if(TW_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
