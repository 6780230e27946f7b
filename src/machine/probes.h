/* Loops that do nothing but reach one ceiling. */
#ifndef TW_MACHINE_PROBES_H
#define TW_MACHINE_PROBES_H

#include <stdint.h>

enum { TW_PROBE_READ_UNIT = 2048 };

typedef struct tw_probes {
    int vector_bytes;
    /* Runs `rounds` rounds of independent multiply-adds; returns the operations done. */
    double (*multiply_add)(int64_t rounds);
    /* Reads `bytes`, a multiple of TW_PROBE_READ_UNIT, as 1 or 4 interleaved streams. */
    void (*read)(const void *data, int64_t bytes, int streams);
} tw_probes;

#endif
