/* Collects a file's entries: checks the sizes that it declares, and restores what symmetry left
 * out. Memory follows the text that is really there, whatever the header says. */
#ifndef TW_IO_ENTRIES_H
#define TW_IO_ENTRIES_H

#include "io/text.h"

/* Indices have base 0. A dense matrix has none. */
typedef struct tw_triplets {
    int32_t *rows, *cols;
    double *values;
    int64_t count, room;
} tw_triplets;

/* Makes the room exactly `room`, keeping the entries. */
tw_status tw_triplets_resize(tw_triplets *triplets, int64_t room, bool is_dense);
void tw_triplets_free(tw_triplets *triplets);

/* `from` must fit. */
void tw_triplets_append(tw_triplets *to, const tw_triplets *from);

typedef struct tw_entries {
    tw_matrix_file matrix; /* the shape and the kind; its arrays are filled in at the end */
    int64_t declared;      /* entries in the file */
    int64_t size_line, symmetry_line;
    tw_triplets stored;
} tw_entries;

/* Call on the line that gives the sizes. For a dense matrix it works out `declared`. */
tw_status tw_entries_check_size(tw_entries *entries, const tw_text *text);

/* How much room to make for `needed` items of a list that claims to have `declared`. */
int64_t tw_entries_room(const tw_text *text, int64_t needed, int64_t declared);

/* Makes room for `needed` entries in all. */
tw_status tw_entries_reserve(tw_entries *entries, const tw_text *text, int64_t needed);

/* Refuses a value that the declared symmetry forbids at this place. */
tw_status tw_entries_check_diagonal(const tw_entries *entries, int32_t row, int32_t col,
                                    double value);

/* Moves the entries into entries->matrix. */
tw_status tw_entries_finish(tw_entries *entries, tw_text *text);

#define tw_fail_complex()                                                                          \
    tw_fail(TW_BAD_INPUT, "the matrix is complex; only real, integer and pattern ones can be "     \
                          "read")

#endif
