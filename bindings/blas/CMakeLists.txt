add_library(tilewright_blas SHARED errors.c gemm.c lu.c trsm.c xerbla.c)
set_target_properties(tilewright_blas PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
target_include_directories(tilewright_blas PUBLIC ..)
# The smallest products take so little time that one more jump shows.
target_compile_options(tilewright_blas PRIVATE -fno-plt)
target_link_libraries(tilewright_blas PRIVATE tilewright ${CMAKE_DL_LIBS})
install(TARGETS tilewright_blas)
