/* From sorted CSR to the tiled format. */
#include "base/arithmetic.h"
#include "base/memory.h"
#include "simd/variants.h"
#include "sparse/encoder.h"
#include "sparse/layout.h"
#include "sparse/schedule.h"
#include "sparse/survey.h"

#include <pthread.h>
#include <stdatomic.h>

TW_DEFINE_VARIANTS(tw_sparse_kernels);

enum { THREAD_ENTRIES = 8000, LONGEST_TILE = 1 << 20, FREE_WORKSPACE = 4 << 20 };
/* Shorter rows, on average, do not repay renumbering x and y. */
enum { LEAST_RENUMBERED_LENGTH = 6 };

typedef struct builder {
    tw_sparse *matrix;
    tw_plan plan;
    tw_encoder *first_encoder;
    _Atomic int64_t next_panel;
    _Atomic bool out_of_memory;
    pthread_mutex_t lock; /* guards the rest, and the matrix's arena and sums */
    int64_t entries_done, bytes_done, cycles;
} builder;

static int64_t entries_in(const tw_plan *plan, const tw_panel *panel) {
    const int64_t *starts = plan->numbering ? plan->numbering->starts : plan->csr->starts;
    return starts[panel->first_row + panel->rows] - starts[panel->first_row];
}

static int64_t csr_bytes(const tw_csr *csr) {
    return tw_csr_entries(csr) * (4 + (int64_t)tw_precision_bytes(csr->precision)) + 4 * csr->rows;
}

static tw_band band_of(const tw_sparse *matrix, int64_t panel, bool mirrored) {
    /* The inverse of how tw_layout_pieces spreads the panels. */
    int64_t piece = ((panel + 1) * matrix->info.pieces - 1) / matrix->panel_count;
    const tw_panel *p = &matrix->panels[panel];
    return (tw_band){.first_row = p->first_row,
                     .end_row = p->first_row + p->rows,
                     .mirrored = mirrored,
                     .near_begin = tw_piece_first_row(matrix, tw_max(piece - 1, 0)),
                     .near_end = tw_piece_first_row(matrix, piece + 2)};
}

/* Encodes a few stretches of rows both ways. Mirroring saves bytes and costs cycles. */
static bool mirroring_pays(builder *b) {
    enum { SAMPLES = 3, LEAST_ROWS = 96, SAMPLED_SHARE = 64 };
    const tw_sparse *matrix = b->matrix;
    int64_t rows = tw_round_up(matrix->info.rows / (SAMPLES * SAMPLED_SHARE) + 1, LEAST_ROWS);
    double costs[2] = {0, 0};
    for (int64_t i = 0; i < SAMPLES; i++)
        for (int mirrored = 0; mirrored < 2; mirrored++) {
            tw_band band =
                band_of(matrix, matrix->panel_count * (2 * i + 1) / (2 * SAMPLES), mirrored);
            band.end_row = tw_min(band.end_row, band.first_row + rows);
            costs[mirrored] += tw_encoder_run(b->first_encoder, band);
        }
    return costs[true] < TW_SMALLER_LEEWAY * costs[false];
}

static void choose_pieces(builder *b) {
    tw_sparse *matrix = b->matrix;
    tw_choice choice = matrix->options.one_triangle;
    bool mirrored = matrix->info.symmetric && matrix->panel_count > 0 && choice != TW_NEVER;
    if (mirrored) {
        tw_layout_pieces(matrix, matrix->numbering ? matrix->numbering->reach
                                                   : tw_survey_reach(b->plan.csr));
        mirrored = choice == TW_ALWAYS || (!b->plan.traits.scattered && mirroring_pays(b));
    }
    if (!mirrored)
        tw_layout_pieces(matrix, TW_NO_MIRRORING);
    matrix->info.one_triangle = mirrored;
}

/* Adds the encoder's panel to the sums, and returns its place in the arena. */
static void *admit_panel(builder *b, const tw_encoder *encoder, int64_t entries, double cost) {
    tw_sparse *matrix = b->matrix;
    const tw_writer *writer = &encoder->writer;
    const int64_t bytes = tw_writer_bytes(writer);
    pthread_mutex_lock(&b->lock);
    for (int encoding = 0; encoding < TW_ENCODING_COUNT; encoding++)
        for (int sum = 0; sum < 2; sum++) {
            tw_encoding_use *use = &matrix->info.encodings[sum ? TW_ENCODING_AUTO : encoding];
            use->entries += writer->uses[encoding].entries;
            use->blocks += writer->uses[encoding].blocks;
            use->bytes += writer->uses[encoding].bytes;
        }
    matrix->info.shares_values |= writer->has_shared;
    matrix->finite &= !encoder->saw_nonfinite;
    b->cycles += (int64_t)cost;
    b->bytes_done += bytes;
    b->entries_done += entries;
    double rest = (double)(matrix->info.entries - b->entries_done) / (double)(b->entries_done + 1);
    void *place =
        tw_arena_take(&matrix->arena, bytes, (int64_t)(1.1 * rest * (double)b->bytes_done));
    pthread_mutex_unlock(&b->lock);
    return place;
}

static bool build_panel(builder *b, tw_encoder *encoder, int64_t index) {
    tw_panel *panel = &b->matrix->panels[index];
    tw_band band = band_of(b->matrix, index, b->matrix->info.one_triangle);
    double cost = tw_encoder_run(encoder, band);
    if (encoder->writer.out_of_memory)
        return false;

    void *place = admit_panel(b, encoder, entries_in(&b->plan, panel), cost);
    if (place)
        tw_writer_copy(&encoder->writer, place, panel);
    panel->streams = b->plan.costs.streams;
    panel->windowed = b->plan.traits.windowed && b->plan.costs.beyond_cache;
    if (b->plan.csr->is_disposable && !b->plan.numbering)
        tw_csr_discard_rows(b->plan.csr, band.first_row, band.end_row);
    return place != NULL;
}

static void build_panels(void *context, int thread, int team) {
    (void)team;
    builder *b = context;
    tw_encoder *encoder = thread == 0 ? b->first_encoder : tw_encoder_create(&b->plan);
    for (int64_t panel; !b->out_of_memory && (panel = b->next_panel++) < b->matrix->panel_count;)
        if (!encoder || !build_panel(b, encoder, panel))
            b->out_of_memory = true;
    if (thread != 0)
        tw_encoder_free(encoder);
}

/* Few enough that their workspaces together stay below the size of the CSR. */
static int builder_threads(const builder *b) {
    int64_t room = tw_max(csr_bytes(b->plan.csr), FREE_WORKSPACE) / tw_encoder_bytes(&b->plan);
    return (int)tw_clamp(tw_min(room, b->matrix->panel_count), 1,
                         tw_threads_for(b->matrix->info.entries, THREAD_ENTRIES));
}

static tw_status encode_panels(tw_sparse *matrix, const tw_csr *csr, tw_traits traits) {
    builder b = {.matrix = matrix,
                 .plan = {csr, matrix->numbering, matrix->options,
                          tw_costs_for(csr->precision, csr_bytes(csr)), traits, .most_entries = 1},
                 .lock = PTHREAD_MUTEX_INITIALIZER};
    for (const tw_panel *p = matrix->panels; p < matrix->panels + matrix->panel_count; p++) {
        b.plan.most_rows = tw_max(b.plan.most_rows, p->rows);
        b.plan.most_entries = tw_clamp(entries_in(&b.plan, p), b.plan.most_entries, LONGEST_TILE);
    }
    b.first_encoder = tw_encoder_create(&b.plan);
    if (!b.first_encoder)
        return tw_fail_memory("encoding the matrix");
    choose_pieces(&b);
    tw_run_team(builder_threads(&b), build_panels, &b);
    tw_encoder_free(b.first_encoder);
    matrix->balance = tw_balance_create(tw_schedule_tasks(matrix));
    matrix->cycles = (double)b.cycles + (double)csr->rows / 4;
    matrix->info.bytes += b.bytes_done + (int64_t)sizeof *matrix +
                          matrix->panel_count * (int64_t)(sizeof(tw_panel) + sizeof(int32_t)) +
                          tw_balance_bytes(tw_schedule_tasks(matrix));
    return b.out_of_memory || !matrix->balance ? tw_fail_memory("encoding the matrix") : TW_OK;
}

static tw_status choose_numbering(tw_sparse *matrix, const tw_csr *csr, tw_traits traits) {
    tw_choice choice = matrix->options.renumber;
    bool may_pay = traits.scattered && tw_csr_entries(csr) >= LEAST_RENUMBERED_LENGTH * csr->rows;
    if (choice == TW_NEVER || (choice == TW_AUTO && !may_pay))
        return TW_OK;
    return tw_numbering_find(csr, choice == TW_ALWAYS, &matrix->numbering);
}

static tw_status build_renumbered(tw_sparse *matrix, const tw_csr *csr, tw_traits traits) {
    matrix->spare = tw_sparse_allocate_room(matrix);
    if (!matrix->spare)
        return tw_fail_memory("renumbering the matrix");
    tw_numbering *numbering = matrix->numbering;
    tw_csr outline = {.rows = csr->rows, .starts = numbering->starts};
    traits.scattered = traits.windowed = false;
    matrix->info.renumbered = true;
    matrix->info.bytes = csr->rows * (int64_t)(sizeof *numbering->outer + sizeof *numbering->inner);
    tw_status status = tw_layout_panels(matrix, &outline, traits);
    if (status == TW_OK)
        status = encode_panels(matrix, csr, traits);
    tw_free(numbering->starts);
    numbering->starts = NULL;
    return status;
}

static tw_status build_in_order(tw_sparse *matrix, const tw_csr *csr, tw_traits traits) {
    tw_status status = tw_layout_panels(matrix, csr, traits);
    return status == TW_OK ? encode_panels(matrix, csr, traits) : status;
}

tw_status tw_sparse_build(const tw_csr *csr, const tw_sparse_options *options, tw_sparse **result) {
    tw_isa isa;
    tw_status status = tw_isa_select(&isa);
    if (status != TW_OK)
        return status;
    tw_sparse *matrix = tw_allocate(1, sizeof *matrix);
    if (!matrix)
        return tw_fail_memory("the matrix");
    *matrix = (tw_sparse){.info = {.rows = csr->rows,
                                   .cols = csr->cols,
                                   .entries = tw_csr_entries(csr),
                                   .precision = csr->precision},
                          .options = *options,
                          .kernels = tw_sparse_kernels_variants[isa][csr->precision],
                          .finite = true,
                          .pattern_hash = tw_survey_pattern_hash(csr)};
    tw_traits traits = tw_survey_traits(csr);
    status = tw_survey_symmetry(csr, &matrix->info.symmetric);
    if (status == TW_OK)
        status = choose_numbering(matrix, csr, traits);
    if (status == TW_OK)
        status = (matrix->numbering ? build_renumbered : build_in_order)(matrix, csr, traits);
    if (status == TW_OK)
        *result = matrix;
    else
        tw_sparse_free(matrix);
    return status;
}
