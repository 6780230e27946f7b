# The examples are built with the tests, which check what they print.
if(NOT TW_TESTS)
  return()
endif()
enable_testing()

function(tw_add_example name expected_output)
  add_executable(example_${name} ${name}.c)
  set_target_properties(example_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)
  target_link_libraries(example_${name} PRIVATE tilewright m)
  add_test(NAME example_${name} COMMAND example_${name})
  set_tests_properties(example_${name} PROPERTIES
    PASS_REGULAR_EXPRESSION "${expected_output}" FAIL_REGULAR_EXPRESSION "Sanitizer|runtime error")
endfunction()

tw_add_example(multiply "^A x = 7 6 19\nA' x = 13 6 17\n$")
tw_add_example(heated_rod "Middle: 0\\.125000\n")
tw_add_example(dense "^x = 1 2 3\n.* y = 1 1 1\nCondition: 12\\.75\n$")
