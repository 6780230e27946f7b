/* WRF's levels. Their dry pressure is C3 (ps - P_TOP) + C4 + P_TOP, where before version 4 the
 * coefficient C3 was eta and C4 was 0. */
#include "io/netcdf/levels.h"

#include "base/memory.h"
#include "io/netcdf/coefficients.h"

typedef struct scratch {
    double c3[2 * TW_MAX_LEVELS], c4[2 * TW_MAX_LEVELS];
} scratch;

static bool any_above_zero(const double *values, int64_t count) {
    for (int64_t k = 0; k < count; k++)
        if (values[k] > 0)
            return true;
    return false;
}

/* Leaves the list empty if the file has none of these. */
static tw_status read_levels(tw_variable eta, tw_variable c3, tw_variable c4, double top,
                             scratch *values, tw_hybrids *list) {
    int64_t count = 0, c4_count = 0;
    int dimension;
    tw_status status = TW_OK;
    if (tw_exists(c3) && tw_exists(c4)) {
        status = tw_read_list(c3, values->c3, &count, &dimension);
        if (status == TW_OK)
            status = tw_read_list(c4, values->c4, &c4_count, &dimension);
    }
    /* Version 3.9 writes zeros when it is built without the hybrid coordinate. */
    bool hybrid = status == TW_OK && count == c4_count && any_above_zero(values->c3, count);
    if (status == TW_OK && !hybrid) {
        count = 0;
        status = tw_exists(eta) ? tw_read_list(eta, values->c3, &count, &dimension) : TW_OK;
    }
    for (list->count = 0; status == TW_OK && list->count < count; list->count++) {
        double b = values->c3[list->count];
        list->at[list->count] =
            (tw_hybrid){top * (1 - b) + (hybrid ? values->c4[list->count] : 0), b};
    }
    return status;
}

static tw_status read_all(tw_variable u, scratch *values, tw_levels *levels) {
    tw_layers *layers = &levels->layers;
    tw_status status = tw_read_pressure(tw_named(u, "P_TOP"), &levels->model_top);
    if (status == TW_OK)
        status = read_levels(tw_named(u, "ZNU"), tw_named(u, "C3H"), tw_named(u, "C4H"),
                             levels->model_top, values, &layers->middles);
    if (status == TW_OK)
        status = read_levels(tw_named(u, "ZNW"), tw_named(u, "C3F"), tw_named(u, "C4F"),
                             levels->model_top, values, &layers->edges);
    if (status == TW_OK && layers->middles.count == 0)
        tw_middles_between(&layers->edges, &layers->middles);
    return status;
}

/* Whether the highest layer of the file is the highest of the model. */
static bool reaches_model_top(const tw_levels *levels) {
    const tw_layers *layers = &levels->layers;
    bool has_top = false;
    for (int64_t k = 0; k < layers->edges.count; k++)
        has_top |= tw_usual_pressure(layers->edges.at[k]) <= levels->model_top + 1;
    return has_top && layers->edges.count == layers->middles.count + 1;
}

tw_status tw_find_eta_levels(tw_variable u, const tw_axis *axis, tw_levels *levels) {
    if (!tw_exists(tw_named(u, "P_TOP")))
        return TW_OK;
    scratch *values = tw_allocate(1, sizeof *values);
    tw_status status = values ? read_all(u, values, levels) : tw_fail_memory("the levels");
    tw_free(values);
    tw_layers *layers = &levels->layers;
    if (status != TW_OK || layers->middles.count != axis->length) {
        layers->middles.count = layers->edges.count = 0;
        return status;
    }
    levels->kind = TW_ETA_LEVELS;
    layers->has_lid = reaches_model_top(levels);
    return TW_OK;
}
