if(NOT TARGET tilewright_loops)
  return()
endif()

# Each C file here is a test program.
file(GLOB programs CONFIGURE_DEPENDS *.c)
foreach(program ${programs})
  cmake_path(GET program STEM name)
  tw_add_test(loops_${name} ${program} LIBRARIES tilewright_loops_objects)
endforeach()
target_compile_definitions(test_loops_script PRIVATE
  INPUT_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/inputs" C_COMPILER="${CMAKE_C_COMPILER}")
