# Compiler settings, output folders and dependencies that every part shares.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_INSTALL_LIBDIR lib)
set(CMAKE_INSTALL_RPATH "$ORIGIN;$ORIGIN/../lib")

include_directories(include src)
add_compile_definitions(_GNU_SOURCE)
# Only an explicit vec_fma fuses, so that results do not change with the compiler's mood.
add_compile_options(-Wall -Wextra -Wshadow -ffp-contract=off -fno-math-errno)
if(TW_WERROR)
  add_compile_options(-Werror)
endif()
if(TW_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -O1 -g1)
  add_link_options(-fsanitize=address,undefined)
  # In unrolled code these checks take most of the compiler's time. ASan still checks each access.
  # UBSan's other checks stop at an illegal instruction, which is less code than a report.
  set(TW_LIGHTER_SANITIZERS -fno-sanitize=pointer-overflow,null,object-size
    -fno-sanitize-address-use-after-scope -fsanitize-undefined-trap-on-error)
  # Stages are much code that runs briefly. So their checks are calls, and they lose their own -O3.
  set(TW_STAGE_SANITIZERS ${TW_LIGHTER_SANITIZERS})
  if(CMAKE_C_COMPILER_ID STREQUAL GNU)
    list(APPEND TW_STAGE_SANITIZERS --param=asan-instrumentation-with-call-threshold=0
      "-Doptimize(...)=unused")
  endif()
endif()
if(TW_WITHOUT_AVX512)
  add_compile_definitions(TW_WITHOUT_AVX512)
endif()

find_package(OpenMP REQUIRED COMPONENTS C)
find_package(PkgConfig REQUIRED)
pkg_check_modules(HWLOC REQUIRED IMPORTED_TARGET hwloc>=2.5)
