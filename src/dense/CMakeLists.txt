file(GLOB sources CONFIGURE_DEPENDS *.c)
target_sources(tilewright PRIVATE ${sources})

file(GLOB kernels CONFIGURE_DEPENDS kernels/*.c)
tw_add_kernels(dense ${kernels})
