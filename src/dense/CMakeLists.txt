file(GLOB sources CONFIGURE_DEPENDS *.c)
target_sources(tilewright PRIVATE ${sources})

file(GLOB kernels CONFIGURE_DEPENDS kernels/*.c)
# These are vectorised and unrolled by hand, so -O3 would only make them larger and slow to build.
tw_add_kernels(dense ${kernels} FLAGS $<$<AND:$<CONFIG:Release>,$<NOT:$<BOOL:${TW_SANITIZE}>>>:-O2>)
