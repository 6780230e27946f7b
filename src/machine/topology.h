/* The part of the machine model that kernels plan with. */
#ifndef TW_MACHINE_TOPOLOGY_H
#define TW_MACHINE_TOPOLOGY_H

#include "tilewright/machine.h"

/* The processor, cores, memory and caches, found once. It has at least two cache levels: where
 * the system reports fewer, typical ones stand in. The instruction set is not filled in. */
const tw_machine *tw_topology(void);

static inline int64_t tw_last_cache_bytes(const tw_machine *machine) {
    return machine->caches[machine->cache_levels - 1].bytes;
}

#endif
