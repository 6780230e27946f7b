pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
set(TW_TINY_CACHES
  "HWLOC_SYNTHETIC=l3:1(size=16384) l2:2(size=4096) l1d:1(size=1024) core:1 pu:1")

# tw_add_test(NAME SOURCES... [LIBRARIES ...] [EACH_ISA]) adds a cmocka program. With EACH_ISA it
# runs once for each instruction set, and is skipped for those that the processor lacks.
function(tw_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg EACH_ISA "" LIBRARIES)
  add_executable(test_${name} ${arg_UNPARSED_ARGUMENTS})
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(test_${name} PRIVATE tilewright PkgConfig::CMOCKA m ${arg_LIBRARIES})
  if(NOT arg_EACH_ISA)
    add_test(NAME ${name} COMMAND test_${name})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
    return()
  endif()
  foreach(isa ${TW_ISAS})
    add_test(NAME ${name}_${isa} COMMAND test_${name})
    set_tests_properties(${name}_${isa} PROPERTIES
      ENVIRONMENT TILEWRIGHT_ISA=${isa} SKIP_RETURN_CODE 77 LABELS ${isa})
  endforeach()
endfunction()

file(GLOB parts CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(part ${parts})
  cmake_path(GET part PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
