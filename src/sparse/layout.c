#include "sparse/layout.h"

#include "base/arithmetic.h"
#include "base/memory.h"

/* A panel's weight is its entries and ROW_WEIGHT for each row. Panels are a few microseconds of
 * work at the least, and small enough for their x and y to stay in the inner caches. */
enum {
    ROW_WEIGHT = 2,
    WANTED_PANELS = 32,
    LEAST_WEIGHT = 10000,
    MOST_WEIGHT = 48 << 10,
    MOST_ROWS = 4096,
    LEAST_MIRRORED_PIECES = 16
};

typedef struct cutter {
    const tw_csr *csr;
    int64_t wanted, most_rows;
    int node_size;
} cutter;

static int64_t weight_before(const tw_csr *csr, int64_t row) {
    return csr->starts[row] + ROW_WEIGHT * row;
}

/* Few panels come in a power of two, which threads can share evenly. */
static int64_t wanted_panels(const tw_csr *csr, bool windowed) {
    int64_t weight = weight_before(csr, csr->rows), count = 1;
    while (count < WANTED_PANELS && 2 * count * LEAST_WEIGHT <= weight)
        count *= 2;
    return tw_max(count, tw_divide_up(weight, windowed ? TW_MOST_PANEL_WEIGHT : MOST_WEIGHT));
}

/* Heights that hold whole nodes, and whole units of diagonals as far as they can. */
static int64_t round_height(const cutter *c, int64_t height) {
    int64_t multiple = c->node_size == 5 ? 5 : 3;
    for (int doublings = 0; doublings < 6 && multiple * 6 <= height; doublings++)
        multiple *= 2;
    if (height < multiple)
        return height;
    return tw_min((height + multiple / 2) / multiple, c->most_rows / multiple) * multiple;
}

/* Each panel takes an equal share of what is left, so rounding errors do not add up. */
static int64_t panel_height(const cutter *c, int64_t first, int64_t panels_before) {
    const tw_csr *csr = c->csr;
    int64_t total = weight_before(csr, csr->rows), before = weight_before(csr, first);
    int64_t share = tw_divide_up(total, c->wanted);
    if (panels_before < c->wanted)
        share =
            tw_clamp(tw_divide_up(total - before, c->wanted - panels_before), share / 2, 2 * share);
    int64_t low = 1, high = tw_min(c->most_rows, csr->rows - first);
    while (low < high) {
        int64_t middle = (low + high + 1) / 2;
        if (weight_before(csr, first + middle) - before <= share)
            low = middle;
        else
            high = middle - 1;
    }
    return first + low == csr->rows ? low : tw_min(round_height(c, low), csr->rows - first);
}

tw_status tw_layout_panels(tw_sparse *matrix, const tw_csr *csr, tw_traits traits) {
    cutter c = {csr, wanted_panels(csr, traits.windowed),
                traits.windowed ? TW_WORD_RANGE - 1 : MOST_ROWS, traits.node_size};
    int64_t count = 0;
    for (int64_t row = 0; row < csr->rows; count++)
        row += panel_height(&c, row, count);
    matrix->panels = tw_allocate(count, sizeof *matrix->panels);
    matrix->piece_starts = tw_allocate(count + 1, sizeof *matrix->piece_starts);
    if (!matrix->panels || !matrix->piece_starts)
        return tw_fail_memory("the matrix's panels");
    matrix->panel_count = count;
    for (int64_t i = 0, row = 0; i < count; row += matrix->panels[i++].rows)
        matrix->panels[i] =
            (tw_panel){.first_row = (int32_t)row, .rows = (int32_t)panel_height(&c, row, i)};
    return TW_OK;
}

/* Only entries between neighbouring pieces can be mirrored, so pieces should be as tall as the
 * entries reach; but there must be enough of them to keep threads busy. */
void tw_layout_pieces(tw_sparse *matrix, int64_t reach) {
    int64_t panels = matrix->panel_count, pieces = panels;
    if (reach != TW_NO_MIRRORING)
        pieces = tw_min(panels, tw_clamp(matrix->info.rows / (reach + 1) / 4 * 4,
                                         LEAST_MIRRORED_PIECES, TW_MAX_MIRRORED_PIECES));
    matrix->info.pieces = pieces;
    for (int64_t piece = 0; piece <= pieces; piece++)
        matrix->piece_starts[piece] = (int32_t)(pieces ? piece * panels / pieces : 0);
}
