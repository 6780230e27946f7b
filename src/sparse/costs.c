#include "sparse/costs.h"

#include "base/memory.h"
#include "machine/topology.h"

tw_costs tw_costs_for(tw_precision precision, int64_t bytes) {
    tw_machine machine;
    (void)tw_machine_describe(&machine);
    int real_bytes = (int)tw_precision_bytes(precision);
    bool beyond_cache = bytes > tw_last_cache_bytes(&machine);
    /* Typical bytes a cycle for one core of a busy processor. */
    double bandwidth = beyond_cache ? 4 : bytes > machine.caches[1].bytes ? 20 : 32;
    return (tw_costs){.lanes = TW_LINE_BYTES / real_bytes,
                      .real_bytes = real_bytes,
                      .byte_cycles = 1 / bandwidth,
                      .vector_cycles = machine.vector_bytes < 32 ? 2 : 1,
                      .beyond_cache = beyond_cache,
                      .streams = bytes > tw_last_cache_bytes(&machine) / 4};
}
