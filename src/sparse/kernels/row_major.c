/* Several row-major vectors at once: a lane for each vector, so that no encoding has to gather.
 * Every unit is taken as strips of a few rows, which differ only in where their columns and values
 * are found. */
#include "sparse/kernels/run.h"
#include "sparse/visit.h"

#include <math.h>

enum { MOST_ROWS = 8 };

/* Constants in all but the careful kernel. */
typedef struct kind {
    int encoding, form, rows;
    bool careful; /* skips holes, which would turn an Inf or NaN into a NaN in the wrong row */
} kind;

typedef struct strip {
    const void *columns;
    const real *values;
    const uint8_t *codes;
    int64_t first_col, steps, width;
    int64_t rows[MOST_ROWS];
} strip;

/* At most a register's worth of the vectors. */
typedef struct chunk {
    const real *x;
    real *y;
    int64_t ldx, ldy;
    const int32_t *numbers;
    real alpha;
    int lanes;
} chunk;

TW_INLINE int64_t column_at(const strip *s, kind k, int64_t step, int64_t across, int64_t row) {
    const tw_wide_column *wide = s->columns;
    if (k.encoding != TW_ENCODING_SLICES)
        return s->first_col + wide[step] + (k.encoding == TW_ENCODING_BLOCKS ? across : row);
    const int64_t at = step * LINE_LANES + row;
    return s->first_col + (k.form & TW_SLICE_WIDE ? wide[at] : ((const uint16_t *)s->columns)[at]);
}

TW_INLINE real value_at(const strip *s, kind k, int64_t step, int64_t across, int64_t row) {
    if (k.encoding == TW_ENCODING_BLOCKS)
        return s->values[(step * k.rows + row) * s->width + across];
    if (k.encoding == TW_ENCODING_DIAGONALS)
        return s->values[step * tw_diagonal_height(LINE_LANES, k.form) + row];
    const tw_slice_values held = tw_slice_values_of(k.form);
    const int64_t at = step * LINE_LANES + row;
    return s->values[held == TW_VALUES_CODED ? s->codes[at] : held == TW_VALUES_PLAIN ? at : step];
}

TW_INLINE bool skips(kind k, real value) { return k.careful && value == 0 && signbit(value); }

TW_INLINE vec load_row(chunk c, int64_t row) {
    return vec_load_first(c.x + (c.numbers ? c.numbers[row] : row) * c.ldx, c.lanes);
}

/* Out of line, or the kernels would be twice the size. */
__attribute__((noinline)) static void add_to_first(real *y, vec terms, int lanes) {
    vec_add_to_first(y, terms, lanes);
}

TW_INLINE void add_to_row(chunk c, int64_t row, vec factor, vec terms) {
    real *y = c.y + (c.numbers ? c.numbers[row] : row) * c.ldy;
    if (c.lanes == VEC_LANES)
        vec_store(y, vec_fma(factor, terms, vec_load(y)));
    else
        add_to_first(y, factor * terms, c.lanes);
}

/* Returns false, and leaves y alone, if it has to be careful. */
TW_INLINE bool add_sums(const strip *s, kind k, chunk c) {
    const int64_t width = k.encoding == TW_ENCODING_BLOCKS ? s->width : 1;
    vec sums[MOST_ROWS] = {0};
    for (int64_t step = 0; step < s->steps; step++)
        for (int64_t across = 0; across < width; across++) {
            TW_UNROLL
            for (int row = 0; row < MOST_ROWS; row++)
                if (row < k.rows && !skips(k, value_at(s, k, step, across, row)))
                    sums[row] = vec_fma(vec_set(value_at(s, k, step, across, row)),
                                        load_row(c, column_at(s, k, step, across, row)), sums[row]);
        }
    if (!k.careful && vec_any_nan(sum_of(sums, k.rows)))
        return false;
    TW_UNROLL
    for (int row = 0; row < MOST_ROWS; row++)
        if (row < k.rows)
            add_to_row(c, s->rows[row], vec_set(c.alpha), sums[row]);
    return true;
}

/* The rows of a block share their column, so their images are summed first. */
TW_INLINE void add_step_images(const strip *s, kind k, chunk c, const vec *own, int64_t step,
                               int64_t across) {
    vec images = vec_zero();
    TW_UNROLL
    for (int row = 0; row < MOST_ROWS; row++) {
        if (row >= k.rows || skips(k, value_at(s, k, step, across, row)))
            continue;
        const vec value = vec_set(value_at(s, k, step, across, row));
        if (k.encoding == TW_ENCODING_BLOCKS)
            images = vec_fma(value, own[row], images);
        else
            add_to_row(c, column_at(s, k, step, across, row), value, own[row]);
    }
    if (k.encoding == TW_ENCODING_BLOCKS)
        add_to_row(c, column_at(s, k, step, across, 0), vec_set(1), images);
}

/* Returns as add_sums does. */
TW_INLINE bool add_images(const strip *s, kind k, chunk c) {
    const int64_t width = k.encoding == TW_ENCODING_BLOCKS ? s->width : 1;
    vec own[MOST_ROWS];
    TW_UNROLL
    for (int row = 0; row < MOST_ROWS; row++)
        own[row] = row < k.rows ? c.alpha * load_row(c, s->rows[row]) : vec_zero();
    if (!k.careful && may_be_nonfinite(sum_of(own, k.rows)))
        return false;
    for (int64_t step = 0; step < s->steps; step++)
        for (int64_t across = 0; across < width; across++)
            add_step_images(s, k, c, own, step, across);
    return true;
}

__attribute__((cold, noinline)) static void add_carefully(strip s, kind k, chunk c, bool images) {
    k.careful = true;
    (void)(images ? add_images(&s, k, c) : add_sums(&s, k, c));
}

TW_INLINE chunk chunk_at(const tw_row_major *in, int64_t first) {
    const int64_t left = in->count - first;
    return (chunk){(const real *)in->x + first,
                   (real *)in->y + first,
                   in->ldx,
                   in->ldy,
                   in->numbers,
                   (real)in->alpha,
                   left < VEC_LANES ? (int)left : VEC_LANES};
}

TW_INLINE void multiply_strip(const strip *s, kind k, const tw_row_major *in) {
    for (int64_t first = 0; first < in->count; first += VEC_LANES) {
        const chunk c = chunk_at(in, first);
        if (!add_sums(s, k, c))
            add_carefully(*s, k, c, false);
        if (k.form & TW_FORM_MIRRORED && !add_images(s, k, c))
            add_carefully(*s, k, c, true);
    }
}

TW_INLINE void multiply_slices(const tw_panel *panel, const tw_run *run, const tw_row_major *in,
                               int form) {
    const tw_slice_shape parts = tw_slice_shape_of(run->form, run->steps, LINE_LANES);
    const bool is_plain = tw_slice_values_of(form) == TW_VALUES_PLAIN;
    const uint16_t *words = panel->indices + run->index_at;
    const real *values = (const real *)panel->values + run->value_at;
    for (int64_t unit = 0; unit < run->units; unit++) {
        const uint16_t *columns = words + parts.row_words;
        for (int64_t lane = 0; lane < LINE_LANES; lane += MOST_ROWS) {
            strip s = {columns + (form & TW_SLICE_WIDE ? 2 * lane : lane),
                       values + (is_plain ? lane : 0),
                       (const uint8_t *)(columns + parts.column_words) + lane, run->first_col,
                       .steps = run->steps};
            TW_UNROLL
            for (int row = 0; row < MOST_ROWS; row++)
                s.rows[row] =
                    panel->first_row +
                    (run->form & TW_SLICE_IN_ORDER ? words[0] + lane + row : words[lane + row]);
            multiply_strip(&s, (kind){TW_ENCODING_SLICES, form, .rows = MOST_ROWS}, in);
        }
        words += tw_slice_words(parts);
        values += run->repeats ? 0 : parts.values;
    }
}

TW_INLINE void multiply_diagonals(const tw_panel *panel, const tw_run *run, const tw_row_major *in,
                                  int form) {
    const int64_t height = tw_diagonal_height(LINE_LANES, form);
    const int64_t row_values = run->repeats ? 0 : run->steps;
    const real *values = (const real *)panel->values + run->value_at;
    for (int64_t first = 0; first < run->units * height; first += MOST_ROWS) {
        const int64_t lane = first % height;
        strip s = {panel->indices + run->index_at, values + (first - lane) * row_values + lane,
                   .first_col = run->first_col + first, .steps = run->steps};
        TW_UNROLL
        for (int row = 0; row < MOST_ROWS; row++)
            s.rows[row] = s.first_col + row;
        multiply_strip(&s, (kind){TW_ENCODING_DIAGONALS, form, .rows = MOST_ROWS}, in);
    }
}

/* `shape` is twice the height, with the bit for mirroring. */
TW_INLINE void multiply_blocks(const tw_panel *panel, const tw_run *run, const tw_row_major *in,
                               int shape) {
    const kind k = {TW_ENCODING_BLOCKS, shape & TW_FORM_MIRRORED, .rows = shape / 2};
    const int64_t steps = run->steps, width = tw_block_width(run->form);
    const uint16_t *words = panel->indices + run->index_at;
    const real *values = (const real *)panel->values + run->value_at;
    for (int64_t unit = 0; unit < run->units; unit++, words += 1 + 2 * steps) {
        strip s = {words + 1, values, .steps = steps, .width = width};
        TW_UNROLL
        for (int row = 0; row < MOST_ROWS; row++)
            s.rows[row] = panel->first_row + words[0] + row;
        multiply_strip(&s, k, in);
        values += run->repeats ? 0 : steps * k.rows * width;
    }
}

static void add_entries(void *context, const tw_panel *panel, const tw_entry *entries, int count,
                        bool mirrored) {
    const tw_row_major *in = context;
    for (int64_t first = 0; first < in->count; first += VEC_LANES) {
        const chunk c = chunk_at(in, first);
        for (const tw_entry *e = entries; e < entries + count; e++) {
            const vec value = vec_set(((const real *)panel->values)[e->slot]);
            add_to_row(c, e->row, vec_set(c.alpha), value * load_row(c, e->col));
            if (mirrored)
                add_to_row(c, e->col, vec_set(c.alpha), value * load_row(c, e->row));
        }
    }
}

/* For an encoding with no kernel here. */
static void multiply_entries(tw_panel panel, const tw_run *run, tw_row_major in) {
    panel.runs = run;
    panel.run_count = 1;
    tw_visit_panel(&panel, REAL_PRECISION, NULL, add_entries, &in);
}

// clang-format off
#define SLICE_FORMS(apply, body)                                                                   \
    apply(body, 0) apply(body, 1) apply(body, 2) apply(body, 3) apply(body, 8) apply(body, 9)      \
    apply(body, 10) apply(body, 11) apply(body, 16) apply(body, 17) apply(body, 18) apply(body, 19)
#define DIAGONAL_FORMS(apply, body) apply(body, 0) apply(body, 1)
#define BLOCK_SHAPES(apply, body)                                                                  \
    apply(body, 2) apply(body, 3) apply(body, 4) apply(body, 5) apply(body, 6) apply(body, 7)      \
    apply(body, 8) apply(body, 9) apply(body, 10) apply(body, 11) apply(body, 12) apply(body, 13)
// clang-format on

typedef void kernel(const tw_panel *panel, const tw_run *run, tw_row_major in);

#define DEFINE(body, number)                                                                       \
    static void body##_##number(const tw_panel *panel, const tw_run *run, tw_row_major in) {       \
        body(panel, run, &in, number);                                                             \
    }
#define LIST(body, number) [number] = body##_##number,

SLICE_FORMS(DEFINE, multiply_slices)
DIAGONAL_FORMS(DEFINE, multiply_diagonals)
BLOCK_SHAPES(DEFINE, multiply_blocks)

void TW_VARIANT(tw_multiply_row_major)(const tw_panel *panel, int32_t begin, int32_t end,
                                       const tw_row_major *in) {
    static kernel *const slices[] = {SLICE_FORMS(LIST, multiply_slices)};
    static kernel *const diagonals[] = {DIAGONAL_FORMS(LIST, multiply_diagonals)};
    static kernel *const blocks[] = {BLOCK_SHAPES(LIST, multiply_blocks)};
    for (int32_t i = begin; i < end; i++) {
        const tw_run *run = &panel->runs[i];
        if (run->encoding == TW_ENCODING_SLICES)
            slices[run->form & ~TW_SLICE_IN_ORDER](panel, run, *in);
        else if (run->encoding == TW_ENCODING_DIAGONALS)
            diagonals[run->form](panel, run, *in);
        else if (run->encoding == TW_ENCODING_BLOCKS)
            blocks[2 * tw_block_height(run->form) + (run->form & TW_FORM_MIRRORED)](panel, run,
                                                                                    *in);
        else
            multiply_entries(*panel, run, *in);
    }
}
