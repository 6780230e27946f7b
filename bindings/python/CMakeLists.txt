# pip builds the extension. Any other build only knows how to, for the sake of linters and editors.
if(SKBUILD)
  set(need REQUIRED)
else()
  set(need QUIET)
  set(only_on_request EXCLUDE_FROM_ALL)
endif()
find_package(Python 3.10 ${need} COMPONENTS Interpreter Development.Module NumPy)
if(NOT Python_FOUND)
  return()
endif()

Python_add_library(_core MODULE WITH_SOABI ${only_on_request}
  access.c arguments.c dense_product.c dense_solve.c matrix.c module.c product.c solve.c stack.c)
target_link_libraries(_core PRIVATE tilewright Python::NumPy)
if(NOT SKBUILD)
  return()
endif()

# The package holds its own libraries side by side. A wheel cannot hold a version's links.
set_property(TARGET tilewright PROPERTY VERSION)
set_property(TARGET tilewright PROPERTY SOVERSION)
foreach(library _core tilewright tilewright_superlu)
  if(TARGET ${library})
    set_target_properties(${library} PROPERTIES INSTALL_RPATH $ORIGIN)
    install(TARGETS ${library} LIBRARY DESTINATION tilewright COMPONENT python)
  endif()
endforeach()
