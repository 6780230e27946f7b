# Compiles kernel files once for each instruction set and precision.
# The lists here match TW_EACH_ISA in src/simd/variants.h.

set(TW_ISAS portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND TW_ISAS avx2)
  if(NOT TW_WITHOUT_AVX512)
    list(APPEND TW_ISAS avx512)
  endif()
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  list(APPEND TW_ISAS neon)
endif()

set(TW_FLAGS_avx2 -mavx2 -mfma)
if(TW_EMULATE_AVX512)
  # Emulated kernels are only tested, and take several times as long to optimise fully.
  set(TW_FLAGS_avx512 ${TW_FLAGS_avx2} -Wno-psabi -Og -DTW_EMULATE_AVX512)
  # No other file is told, so that ccache has them from the native build.
  set_source_files_properties(src/simd/select.c src/stencil/scheme.c PROPERTIES
    COMPILE_DEFINITIONS TW_EMULATE_AVX512)
else()
  set(TW_FLAGS_avx512 ${TW_FLAGS_avx2} -mavx512f -mavx512vl -mavx512dq -mavx512bw)
endif()

# A quick build reads fewer headers, and compiles plainly the kernels that its tests do not run.
if(TW_QUICK_BUILD)
  list(APPEND TW_FLAGS_avx2 -isystem${CMAKE_CURRENT_LIST_DIR}/lean)
  list(APPEND TW_FLAGS_avx512 -isystem${CMAKE_CURRENT_LIST_DIR}/lean)
  file(STRINGS /proc/cpuinfo has_avx512 REGEX avx512vl LIMIT_COUNT 1)
  if(CMAKE_CROSSCOMPILING)
    list(APPEND TW_FLAGS_portable -O0)
  elseif(NOT has_avx512 AND NOT TW_EMULATE_AVX512)
    list(APPEND TW_FLAGS_avx512 -O0)
  endif()
endif()

# Clang warns of each TW_UNROLL loop that a sanitizer keeps it from unrolling. GCC would work out
# pointers anew after short inner loops, where they are at hand already.
if(CMAKE_C_COMPILER_ID MATCHES Clang)
  set(TW_KERNEL_FLAGS -Wno-pass-failed)
else()
  set(TW_KERNEL_FLAGS -fno-tree-scev-cprop -falign-loops=32)
endif()

# tw_add_kernels(NAME SOURCES... [TARGET target] [FLAGS ...]) adds every build of SOURCES to the
# target, which is the core library unless named.
function(tw_add_kernels name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" TARGET FLAGS)
  if(NOT arg_TARGET)
    set(arg_TARGET tilewright)
  endif()
  foreach(isa ${TW_ISAS})
    foreach(bits 64 32)
      set(variant ${name}_${isa}_f${bits})
      math(EXPR bytes "${bits} / 8")
      add_library(${variant} OBJECT ${arg_UNPARSED_ARGUMENTS})
      target_compile_options(${variant} PRIVATE ${TW_KERNEL_FLAGS} ${arg_FLAGS} ${TW_FLAGS_${isa}}
        ${TW_LIGHTER_SANITIZERS})
      target_compile_definitions(${variant} PRIVATE TW_REAL_BYTES=${bytes}
        TW_ISA_HEADER="simd/${isa}.h" TW_VARIANT_SUFFIX=${isa}_f${bits})
      target_link_libraries(${arg_TARGET} PRIVATE ${variant})
    endforeach()
  endforeach()
endfunction()
