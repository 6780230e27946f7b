/* Reading a panel back, entry by entry, whatever its encodings. */
#ifndef TW_SPARSE_VISIT_H
#define TW_SPARSE_VISIT_H

#include "base/real.h"
#include "sparse/format.h"
#include "sparse/value_table.h"

typedef struct tw_entry {
    int32_t row, col;
    uint32_t slot; /* in the panel's values */
} tw_entry;

/* Gets the stored entries in batches. If `mirrored`, each also stands for its image. */
typedef void tw_entry_reader(void *context, const tw_panel *panel, const tw_entry *entries,
                             int count, bool mirrored);

/* Rows and columns are translated by `numbers`, unless that is null. */
void tw_visit_panel(const tw_panel *panel, tw_precision precision, const int32_t *numbers,
                    tw_entry_reader *read, void *context);

/* One unit of any encoding but CBCOO. */
void tw_visit_unit(const tw_panel *panel, tw_precision precision, const tw_run *run, int64_t unit,
                   tw_entry_reader *read, void *context);

/* The rest is for the encodings. */

enum { TW_VISIT_BATCH = 256 };

typedef struct tw_visit {
    const tw_panel *panel;
    tw_precision precision;
    const int32_t *numbers;
    int lanes;
    bool mirrored;
    tw_entry_reader *read;
    void *context;
    int64_t next_slot;
    int64_t count;
    tw_entry batch[TW_VISIT_BATCH];
} tw_visit;

void tw_visit_flush(tw_visit *visit);

/* `row` counts from the panel's first. */
static inline void tw_visit_slot(tw_visit *visit, int64_t row, int64_t col, int64_t slot) {
    visit->batch[visit->count++] = (tw_entry){(int32_t)row, (int32_t)col, (uint32_t)slot};
    if (visit->count == TW_VISIT_BATCH)
        tw_visit_flush(visit);
}

#endif
