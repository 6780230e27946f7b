target_sources(tilewright PRIVATE ceilings.c topology.c)
tw_add_kernels(machine probes.c)
