/* An input of the transport benchmark, as its name gives it. */
#ifndef TW_BENCH_TRANSPORT_INPUT_H
#define TW_BENCH_TRANSPORT_INPUT_H

#include "base/status.h"
#include "tilewright/transport.h"

typedef enum tw_flow_kind {
    TW_GYRES,    /* gyres/NXxNYxLEVELS[/periodic][/stepsN] */
    TW_SPHERE,   /* sphere/N[/published] */
    TW_SHAPES,   /* shapes/N */
    TW_GLOBAL,   /* global/NXxNYxLEVELS[/SCHEME] */
    TW_REGIONAL, /* regional/NXxNYxLEVELS[/SCHEME] */
    TW_FLOW_KINDS
} tw_flow_kind;

typedef struct tw_transport_input {
    const char *name;
    tw_flow_kind kind;
    int64_t nx, ny, levels;
    int64_t steps; /* 0 unless the name has them */
    bool periodic, published_step;
    tw_transport_scheme scheme;
} tw_transport_input;

const char *tw_flow_kind_name(tw_flow_kind kind);

/* The input keeps a pointer to the name. */
tw_status tw_transport_input_parse(const char *name, tw_transport_input *input);

static inline int64_t tw_transport_input_cells(const tw_transport_input *input) {
    return input->nx * input->ny * input->levels;
}

#endif
