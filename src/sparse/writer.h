/* Collects a panel's units into runs and pools, and stores repeated units' values once. */
#ifndef TW_SPARSE_WRITER_H
#define TW_SPARSE_WRITER_H

#include "sparse/format.h"

typedef struct tw_unit {
    tw_encoding encoding;
    int form, steps;
    int64_t first_row, first_col; /* of its run */
    int64_t word_count, value_count;
    int64_t entries, rows; /* that it holds, and that it adds to */
    double cycles;
    uint16_t *words; /* set by tw_writer_begin, for the encoder to fill */
    double *values;
} tw_unit;

typedef struct tw_pool {
    void *data;
    int64_t count, capacity;
} tw_pool;

enum { TW_KNOWN_UNITS = 256 };

typedef struct tw_writer {
    int lanes, real_bytes;
    tw_pool runs, words, values; /* the values are doubles until the panel is copied out */
    bool out_of_memory;
    bool may_share, has_shared;
    struct {
        uint32_t at, count;
    } known[TW_KNOWN_UNITS]; /* earlier units' values, by hash */
    double cycles;
    int64_t rows;                    /* summed over the units */
    int32_t covering_runs, own_runs; /* as in tw_panel */
    tw_encoding_use uses[TW_ENCODING_COUNT];
} tw_writer;

/* Starts a panel whose values begin with `table`. */
void tw_writer_reset(tw_writer *writer, const double *table, int table_count);
void tw_writer_free(tw_writer *writer);

/* Makes room for a unit with the given counts; false if memory is short. Once it is filled,
 * tw_writer_commit adds it, with counts that may have shrunk. */
bool tw_writer_begin(tw_writer *writer, tw_unit *unit);
void tw_writer_commit(tw_writer *writer, const tw_unit *unit);

int64_t tw_writer_bytes(const tw_writer *writer);

/* Copies the panel to tw_writer_bytes bytes at `to`, which is aligned to a line. */
void tw_writer_copy(const tw_writer *writer, void *to, tw_panel *panel);

#endif
