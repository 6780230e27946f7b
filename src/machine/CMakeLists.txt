target_sources(tilewright PRIVATE ceilings.c topology.c)
if(TW_SANITIZE OR TW_EMULATE_AVX512 OR (TW_QUICK_BUILD AND CMAKE_CROSSCOMPILING))
  set_source_files_properties(ceilings.c TARGET_DIRECTORY tilewright PROPERTIES
    COMPILE_DEFINITIONS TW_TOKEN_TRIALS)
endif()
tw_add_kernels(machine probes.c)
