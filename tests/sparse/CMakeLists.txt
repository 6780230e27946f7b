add_library(sparse_samples OBJECT samples.c)
target_include_directories(sparse_samples PRIVATE ..)
target_link_libraries(sparse_samples PRIVATE PkgConfig::CMOCKA)

tw_add_test(sparse_products products.c LIBRARIES sparse_samples EACH_ISA)
tw_add_test(sparse_input input.c LIBRARIES sparse_samples)
tw_add_test(sparse_update update.c LIBRARIES sparse_samples)
tw_add_test(sparse_choices choices.c LIBRARIES sparse_samples)
tw_add_test(sparse_guest guest.c LIBRARIES sparse_samples OpenMP::OpenMP_C)

# With tiny caches, small matrices take the paths of those that do not fit.
add_test(NAME sparse_products_beyond_cache COMMAND test_sparse_products)
set_tests_properties(sparse_products_beyond_cache PROPERTIES ENVIRONMENT "${TW_TINY_CACHES}")
tw_add_test(sparse_numbering numbering.c LIBRARIES sparse_samples tilewright_bench OpenMP::OpenMP_C)
set_tests_properties(sparse_numbering PROPERTIES ENVIRONMENT "${TW_TINY_CACHES}")
