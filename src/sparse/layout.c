#include "sparse/layout.h"

#include "base/arithmetic.h"
#include "base/memory.h"
#include "sparse/survey.h"

/* A panel's weight is its entries and ROW_WEIGHT for each row. Panels are a few microseconds of
 * work at the least, and small enough for their x and y to stay in the inner caches. */
enum {
    ROW_WEIGHT = 2,
    WANTED_PANELS = 32,
    LEAST_WEIGHT = 6 << 10,
    MOST_WEIGHT = 48 << 10,
    MOST_ROWS = 4032,
    MOST_SCATTERED_WEIGHT = 1 << 20,
    MOST_SCATTERED_ROWS = TW_WORD_RANGE - 16,
    ROW_MULTIPLE = 48, /* of every line and common block height */
    LEAST_MIRRORED_PIECES = 16
};

typedef struct limits {
    int64_t weight, rows;
} limits;

static int64_t weight_before(const tw_csr *csr, int64_t row) {
    return csr->starts[row] + ROW_WEIGHT * row;
}

static int64_t panel_end(const tw_csr *csr, int64_t first, limits most) {
    int64_t low = first + 1, high = tw_min(first + most.rows, csr->rows);
    while (low < high) {
        int64_t middle = (low + high + 1) / 2;
        if (weight_before(csr, middle) - weight_before(csr, first) <= most.weight)
            low = middle;
        else
            high = middle - 1;
    }
    int64_t multiple = ROW_MULTIPLE * (low - first > 16 * ROW_MULTIPLE ? TW_MIRRORED_LINES : 1);
    int64_t rounded = first + (low - first) / multiple * multiple;
    return low < csr->rows && rounded > first ? rounded : low;
}

tw_status tw_layout_panels(tw_sparse *matrix, const tw_csr *csr, bool scattered) {
    limits most = {tw_clamp(weight_before(csr, csr->rows) / 32, 14000,
                            scattered ? MOST_SCATTERED_WEIGHT : 49152),
                   scattered ? 65520 : 4032};
    int64_t count = 0;
    for (int64_t row = 0; row < csr->rows; row = panel_end(csr, row, most))
        count++;
    matrix->panels = tw_allocate(count, sizeof *matrix->panels);
    matrix->piece_starts = tw_allocate(count + 1, sizeof *matrix->piece_starts);
    if (!matrix->panels || !matrix->piece_starts)
        return tw_fail_memory("the matrix's panels");
    matrix->panel_count = count;
    for (int64_t i = 0, row = 0; i < count; row += matrix->panels[i++].rows)
        matrix->panels[i] = (tw_panel){.first_row = (int32_t)row,
                                       .rows = (int32_t)(panel_end(csr, row, most) - row)};
    return TW_OK;
}

/* Only entries between neighbouring pieces can be mirrored, so pieces should be as tall as the
 * entries reach; but there must be enough of them to keep threads busy. */
void tw_layout_pieces(tw_sparse *matrix, const tw_csr *csr, bool mirrored) {
    int64_t panels = matrix->panel_count, pieces = panels;
    if (mirrored)
        pieces = tw_min(panels, tw_clamp(csr->rows / (tw_survey_reach(csr) + 1) / 4 * 4,
                                         LEAST_MIRRORED_PIECES, TW_MAX_MIRRORED_PIECES));
    matrix->info.pieces = pieces;
    for (int64_t piece = 0; piece <= pieces; piece++)
        matrix->piece_starts[piece] = (int32_t)(pieces ? piece * panels / pieces : 0);
}
