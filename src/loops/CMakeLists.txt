# When cross-compiling, the search would find the build machine's libraries.
if(CMAKE_CROSSCOMPILING)
  return()
endif()
file(GLOB llvm_folders /usr/lib/llvm-*)
list(SORT llvm_folders COMPARE NATURAL ORDER DESCENDING)
find_path(TW_CLANG_INCLUDE clang-c/Index.h HINTS ${TW_CLANG_ROOT} ${llvm_folders}
  PATH_SUFFIXES include)
find_library(TW_CLANG_LIBRARY clang HINTS ${TW_CLANG_INCLUDE}/../lib)
pkg_check_modules(ISL IMPORTED_TARGET GLOBAL isl)
pkg_check_modules(JANSSON IMPORTED_TARGET GLOBAL jansson>=2.13)
if(NOT TW_CLANG_INCLUDE OR NOT TW_CLANG_LIBRARY OR NOT ISL_FOUND OR NOT JANSSON_FOUND)
  message(WARNING
    "The loop analyser is left out of this build: install libclang-dev, libisl-dev and libjansson-dev")
  return()
endif()

# What the rewriter puts at the top of its output.
file(GLOB helpers CONFIGURE_DEPENDS rewrite/frame/helpers/*.h)
tw_embed(helper_table tw_helper_sources ${helpers})
set(tables ${CMAKE_CURRENT_BINARY_DIR}/helper_sources.c)
file(CONFIGURE OUTPUT ${tables} @ONLY CONTENT "#include \"base/embedded.h\"\n@helper_table@")

# The tests link these objects, to reach names that the library hides.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(tilewright_loops_objects OBJECT ${sources} ${tables})
target_include_directories(tilewright_loops_objects SYSTEM PRIVATE ${TW_CLANG_INCLUDE})
target_link_libraries(tilewright_loops_objects
  PUBLIC tilewright ${TW_CLANG_LIBRARY} PkgConfig::ISL PkgConfig::JANSSON OpenMP::OpenMP_C m)

add_library(tilewright_loops SHARED)
set_target_properties(tilewright_loops PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0
  INSTALL_RPATH_USE_LINK_PATH ON)
target_link_libraries(tilewright_loops PUBLIC tilewright PRIVATE tilewright_loops_objects)
install(TARGETS tilewright_loops)
