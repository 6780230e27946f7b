add_compile_options(${TW_STAGE_SANITIZERS})

# Stages are slow to compile, so the example program and the benchmark share one build of them.
add_library(tilewright_schemes STATIC
  schemes/fdtd.c schemes/heat.c schemes/simulation.c schemes/transport.c schemes/wave.c)
target_include_directories(tilewright_schemes PUBLIC .)
target_link_libraries(tilewright_schemes PUBLIC tilewright m)
# With sanitizers these long stages take ten times as long to compile: about a minute in all.
if(TW_SANITIZE)
  set_source_files_properties(schemes/fdtd.c schemes/transport.c schemes/wave.c PROPERTIES
    COMPILE_OPTIONS -fno-sanitize=all)
endif()

# The programs are built with the tests, which check what they print.
if(NOT TW_TESTS)
  return()
endif()
enable_testing()

function(tw_add_example_program name source)
  add_executable(example_${name} ${source})
  set_target_properties(example_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)
  target_link_libraries(example_${name} PRIVATE tilewright m ${ARGN})
endfunction()

function(tw_add_example_test name expected_output)
  add_test(NAME example_${name} COMMAND ${ARGN})
  set_tests_properties(example_${name} PROPERTIES
    PASS_REGULAR_EXPRESSION "${expected_output}" FAIL_REGULAR_EXPRESSION "Sanitizer|runtime error")
endfunction()

function(tw_add_example name expected_output)
  tw_add_example_program(${name} ${name}.c)
  tw_add_example_test(${name} "${expected_output}" example_${name})
endfunction()

tw_add_example(multiply "^A x = 7 6 19\nA' x = 13 6 17\n$")
tw_add_example(heated_rod "Middle: 0\\.125000\n")
tw_add_example(dense "^x = 1 2 3\n.* y = 1 1 1\nCondition: 12\\.75\n$")
tw_add_example(heat "^Centre: 100\\.00\n$")
tw_add_example(plume "^25\\.000000 kg are left, and 75\\.000000 kg")

tw_add_example_program(schemes schemes/main.c tilewright_schemes)
foreach(model heat2d heat3d wave fdtd transport)
  tw_add_example_test(${model} "which is within" example_schemes ${model})
endforeach()

if(TARGET tilewright_loops)
  tw_add_example_program(misses misses.c tilewright_loops)
  tw_add_example_test(misses "^Line 9: 2\\.[0-9]*e\\+08 misses, most at b.k..j.\n .* as fast: "
    example_misses ${CMAKE_CURRENT_SOURCE_DIR}/loops.c)
endif()
