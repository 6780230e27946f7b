#include "sparse/writer.h"

#include "base/arithmetic.h"
#include "base/memory.h"
#include "sparse/costs.h"
#include "sparse/value_table.h"

/* Kernels load four values where fewer are left. */
enum { OVER_READ = 4, FIRST_CAPACITY = 4096 };

static bool reserve(tw_pool *pool, int64_t extra, size_t size) {
    if (pool->data && pool->count + extra <= pool->capacity)
        return true;
    int64_t capacity = tw_max(2 * pool->count + extra, FIRST_CAPACITY / (int64_t)size);
    void *data = tw_allocate(capacity, size);
    if (!data)
        return false;
    if (pool->data)
        memcpy(data, pool->data, pool->count * size);
    tw_free(pool->data);
    *pool = (tw_pool){data, pool->count, capacity};
    return true;
}

void tw_writer_reset(tw_writer *writer, const double *table, int table_count) {
    writer->runs.count = writer->words.count = writer->values.count = 0;
    writer->cycles = 0;
    writer->rows = writer->covering_runs = writer->own_runs = 0;
    writer->may_share = writer->has_shared = false;
    memset(writer->uses, 0, sizeof writer->uses);
    if (table_count == 0)
        return;
    memset(writer->known, 0, sizeof writer->known);
    writer->out_of_memory |= !reserve(&writer->values, table_count, sizeof(double));
    if (!writer->out_of_memory) {
        memcpy(writer->values.data, table, table_count * sizeof(double));
        writer->values.count = table_count;
    }
}

void tw_writer_free(tw_writer *writer) {
    tw_free(writer->runs.data);
    tw_free(writer->words.data);
    tw_free(writer->values.data);
}

static bool has_lines(const tw_unit *unit) {
    return unit->encoding == TW_ENCODING_DIAGONALS ||
           (unit->encoding == TW_ENCODING_SLICES &&
            tw_slice_values_of(unit->form) == TW_VALUES_PLAIN);
}

bool tw_writer_begin(tw_writer *writer, tw_unit *unit) {
    tw_pool *values = &writer->values;
    if (!reserve(&writer->runs, 1, sizeof(tw_run)) ||
        !reserve(&writer->words, unit->word_count, sizeof(uint16_t)) ||
        !reserve(values, unit->value_count + writer->lanes, sizeof(double))) {
        writer->out_of_memory = true;
        return false;
    }
    while (has_lines(unit) && (values->count & (writer->lanes - 1)))
        ((double *)values->data)[values->count++] = 0;
    unit->words = (uint16_t *)writer->words.data + writer->words.count;
    unit->values = (double *)values->data + values->count;
    return true;
}

static bool has_words_of(const tw_writer *writer, const tw_run *run, const tw_unit *unit) {
    return memcmp((const uint16_t *)writer->words.data + run->index_at, unit->words,
                  unit->word_count * sizeof(uint16_t)) == 0;
}

/* The latest run, if it has the unit's form and length. */
static tw_run *similar_run(const tw_writer *writer, const tw_unit *unit) {
    if (writer->runs.count == writer->covering_runs) /* those must stay as they are */
        return NULL;
    tw_run *run = (tw_run *)writer->runs.data + writer->runs.count - 1;
    bool similar =
        run->encoding == unit->encoding && run->form == unit->form && run->steps == unit->steps;
    return similar ? run : NULL;
}

static bool continues_indices(const tw_run *run, const tw_unit *unit) {
    if (run->units == UINT16_MAX)
        return false;
    if (unit->encoding == TW_ENCODING_DIAGONALS)
        return run->first_row + run->units * unit->rows == unit->first_row;
    return run->first_row == unit->first_row && run->first_col == unit->first_col;
}

/* Where the unit's values stand already; or else their own place, which is remembered. */
static int64_t find_values(tw_writer *writer, const tw_unit *unit) {
    uint64_t sum = 0, hash = 0;
    for (int64_t i = 0; i < unit->value_count; i++) {
        sum += tw_bits_of(unit->values[i]) >> 20;
        hash += sum;
    }
    size_t slot = (hash * UINT64_C(0x9e3779b97f4a7c15) >> 32) % TW_KNOWN_UNITS;
    const double *earlier = (const double *)writer->values.data + writer->known[slot].at;
    if (writer->known[slot].count != unit->value_count ||
        memcmp(earlier, unit->values, unit->value_count * sizeof(double)) != 0) {
        writer->known[slot].at = (uint32_t)writer->values.count;
        writer->known[slot].count = (uint32_t)unit->value_count;
    }
    return writer->known[slot].at;
}

static bool continues_values(const tw_writer *writer, const tw_run *run, const tw_unit *unit) {
    return unit->encoding == TW_ENCODING_CBCOO ||
           (!run->repeats &&
            run->value_at + run->units * unit->value_count == writer->values.count);
}

/* Chooses where the unit's values are, and clears `run` if the unit cannot then extend it. */
static int64_t place_values(tw_writer *writer, tw_run **run, const tw_unit *unit) {
    if (unit->value_count == 0)
        return 0;
    int64_t fresh = writer->values.count;
    bool may_share = writer->may_share && unit->encoding != TW_ENCODING_CBCOO;
    tw_run *last = *run;
    if (may_share && last && (last->repeats || last->units == 1) &&
        memcmp((const double *)writer->values.data + last->value_at, unit->values,
               unit->value_count * sizeof(double)) == 0) {
        last->repeats = true;
        return last->value_at;
    }
    int64_t at = may_share ? find_values(writer, unit) : fresh;
    /* Sharing less than a line does not pay for the new run. */
    if (last && continues_values(writer, last, unit) &&
        (at == fresh || unit->value_count < writer->lanes))
        return fresh;
    *run = NULL;
    return at;
}

static void count_use(tw_writer *writer, const tw_unit *unit, int64_t bytes) {
    tw_encoding_use *use = &writer->uses[unit->encoding];
    use->entries += unit->entries * (unit->form & TW_FORM_MIRRORED ? 2 : 1);
    use->blocks += unit->steps;
    use->bytes += bytes;
    writer->cycles += unit->cycles;
    writer->rows += unit->rows;
}

static int64_t pool_bytes(const tw_writer *writer) {
    return writer->runs.count * (int64_t)sizeof(tw_run) + writer->words.count * 2 +
           writer->values.count * writer->real_bytes;
}

void tw_writer_commit(tw_writer *writer, const tw_unit *unit) {
    int64_t bytes_before = pool_bytes(writer);
    tw_run *run = similar_run(writer, unit);
    bool is_diagonal = unit->encoding == TW_ENCODING_DIAGONALS;
    bool same_words = run && is_diagonal && has_words_of(writer, run, unit);
    int64_t index_at = same_words ? run->index_at : writer->words.count;
    if (run && (is_diagonal != same_words || !continues_indices(run, unit)))
        run = NULL;
    int64_t value_at = place_values(writer, &run, unit);
    bool fresh_values = unit->value_count > 0 && value_at == writer->values.count;
    if (!run) {
        run = (tw_run *)writer->runs.data + writer->runs.count++;
        *run = (tw_run){.index_at = (uint32_t)index_at,
                        .value_at = (uint32_t)value_at,
                        .first_col = (int32_t)unit->first_col,
                        .first_row = (uint16_t)unit->first_row,
                        .steps = (uint16_t)unit->steps,
                        .form = (uint8_t)unit->form,
                        .encoding = unit->encoding};
        writer->cycles += TW_RUN_CYCLES;
        writer->own_runs += !(unit->form & TW_FORM_MIRRORED);
    }
    run->units++;
    writer->words.count += same_words ? 0 : unit->word_count;
    writer->values.count += fresh_values ? unit->value_count : 0;
    writer->has_shared |= !fresh_values || unit->value_count < unit->entries;
    count_use(writer, unit, pool_bytes(writer) - bytes_before);
}

int64_t tw_writer_bytes(const tw_writer *writer) {
    int64_t over_read = writer->runs.count ? OVER_READ * writer->real_bytes : 0;
    return tw_round_up(pool_bytes(writer) + over_read, TW_LINE_BYTES);
}

static char *append(char *to, const tw_pool *pool, size_t size) {
    return pool->count ? mempcpy(to, pool->data, pool->count * size) : to;
}

void tw_writer_copy(const tw_writer *writer, void *to, tw_panel *panel) {
    panel->run_count = (int32_t)writer->runs.count;
    panel->covering_runs = writer->covering_runs;
    panel->own_runs = writer->own_runs;
    if (panel->run_count == 0)
        return;
    const double *values = writer->values.data;
    if (writer->real_bytes == sizeof(double))
        append(to, &writer->values, sizeof(double));
    else
        for (int64_t i = 0; i < writer->values.count; i++)
            ((float *)to)[i] = (float)values[i];
    char *end = (char *)to + writer->values.count * writer->real_bytes;
    size_t over_read = (size_t)OVER_READ * writer->real_bytes;
    char *runs = (char *)memset(end, 0, over_read) + over_read;
    char *words = append(runs, &writer->runs, sizeof(tw_run));
    append(words, &writer->words, sizeof(uint16_t));
    panel->values = to;
    panel->runs = (const tw_run *)runs;
    panel->indices = (const uint16_t *)words;
}
