/* The distinct values of a panel, if they are few. */
#ifndef TW_SPARSE_VALUE_TABLE_H
#define TW_SPARSE_VALUE_TABLE_H

#include "sparse/csr.h"
#include "sparse/format.h"

#include <string.h>

enum { TW_TABLE_SLOTS = 4 * TW_MAX_CODES };

typedef struct tw_value_table {
    int count; /* with the hole, code 0. It is 0 if the values are too many to be worth a table */
    bool has_diagonal; /* a diagonal that varies is left out, as it often is all that does */
    double values[TW_MAX_CODES];
    uint8_t codes[TW_TABLE_SLOTS]; /* hashed; 0 marks a free slot */
} tw_value_table;

/* `csr` holds the matrix's rows from `first_row` on. */
void tw_value_table_collect(tw_value_table *table, const tw_csr *csr, int64_t first_row);

static inline uint64_t tw_bits_of(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline bool tw_is_hole(double value) { return tw_bits_of(value) == tw_bits_of(-0.0); }

/* A stored value as the format holds it: -0 becomes +0, and all else keeps its bits. */
static inline double tw_unlike_hole(double value) { return value == 0 ? 0.0 : value; }

/* The slot that holds the value's code, or else the free one where it would go. */
static inline int tw_value_table_slot(const tw_value_table *table, double value) {
    uint64_t bits = tw_bits_of(value);
    int slot = (int)((bits ^ bits >> 32) * UINT64_C(0x9e3779b97f4a7c15) >> 54);
    while (table->codes[slot] && tw_bits_of(table->values[table->codes[slot]]) != bits)
        slot = (slot + 1) % TW_TABLE_SLOTS;
    return slot;
}

#endif
