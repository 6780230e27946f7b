# The direct solver is a module, so that the core library needs neither SuperLU nor a BLAS.
include(CheckCSourceCompiles)
find_path(SUPERLU_INCLUDE_DIR slu_ddefs.h PATH_SUFFIXES superlu SuperLU)
find_library(SUPERLU_LIBRARY superlu)
if(SUPERLU_INCLUDE_DIR AND SUPERLU_LIBRARY)
  set(CMAKE_REQUIRED_INCLUDES ${SUPERLU_INCLUDE_DIR})
  check_c_source_compiles("#include <slu_ddefs.h>
    _Static_assert(SUPERLU_MAJOR_VERSION >= 5 && sizeof(int_t) == sizeof(int), \"\");
    int main(void) { return 0; }" SUPERLU_IS_USABLE)
endif()
if(NOT SUPERLU_IS_USABLE)
  message(STATUS "No direct solver: install libsuperlu-dev (5 or later, with 32-bit indices)")
  return()
endif()

add_library(tilewright_superlu MODULE guard.c module.c)
target_include_directories(tilewright_superlu SYSTEM PRIVATE ${SUPERLU_INCLUDE_DIR})
target_link_libraries(tilewright_superlu PRIVATE tilewright ${SUPERLU_LIBRARY})

# The system's default BLAS may start threads of its own, and its results depend on how many. Naming
# a single-threaded one here makes the loader take it for SuperLU too.
find_library(SERIAL_BLAS_LIBRARY blas NO_DEFAULT_PATH PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}
  PATH_SUFFIXES openblas-serial blis-serial blas)
if(SERIAL_BLAS_LIBRARY)
  target_link_options(tilewright_superlu PRIVATE LINKER:--no-as-needed)
  target_link_libraries(tilewright_superlu PRIVATE ${SERIAL_BLAS_LIBRARY})
endif()
set_target_properties(tilewright_superlu PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS tilewright_superlu LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
