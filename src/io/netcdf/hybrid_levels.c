/* Finding a file with hybrid coefficients, and telling which of them belong to each level. */
#include "io/netcdf/levels.h"

#include "base/memory.h"
#include "io/netcdf/coefficients.h"
#include "io/netcdf/level_table.h"
#include "io/netcdf/local_path.h"

#include <math.h>
#include <stdio.h>

typedef struct hunt {
    const tw_level_search *search;
    tw_levels *levels;
    bool counts_upward;
    int64_t model_levels; /* by GRIB's header, or 0 */
    tw_coefficients found;
    int64_t sources[TW_MAX_LEVELS];
} hunt;

static tw_status refuse_mismatch(const hunt *state, const char *path, int64_t available) {
    const tw_piece *u = state->search->u;
    return tw_fail(TW_BAD_INPUT,
                   "%s: the coefficients here, for %ld levels, do not match the %ld levels of '%s' "
                   "in %s; give those of its model with --coefficients FILE",
                   path, (long)available, (long)state->search->order->count, u->name.text, u->path);
}

/* Finds each level among those of a whole model, which are listed from the top down: by its number
 * if it has one, or else by its rank if all are there. */
static bool match_by_number(hunt *state, int64_t available) {
    const tw_order *order = state->search->order;
    if (!order->keys || (state->model_levels > 0 && state->model_levels != available))
        return false;
    bool numbered = true;
    for (int64_t k = 0; k < order->count; k++)
        numbered &= order->keys[k] == floor(order->keys[k]) && order->keys[k] >= 1 &&
                    order->keys[k] <= (double)available;
    for (int64_t k = 0; k < order->count; k++) {
        int64_t rank = 0;
        for (int64_t other = 0; other < order->count; other++)
            rank += order->keys[other] < order->keys[k];
        rank = numbered ? (int64_t)order->keys[k] - 1 : rank;
        /* Keys that are not numbers are pressures of some kind, and so grow downward. */
        state->sources[k] = numbered && state->counts_upward ? available - 1 - rank : rank;
    }
    return numbered || order->count == available;
}

static tw_status match_by_label(hunt *state, bool *matched) {
    const tw_coefficients *found = &state->found;
    tw_order labels;
    tw_status status = tw_order_create(found->middles.count, &labels);
    if (status == TW_OK)
        status = tw_order_read_keys(&labels, found->coordinate, found->dimension, false);
    *matched = status == TW_OK && tw_order_match(state->search->order, &labels, state->sources) < 0;
    tw_order_free(&labels);
    return status;
}

static bool has_labels(const hunt *state) {
    tw_shape shape = tw_shape_of(state->found.coordinate);
    return state->search->order->keys && shape.rank == 1 &&
           shape.dimensions[0] == state->found.dimension &&
           shape.lengths[0] == state->found.middles.count;
}

/* `aligned` says that the middles run along the winds' own dimension. */
static tw_status assign(hunt *state, const char *path, bool aligned) {
    tw_coefficients *found = &state->found;
    int64_t count = state->search->order->count;
    if (found->middles.count == 0 && found->edges.count < 2)
        return TW_OK;
    /* Plain names like a and b are also given to edges, which show by reaching the ground. */
    if (!aligned && found->edges.count == 0 && found->middles.count > 1 &&
        fmax(found->middles.at[0].b, found->middles.at[found->middles.count - 1].b) == 1) {
        found->edges = found->middles;
        found->middles.count = 0;
    }
    tw_sort_hybrids(&found->edges);
    tw_status status = TW_OK;
    bool matched = aligned && found->middles.count == count;
    const bool labelled = !matched && found->middles.count > 0 && has_labels(state);
    if (labelled)
        status = match_by_label(state, &matched);
    /* Labels may be pressures where the winds have level numbers, but never for as many levels. */
    if (status == TW_OK && !matched && (!labelled || found->middles.count > count)) {
        if (found->middles.count == 0)
            tw_middles_between(&found->edges, &found->middles);
        tw_sort_hybrids(&found->middles);
        matched = match_by_number(state, found->middles.count);
        aligned = false;
    }
    if (status != TW_OK || !matched)
        return status != TW_OK ? status : refuse_mismatch(state, path, found->middles.count);
    tw_layers *layers = &state->levels->layers;
    for (int64_t k = 0; k < count; k++)
        layers->middles.at[k] = found->middles.at[aligned ? k : state->sources[k]];
    layers->middles.count = count;
    layers->edges = found->edges;
    (void)snprintf(state->levels->source.text, sizeof(tw_words), "%s", path);
    return TW_OK;
}

/* The file's own hybrid coordinate, which names its coefficients; it may be absent. */
static tw_variable longest_formula(tw_variable global) {
    int best = TW_ABSENT;
    int64_t most = 1;
    for (int id = 0, count = tw_variable_count(global); id < count; id++) {
        tw_variable level = tw_beside(global, id);
        tw_shape shape = tw_shape_of(level);
        if (shape.rank == 1 && shape.lengths[0] > most && tw_names_coefficients(level)) {
            best = id;
            most = shape.lengths[0];
        }
    }
    return tw_beside(global, best);
}

static tw_status try_file(hunt *state, tw_shelf *shelf, int64_t file) {
    tw_variable global;
    tw_status status = tw_shelf_take(shelf, file, &global);
    if (status != TW_OK)
        return status;
    status =
        tw_read_coefficients(tw_beside(global, TW_ABSENT), longest_formula(global), &state->found);
    return status == TW_OK ? assign(state, global.path, false) : status;
}

static tw_status try_option(hunt *state, const char *path) {
    char local[PATH_MAX];
    tw_status status = tw_local_path(path, local);
    if (status == TW_OK && !tw_looks_like_netcdf(local)) {
        status = tw_read_level_table(local, path, &state->found.edges);
        return status == TW_OK ? assign(state, path, false) : status;
    }
    tw_shelf shelf = {0};
    if (status == TW_OK)
        status = tw_shelf_create(&path, 1, &shelf);
    if (status == TW_OK)
        status = try_file(state, &shelf, 0);
    tw_shelf_free(&shelf);
    if (status == TW_OK && state->levels->layers.middles.count == 0)
        return tw_fail(TW_BAD_INPUT,
                       "%s: the file has no hybrid coefficients, such as hyam and hybm, hyai and "
                       "hybi, or ap and b",
                       path);
    return status;
}

/* The other files of the series are like the first, and there may be thousands. */
static bool is_of_series(const tw_catalog *catalog, int64_t file, int64_t *cursor) {
    while (*cursor < catalog->count && catalog->pieces[*cursor].file < file)
        ++*cursor;
    return *cursor < catalog->count && catalog->pieces[*cursor].file == file &&
           catalog->pieces[*cursor].quantity == TW_WIND_U;
}

static tw_status try_inputs(hunt *state, tw_variable u, tw_variable level) {
    const tw_level_search *search = state->search;
    tw_status status = tw_read_coefficients(u, level, &state->found);
    if (status == TW_OK)
        status =
            assign(state, u.path, state->found.dimension == search->u->axes.of[TW_LEVEL].dimension);
    for (int64_t file = 0, cursor = 0; status == TW_OK && file < search->shelf->count; file++)
        if (state->levels->layers.middles.count == 0 &&
            !is_of_series(search->catalog, file, &cursor))
            status = try_file(state, search->shelf, file);
    return status;
}

tw_status tw_find_hybrid_levels(const tw_level_search *search, tw_levels *levels) {
    tw_variable u;
    tw_status status = tw_take_piece(search->shelf, search->u, &u);
    if (status != TW_OK)
        return status;
    hunt *state = tw_allocate_zeroed(1, sizeof *state);
    if (!state)
        return tw_fail_memory("the levels");
    tw_variable level = tw_beside(u, search->u->axes.of[TW_LEVEL].coordinate);
    state->search = search;
    state->levels = levels;
    state->counts_upward = tw_says(level, "positive", "up");
    state->model_levels = (int64_t)fmax(0, fmin(tw_attribute_number(u, "GRIB_NV", 0), 1e6)) / 2 - 1;
    levels->kind = TW_HYBRID_LEVELS;
    status = search->coefficients ? try_option(state, search->coefficients)
                                  : try_inputs(state, u, level);
    tw_free(state);
    return status;
}
