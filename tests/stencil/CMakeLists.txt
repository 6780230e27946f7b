add_compile_options(${TW_STAGE_SANITIZERS})
add_library(stencil_schemes OBJECT schemes.c)
# These long stages are slow to compile with sanitizers. The other tests' stages have them.
target_compile_options(stencil_schemes PRIVATE -fno-sanitize=all)

tw_add_test(stencil_tiling tiling.c LIBRARIES stencil_schemes EACH_ISA)
tw_add_test(stencil_reach reach.c)
tw_add_test(stencil_features features.c)
add_test(NAME stencil_tiling_beyond_cache COMMAND test_stencil_tiling)
set_tests_properties(stencil_tiling_beyond_cache PROPERTIES ENVIRONMENT "${TW_TINY_CACHES}")
