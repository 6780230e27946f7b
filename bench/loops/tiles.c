/* The experiment of Kraska, Wierciński and Kamińska: run time against the footprint of a tile. */
#include "harness/record.h"
#include "harness/statistics.h"
#include "loops/prediction.h"
#include "report/progress.h"
#include "report/table.h"

#include <string.h>

enum { MOST_TILES = 16, ROUNDS = 7, QUICK_ROUNDS = 2 };

/* Those from 16 to 90 are the paper's. */
static const int64_t tile_sides[] = {4, 8, 16, 32, 48, 64, 80, 90, 128, 192, 256};
static const int64_t quick_sides[] = {16, 48, 90};

/* The kernel's first size is the side of its arrays, and its last is that of a tile. */
typedef struct experiment {
    const char *function, *sizes;
    int tile_depth; /* of the outermost loop within a tile */
} experiment;

static const experiment experiments[] = {
    {"seidel_tiled", "/N=500/STEPS=25", 3},
    {"jacobi_tiled", "/N=1000/PASSES=50", 3},
    {"gemm_tiled", "/n=512", 3},
    {"transpose_tiled", "/n=3000", 2},
    {"transpose_tiled", "/n=2048", 2},
};

typedef struct tiling {
    int64_t side;
    tw_prediction prediction;
    uint64_t hash;
    double samples[ROUNDS];
} tiling;

typedef struct series {
    tw_kernel kernel;
    int tile_depth, count;
    int rounds;                 /* 0 without times */
    tiling tilings[MOST_TILES]; /* in the last, one tile is the whole array */
} series;

static tw_text series_name(tw_kernel kernel) {
    kernel.size_count--;
    return tw_kernel_name(&kernel);
}

static tw_kernel tiled(const series *s, int index) {
    tw_kernel kernel = s->kernel;
    kernel.sizes[kernel.size_count - 1].value = s->tilings[index].side;
    return kernel;
}

static void choose_tiles(series *s, bool quick) {
    const int64_t *sides = quick ? quick_sides : tile_sides, whole = s->kernel.sizes[0].value;
    const size_t count = (quick ? sizeof quick_sides : sizeof tile_sides) / sizeof *sides;
    for (size_t i = 0; i < count && sides[i] < whole; i++)
        s->tilings[s->count++].side = sides[i];
    s->tilings[s->count++].side = whole;
}

static tw_path program_of(const tw_workshop *workshop, int index) {
    return tw_workshop_path(workshop, tw_text_of("program-%d", index).text);
}

/* The tilings take turns, so that a slow spell of the machine falls on all alike. */
static tw_status time_series(tw_workshop *workshop, series *s, int rounds) {
    tw_status status = TW_OK;
    for (int turn = 0; turn < rounds * s->count && status == TW_OK; turn++) {
        const int round = turn / s->count, index = turn % s->count;
        const tw_kernel kernel = tiled(s, index);
        const tw_path program = program_of(workshop, index);
        tw_kernel_run run = {0};
        tw_progress_show("%s, round %d of %d", tw_kernel_name(&kernel).text, round + 1, rounds);
        if (round == 0)
            status = tw_workshop_build(workshop, &kernel, &program);
        if (status == TW_OK)
            status = tw_workshop_run(workshop, &program, NULL, &run);
        s->tilings[index].samples[round] = run.seconds;
        s->tilings[index].hash = run.hash;
    }
    s->rounds = status == TW_OK ? rounds : 0;
    return status;
}

static void record_tiling(const series *s, const tiling *t, json_t *record) {
    const bool is_modelled = !*t->prediction.fault.text;
    tw_json_set_count(record, "tile", t->side);
    if (is_modelled) {
        tw_json_set_number(record, "footprint_bytes", t->prediction.footprint_bytes[s->tile_depth]);
        tw_json_set_number(record, "cache_share", t->prediction.cache_share[s->tile_depth]);
        tw_json_set_number(record, "predicted_seconds", t->prediction.run_seconds);
    }
    if (s->rounds == 0)
        return;
    const tw_summary time = tw_summarise(t->samples, s->rounds);
    tw_json_set_number(record, "seconds", time.median);
    tw_json_set_number(record, "seconds_low", time.low);
    tw_json_set_number(record, "seconds_high", time.high);
    tw_json_set_flag(record, "same_bits", t->hash == s->tilings[s->count - 1].hash);
}

/* Marks the tiling with the least figure, and returns it; null if none has that figure. */
static json_t *mark_least(const json_t *tilings, const char *figure, const char *mark) {
    json_t *record, *least = NULL;
    size_t i;
    json_array_foreach(tilings, i, record) {
        if (tw_number_at(record, figure) < (least ? tw_number_at(least, figure) : INFINITY))
            least = record;
    }
    if (least)
        tw_json_set_flag(least, mark, true);
    return least;
}

static void record_series(const series *s, json_t *item) {
    tw_json_set_text(item, "name", series_name(s->kernel).text);
    json_t *tilings = tw_json_add_array(item, "tiles");
    for (const tiling *t = s->tilings; t < s->tilings + s->count; t++) {
        record_tiling(s, t, tw_json_append_object(tilings));
        if (*t->prediction.fault.text)
            tw_json_set_text(item, "note", t->prediction.fault.text);
    }
    const json_t *predicted = mark_least(tilings, "predicted_seconds", "predicted_best");
    const json_t *measured = mark_least(tilings, "seconds", "measured_best");
    tw_json_set_number(item, "loss",
                       tw_number_at(predicted, "seconds") / tw_number_at(measured, "seconds") - 1);
}

static tw_status measure_one_thread(tw_ceilings *ceilings) {
    const int threads = tw_threads();
    tw_set_threads(1);
    const tw_status status = tw_machine_measure(ceilings);
    tw_set_threads(threads);
    return status;
}

/* `ceilings` are measured when first needed. */
static tw_status run_series(tw_board *board, series *s, tw_ceilings *ceilings) {
    tw_loops_bench *bench = tw_loops_bench_of(board);
    const bool quick = board->settings->quick;
    const tw_status status = ceilings->threads ? TW_OK : measure_one_thread(ceilings);
    if (status != TW_OK)
        return status;
    choose_tiles(s, quick);
    for (int i = 0; i < s->count; i++) {
        const tw_kernel kernel = tiled(s, i);
        tw_progress_show("%s", tw_kernel_name(&kernel).text);
        s->tilings[i].prediction = tw_predict(
            bench, &kernel, (tw_analysis_options){.ceilings = ceilings, .without_advice = true});
    }
    if (tw_enter_tool(board, "cc") &&
        time_series(&bench->workshop, s, quick ? QUICK_ROUNDS : ROUNDS) != TW_OK)
        tw_record_skip(board, series_name(s->kernel).text, tw_last_error());
    record_series(s, tw_json_append_object(board->cases));
    return TW_OK;
}

/* Sizes from the command line replace those of all the kernel's experiments. */
static tw_status run_input(tw_board *board, const tw_kernel_input *input, tw_ceilings *ceilings) {
    tw_status status = TW_OK;
    for (size_t i = 0; i < sizeof experiments / sizeof *experiments && status == TW_OK; i++) {
        if (input->kernel.path || strcmp(experiments[i].function, input->kernel.function) != 0)
            continue;
        series s = {.kernel = input->kernel, .tile_depth = experiments[i].tile_depth};
        if (input->is_resized)
            return run_series(board, &s, ceilings);
        status = tw_kernel_resize(&s.kernel, experiments[i].sizes);
        if (status == TW_OK)
            status = run_series(board, &s, ceilings);
    }
    return status;
}

static tw_status run(tw_board *board) {
    const tw_kernel_inputs *inputs = &tw_loops_bench_of(board)->inputs;
    tw_ceilings ceilings = {0};
    tw_status status = TW_OK;
    for (int i = 0; i < inputs->count && status == TW_OK; i++)
        if (tw_input_is_chosen(board->settings->only, &inputs->items[i]))
            status = run_input(board, &inputs->items[i], &ceilings);
    return status;
}

static void add_tiling(tw_table *table, const json_t *tile, bool is_whole) {
    const double bytes = tw_number_at(tile, "footprint_bytes"),
                 seconds = tw_number_at(tile, "seconds");
    const json_t *same = json_object_get(tile, "same_bits");
    tw_table_row(
        table, is_whole ? "none" : tw_text_of("%.0f", tw_number_at(tile, "tile")).text,
        isnan(bytes) ? "-" : tw_text_count(llround(bytes)).text,
        isnan(bytes) ? "-" : tw_text_of("%.1f%%", 100 * tw_number_at(tile, "cache_share")).text,
        tw_text_seconds(tw_number_at(tile, "predicted_seconds")).text,
        tw_text_seconds(seconds).text,
        isnan(seconds) ? "-"
                       : tw_text_of("%.2f-%.2f", tw_number_at(tile, "seconds_low") / seconds,
                                    tw_number_at(tile, "seconds_high") / seconds)
                             .text,
        !same || is_whole    ? "-"
        : json_is_true(same) ? "same"
                             : "other",
        tw_best_tile_mark(tile));
}

const char *tw_best_tile_mark(const json_t *tile) {
    static const char *const marks[] = {"", "predicted best", "measured best",
                                        "predicted and measured best"};
    return marks[json_is_true(json_object_get(tile, "predicted_best")) +
                 2 * json_is_true(json_object_get(tile, "measured_best"))];
}

static void print_series(const json_t *item, FILE *stream) {
    const json_t *tiles = json_object_get(item, "tiles"), *tile;
    tw_table table = {.align = "rrrrrrll", .indent = 2};
    tw_table_row(&table, "tile", "footprint, B", "of L1", "predicted", "measured", "interval",
                 "bits");
    size_t i;
    json_array_foreach(tiles, i, tile) {
        add_tiling(&table, tile, i + 1 == json_array_size(tiles));
    }
    fprintf(stream, "%s\n", tw_text_at(item, "name"));
    tw_table_print(&table, stream);
    if (tw_number_at(item, "loss") > 0)
        fprintf(stream, "  The predicted best takes %.1f%% longer than the measured best.\n",
                100 * tw_number_at(item, "loss"));
    fputc('\n', stream);
}

static void print(const json_t *record, bool verbose, FILE *stream) {
    (void)verbose;
    size_t i;
    const json_t *item;
    json_array_foreach(json_object_get(record, "cases"), i, item) { print_series(item, stream); }
    fputs("Where a tiling gives other bits than the plain loop, it reorders dependent "
          "iterations.\n\n",
          stream);
    tw_print_loop_notes(record, stream);
}

const tw_suite tw_tiles_suite = {
    .name = "tiles",
    .title = "Run time against the footprint of a tile, on one thread",
    .run = run,
    .print = print,
};
