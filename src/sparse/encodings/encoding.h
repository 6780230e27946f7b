/* What an encoding implements. To add one, write its file here and its kernel in ../kernels, and
 * add a line to the tables in table.c and ../kernels/panel.c. */
#ifndef TW_SPARSE_ENCODINGS_ENCODING_H
#define TW_SPARSE_ENCODINGS_ENCODING_H

#include "sparse/costs.h"
#include "sparse/value_table.h"
#include "sparse/visit.h"
#include "sparse/writer.h"

/* Scratch memory that an encoder may use: this many 32-bit cells for each entry and row of the
 * tile, and TW_SCRATCH_SPARE more, besides two for each window of columns. */
enum { TW_SCRATCH_CELLS = 8, TW_SCRATCH_SPARE = 4096 };

/* The entries of a panel that are still to be encoded, row by row with rising columns. Encoders
 * remove those that they take. */
typedef struct tw_tile {
    int64_t first_row;
    int32_t rows, entries;
    int32_t *starts, *lengths;
    int32_t *columns;
    double *values;
    int64_t col_begin, col_end; /* the columns that padding may touch */
    bool mirrored;

    const tw_costs *costs;
    const tw_value_table *table; /* of all these values, where slices should use codes; or null */
    double value_bytes;          /* expected of a value in a unit, after sharing */
    double entry_cost, row_cost; /* in slices: what the other encodings have to beat */
    bool forced;                 /* take entries whatever the cost */
    bool windowed;               /* windows are needed to keep x in cache */
    int node_size;               /* as in tw_traits */
    int32_t *scratch;
} tw_tile;

typedef struct tw_encoding_methods {
    const char *name;
    /* Encodes what it can do better than slices, among rows [begin, end), and returns the cost
     * saved. Without a writer it only estimates, and leaves the tile as it is. */
    double (*encode)(tw_tile *tile, int32_t begin, int32_t end, tw_writer *writer);
    /* Calls tw_visit_slot for each value of one unit of the run, holes included. */
    void (*visit)(const tw_run *run, int64_t unit, tw_visit *visit);
} tw_encoding_methods;

extern const tw_encoding_methods tw_slices, tw_diagonals, tw_blocks, tw_bitmaps;
extern const tw_encoding_methods *const tw_encodings[TW_ENCODING_COUNT];

static inline const int32_t *tw_tile_columns(const tw_tile *tile, int32_t row) {
    return tile->columns + tile->starts[row];
}

static inline const double *tw_tile_values(const tw_tile *tile, int32_t row) {
    return tile->values + tile->starts[row];
}

static inline void tw_fill_holes(double *values, int64_t count) {
    for (int64_t i = 0; i < count; i++)
        values[i] = -0.0;
}

/* A stable counting sort: `order` gets the numbers below `count` by rising key. `firsts` needs
 * key_count + 1 cells, and gets the place in `order` where each key begins. */
void tw_sort_by_key(const int32_t *keys, int32_t count, int32_t key_count, int32_t *order,
                    int32_t *firsts);

#endif
