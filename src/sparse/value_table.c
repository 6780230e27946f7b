#include "sparse/value_table.h"

enum { LEAST_REPEATS = 4, MOST_DIAGONAL_VALUES = 4 };

static bool add_value(tw_value_table *table, double value) {
    int slot = tw_value_table_slot(table, value);
    if (table->codes[slot])
        return true;
    if (table->count == TW_MAX_CODES)
        return false;
    table->codes[slot] = (uint8_t)table->count;
    table->values[table->count++] = value;
    return true;
}

/* Notes the diagonal's values in `seen`, and counts one past its capacity if they are more. */
static void note_diagonal(double value, double *seen, int *count) {
    for (int i = 0; i < *count && i < MOST_DIAGONAL_VALUES; i++)
        if (tw_bits_of(seen[i]) == tw_bits_of(value))
            return;
    if (*count < MOST_DIAGONAL_VALUES)
        seen[*count] = value;
    *count += *count <= MOST_DIAGONAL_VALUES;
}

static bool collect(tw_value_table *table, const tw_csr *csr, int64_t first_row) {
    double diagonal[MOST_DIAGONAL_VALUES], previous = -0.0;
    int diagonal_count = 0;
    for (int64_t row = 0; row < csr->rows; row++)
        for (int64_t at = csr->starts[row]; at < csr->starts[row + 1]; at++) {
            double value = tw_unlike_hole(tw_csr_value(csr, at));
            if (csr->columns[at] == first_row + row)
                note_diagonal(value, diagonal, &diagonal_count);
            else if (tw_bits_of(value) != tw_bits_of(previous) &&
                     !add_value(table, previous = value))
                return false;
        }
    table->has_diagonal =
        diagonal_count <= MOST_DIAGONAL_VALUES && table->count + diagonal_count <= TW_MAX_CODES;
    for (int i = 0; table->has_diagonal && i < diagonal_count; i++)
        (void)add_value(table, diagonal[i]);
    int64_t entries = tw_csr_entries(csr);
    return table->count > 1 && entries >= (int64_t)LEAST_REPEATS * table->count;
}

void tw_value_table_collect(tw_value_table *table, const tw_csr *csr, int64_t first_row) {
    memset(table->codes, 0, sizeof table->codes);
    table->values[0] = -0.0;
    table->count = 1;
    if (!collect(table, csr, first_row))
        table->count = 0;
}
