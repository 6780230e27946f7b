tw_add_test(blas_routines routines.c systems.c LIBRARIES tilewright_blas EACH_ISA)
tw_add_test(blas_mixed mixed.c systems.c LIBRARIES tilewright_blas)
tw_add_test(blas_errors errors.c LIBRARIES tilewright_blas)
tw_add_test(blas_guest guest.c systems.c LIBRARIES tilewright_blas OpenMP::OpenMP_C)
set_tests_properties(blas_guest PROPERTIES ENVIRONMENT OMP_NUM_THREADS=2 TIMEOUT 120)

add_library(mock_blas MODULE mock_blas.c)
set_target_properties(mock_blas PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(mock_blas PRIVATE ${PROJECT_SOURCE_DIR}/bindings)
tw_add_test(blas_loading loading.c LIBRARIES ${CMAKE_DL_LIBS})
target_include_directories(test_blas_loading PRIVATE ${PROJECT_SOURCE_DIR}/bindings)
target_compile_definitions(test_blas_loading PRIVATE
  OVERLAY="$<TARGET_FILE:tilewright_blas>" MOCK_BLAS="$<TARGET_FILE:mock_blas>")
add_dependencies(test_blas_loading tilewright_blas mock_blas)

# The other tests run programs that know nothing of this project, from Debian's packages.
if(CMAKE_CROSSCOMPILING OR NOT EXISTS /etc/debian_version)
  return()
endif()

set(settings OVERLAY=$<TARGET_LINKER_FILE:tilewright_blas>
  SYSTEM_LIBRARIES=/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE})
if(TW_SANITIZE)
  execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=libasan.so
    OUTPUT_VARIABLE asan OUTPUT_STRIP_TRAILING_WHITESPACE)
  list(APPEND settings SANITIZER=${asan})
endif()

function(tw_add_overlay_test name script)
  add_test(NAME blas_${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
  set_tests_properties(blas_${name} PROPERTIES ENVIRONMENT "${settings}" SKIP_RETURN_CODE 77)
endfunction()

tw_add_overlay_test(installed installed.sh ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR})
tw_add_overlay_test(fortran fortran.sh ${PROJECT_SOURCE_DIR}/examples/radiosity.f90)
tw_add_overlay_test(numpy numpy.sh)

# scripts/test-isa builds test_NAME for each test NAME_ISA.
add_executable(test_blas_netlib has_isa.c)
set_target_properties(test_blas_netlib PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)
target_link_libraries(test_blas_netlib PRIVATE tilewright)
add_dependencies(test_blas_netlib tilewright_blas)

# The testers' matrices are small, so it takes tiny caches to cut them into blocks.
foreach(isa ${TW_ISAS})
  tw_add_overlay_test(netlib_${isa} netlib.sh $<TARGET_FILE:test_blas_netlib>)
  set_property(TEST blas_netlib_${isa} APPEND PROPERTY ENVIRONMENT
    TILEWRIGHT_ISA=${isa} "${TW_TINY_CACHES}")
  set_tests_properties(blas_netlib_${isa} PROPERTIES LABELS ${isa})
endforeach()
tw_add_overlay_test(netlib netlib.sh $<TARGET_FILE:test_blas_netlib>)
