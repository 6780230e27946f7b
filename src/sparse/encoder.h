/* Encoding one panel: choosing its mix of encodings by the cost model. */
#ifndef TW_SPARSE_ENCODER_H
#define TW_SPARSE_ENCODER_H

#include "sparse/band.h"
#include "sparse/numbering.h"
#include "sparse/survey.h"

/* What all panels of a matrix have in common. */
typedef struct tw_plan {
    const tw_csr *csr;
    const tw_numbering *numbering; /* that bands are in, or null */
    tw_sparse_options options;
    tw_costs costs;
    tw_traits traits;
    int64_t most_rows, most_entries; /* of a tile; a longer row is encoded in stretches */
} tw_plan;

/* One thread's workspace. The result is in its writer. */
typedef struct tw_encoder {
    const tw_plan *plan;
    tw_writer writer;
    tw_value_table table;
    tw_tile tile;
    tw_csr renumbered; /* room for a band, if there is a numbering */
    bool saw_nonfinite;
} tw_encoder;

int64_t tw_encoder_bytes(const tw_plan *plan);
tw_encoder *tw_encoder_create(const tw_plan *plan);
void tw_encoder_free(tw_encoder *encoder);

/* Returns the model's cost of a product with the band. Check writer.out_of_memory afterwards. */
double tw_encoder_run(tw_encoder *encoder, tw_band band);

#endif
