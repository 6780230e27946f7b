#include "sparse/encoder.h"

#include "base/arithmetic.h"
#include "base/memory.h"

/* How one try at a band weighs things. */
typedef struct attempt {
    const tw_band *band;
    tw_costs costs;
    bool expects_sharing;
} attempt;

static int64_t scratch_cells(const tw_plan *plan) {
    return TW_SCRATCH_CELLS * (plan->most_entries + plan->most_rows) + TW_SCRATCH_SPARE +
           2 * (plan->csr->cols / TW_WORD_RANGE);
}

/* In 8-byte cells: starts, values and columns. A renumbered band is never longer than a tile. */
static int64_t renumbered_cells(const tw_plan *plan) {
    return plan->numbering ? plan->most_rows + 1 + 2 * plan->most_entries : 0;
}

static tw_csr lay_out_renumbered(const tw_plan *plan, int64_t *cells) {
    tw_csr csr = {.cols = plan->csr->cols, .precision = plan->csr->precision};
    csr.starts = cells;
    csr.values = csr.own_values = cells + plan->most_rows + 1;
    csr.columns = csr.own_columns = cells + plan->most_rows + 1 + plan->most_entries;
    return csr;
}

int64_t tw_encoder_bytes(const tw_plan *plan) {
    return (int64_t)sizeof(tw_encoder) + renumbered_cells(plan) * (int64_t)sizeof(int64_t) +
           plan->most_entries * (int64_t)sizeof(double) +
           (plan->most_entries + 2 * plan->most_rows + scratch_cells(plan)) *
               (int64_t)sizeof(int32_t);
}

tw_encoder *tw_encoder_create(const tw_plan *plan) {
    tw_encoder *encoder = tw_allocate(tw_encoder_bytes(plan), 1);
    if (!encoder)
        return NULL;
    *encoder = (tw_encoder){
        .plan = plan, .writer = {.lanes = plan->costs.lanes, .real_bytes = plan->costs.real_bytes}};
    if (plan->numbering)
        encoder->renumbered = lay_out_renumbered(plan, (int64_t *)(encoder + 1));
    tw_tile *tile = &encoder->tile;
    tile->values = (double *)(encoder + 1) + renumbered_cells(plan);
    tile->columns = (int32_t *)(tile->values + plan->most_entries);
    tile->starts = tile->columns + plan->most_entries;
    tile->lengths = tile->starts + plan->most_rows;
    tile->scratch = tile->lengths + plan->most_rows;
    tile->windowed = plan->traits.windowed;
    tile->node_size = plan->traits.node_size;
    return encoder;
}

void tw_encoder_free(tw_encoder *encoder) {
    if (encoder)
        tw_writer_free(&encoder->writer);
    tw_free(encoder);
}

static void price_tile(tw_encoder *encoder, const attempt *a, bool few_values) {
    tw_tile *tile = &encoder->tile;
    const tw_costs *costs = tile->costs = &a->costs;
    double plain =
        tw_cost(costs, tw_slice_entry_cycles(tile->mirrored, false), 2 + costs->real_bytes);
    double coded = tw_cost(costs, tw_slice_entry_cycles(tile->mirrored, true), 3);
    /* Decoding is worth a little time, for the cache that it leaves to others; but not with a
     * single value, as nearly all slices are stepwise then. */
    double leeway = encoder->table.count > 2 ? TW_SMALLER_LEEWAY : 1;
    bool use_codes =
        few_values && (coded < leeway * plain || encoder->plan->options.share_values == TW_ALWAYS);
    tile->table = use_codes ? &encoder->table : NULL;
    tile->entry_cost = use_codes ? coded : plain;
    tile->row_cost = tw_cost(costs, tw_slice_row_cycles(tile->mirrored, false), 2);
    tile->value_bytes = costs->real_bytes;
    if (few_values && a->expects_sharing) {
        tile->value_bytes /= 8;
        tile->entry_cost = tw_cost(costs, tw_slice_entry_cycles(tile->mirrored, false), 2);
    }
    encoder->writer.may_share = few_values;
}

/* What an encoding would save, judged on a few stretches of rows. */
static double sample_saving(tw_tile *tile, tw_encoding encoding) {
    enum { STRETCHES = 2, SAMPLED_SHARE = 16 };
    const int32_t multiple = encoding == TW_ENCODING_DIAGONALS
                                 ? tw_diagonal_height(tile->costs->lanes, tile->mirrored)
                                 : 16;
    int32_t length = (int32_t)tw_round_up(tile->rows / (STRETCHES * SAMPLED_SHARE) + 1, multiple);
    if (tile->rows < 2 * STRETCHES * length)
        return tw_encodings[encoding]->encode(tile, 0, tile->rows, NULL);
    double saving = 0;
    for (int32_t i = 0; i < STRETCHES; i++) {
        int32_t middle = tile->rows * (2 * i + 1) / (2 * STRETCHES);
        int32_t begin = (middle - length / 2) / multiple * multiple;
        saving += tw_encodings[encoding]->encode(tile, begin, begin + length, NULL);
    }
    return saving * tile->rows / (STRETCHES * length);
}

/* The encoding that saves most goes first. The others that saved anything are tried again on what
 * it leaves. */
static void encode_structure(tw_tile *tile, tw_writer *writer) {
    bool rejected[TW_ENCODING_COUNT] = {[TW_ENCODING_AUTO] = true, [TW_ENCODING_SLICES] = true};
    const double least_saving = 0.04 * tile->entries * tile->entry_cost;
    while (tile->entries * tile->entry_cost > least_saving) {
        tw_encoding best = TW_ENCODING_AUTO;
        double best_saving = least_saving;
        for (int encoding = 0; encoding < TW_ENCODING_COUNT; encoding++) {
            double saving = rejected[encoding] ? 0 : sample_saving(tile, encoding);
            rejected[encoding] = saving <= least_saving;
            if (saving > best_saving) {
                best = encoding;
                best_saving = saving;
            }
        }
        if (best == TW_ENCODING_AUTO)
            return;
        tw_encodings[best]->encode(tile, 0, tile->rows, writer);
        rejected[best] = true;
    }
}

static bool has_empty_row(const tw_tile *tile) {
    int empty = 0;
    for (int32_t row = 0; row < tile->rows; row++)
        empty |= tile->lengths[row] == 0;
    return empty;
}

static void encode_tile(tw_tile *tile, tw_encoding named, tw_writer *writer) {
    bool may_cover = writer->runs.count == 0 && !tile->mirrored && !has_empty_row(tile);
    if (tile->forced)
        tw_encodings[named]->encode(tile, 0, tile->rows, writer);
    else
        encode_structure(tile, writer);
    tw_slices.encode(tile, 0, tile->rows, writer);
    /* Each row had entries and so is in some unit. With equal counts, none is in two. */
    if (may_cover && writer->rows == tile->rows && writer->uses[TW_ENCODING_CBCOO].entries == 0)
        writer->covering_runs = (int32_t)writer->runs.count;
}

static void encode_part(tw_encoder *encoder, const attempt *a, tw_part which) {
    const tw_plan *plan = encoder->plan;
    const tw_encoding named = plan->options.encoding;
    const int64_t *starts = a->band->csr.starts, end = starts[a->band->csr.rows];
    tw_tile *tile = &encoder->tile;
    bool few_values =
        encoder->table.count > 0 && (which != TW_DIAGONAL || encoder->table.has_diagonal);
    for (int64_t at = starts[0]; at < end; at += plan->most_entries) {
        tw_band_load(a->band, which, at, tw_min(at + plan->most_entries, end), tile);
        encoder->saw_nonfinite |= !tw_tile_clean(tile);
        price_tile(encoder, a, few_values);
        tile->forced = named != TW_ENCODING_AUTO;
        encode_tile(tile, named, &encoder->writer);
    }
}

static double try_band(tw_encoder *encoder, const attempt *a) {
    tw_writer *writer = &encoder->writer;
    tw_writer_reset(writer, encoder->table.values, encoder->table.count);
    if (a->band->mirrored || (encoder->table.count > 0 && !encoder->table.has_diagonal)) {
        encode_part(encoder, a, TW_DIAGONAL);
        encode_part(encoder, a, TW_FAR);
    } else {
        encode_part(encoder, a, TW_WHOLE);
    }
    if (a->band->mirrored)
        encode_part(encoder, a, TW_NEAR_LOWER);
    return tw_cost(&encoder->plan->costs, writer->cycles, (double)tw_writer_bytes(writer));
}

static tw_csr rows_of(const tw_encoder *encoder, const tw_band *band) {
    const tw_plan *plan = encoder->plan;
    tw_csr csr = plan->numbering ? encoder->renumbered : *plan->csr;
    csr.rows = band->end_row - band->first_row;
    if (plan->numbering)
        tw_numbering_copy_rows(plan->numbering, plan->csr, band->first_row, &csr);
    else
        csr.starts += band->first_row;
    return csr;
}

double tw_encoder_run(tw_encoder *encoder, tw_band band) {
    const tw_plan *plan = encoder->plan;
    band.csr = rows_of(encoder, &band);
    const int64_t rows = band.csr.rows, entries = tw_csr_entries(&band.csr),
                  real_bytes = plan->costs.real_bytes;
    encoder->table.count = 0;
    if (plan->options.share_values != TW_NEVER)
        tw_value_table_collect(&encoder->table, &band.csr, band.first_row);
    attempt a = {&band, plan->costs, .expects_sharing = true};
    double cost = try_band(encoder, &a);
    if (plan->options.encoding != TW_ENCODING_AUTO)
        return cost;
    /* Few values in no regular order do not repeat unit by unit, and codes may then be better. */
    a.expects_sharing = false;
    bool unshared = encoder->table.count > 0 && encoder->writer.values.count > entries / 2 + rows;
    if (unshared && plan->costs.beyond_cache)
        cost = try_band(encoder, &a);
    /* Padding must not make the matrix larger than CSR: so try again as if bytes were dear. */
    a.costs.byte_cycles = 1;
    if (tw_writer_bytes(&encoder->writer) > entries * (4 + real_bytes) + 4 * rows ||
        (unshared && plan->options.share_values == TW_ALWAYS))
        cost = try_band(encoder, &a);
    return cost;
}
