#include "io/netcdf/layers.h"

#include <math.h>
#include <stdlib.h>

/* All in Pa. An end is closed if its edge is at the tropopause or above, or close to the ground. */
#define CLOSED_ABOVE 200.1e2
#define CLOSED_BELOW 899e2
#define DEEPEST_EDGE 1025e2
#define LONE_HALF_THICKNESS 25e2
#define HIGHEST_PRESSURE 1200e2

static int compare_hybrids(const void *first, const void *second) {
    double lower = tw_usual_pressure(*(const tw_hybrid *)first) -
                   tw_usual_pressure(*(const tw_hybrid *)second);
    return (lower > 0) - (lower < 0);
}

void tw_sort_hybrids(tw_hybrids *list) {
    qsort(list->at, (size_t)list->count, sizeof *list->at, compare_hybrids);
    int64_t kept = 0;
    for (int64_t i = 0; i < list->count; i++)
        if (i == 0 ||
            tw_usual_pressure(list->at[i]) > tw_usual_pressure(list->at[kept - 1]) * (1 + 1e-6))
            list->at[kept++] = list->at[i];
    list->count = kept;
}

static tw_hybrid blend(tw_hybrid from, tw_hybrid to, double share) {
    return (tw_hybrid){from.a + share * (to.a - from.a), from.b + share * (to.b - from.b)};
}

void tw_middles_between(const tw_hybrids *edges, tw_hybrids *middles) {
    for (middles->count = 0; middles->count + 1 < edges->count; middles->count++)
        middles->at[middles->count] =
            blend(edges->at[middles->count], edges->at[middles->count + 1], 0.5);
}

static void set_edge(tw_layers *layers, int64_t k, tw_hybrid edge) {
    layers->a[k] = edge.a;
    layers->b[k] = edge.b;
}

/* The known edge between the middles k - 1 and k, if there is just one. With more, the file leaves
 * out levels there. */
static const tw_hybrid *edge_between(const tw_layers *layers, int64_t k) {
    const tw_hybrid *found = NULL;
    for (const tw_hybrid *edge = layers->edges.at; edge < layers->edges.at + layers->edges.count;
         edge++) {
        if (compare_hybrids(edge, &layers->middles.at[k - 1]) <= 0 ||
            compare_hybrids(edge, &layers->middles.at[k]) >= 0)
            continue;
        if (found)
            return NULL;
        found = edge;
    }
    return found;
}

static tw_hybrid top_edge(const tw_layers *layers) {
    const tw_hybrid *middles = layers->middles.at, *inner = edge_between(layers, 1);
    if (inner && inner > layers->edges.at)
        return inner[-1];
    /* Scaled rather than extrapolated, so that it is above the level at any surface pressure. */
    double pressure = tw_usual_pressure(blend(middles[0], middles[1], -0.5));
    if (!layers->follow_ground || pressure <= 0)
        return (tw_hybrid){fmax(pressure, 0), 0};
    return blend((tw_hybrid){0}, middles[0], pressure / tw_usual_pressure(middles[0]));
}

static tw_hybrid bottom_edge(const tw_layers *layers) {
    int64_t last = layers->middles.count - 1;
    const tw_hybrid *middles = layers->middles.at, *inner = edge_between(layers, last);
    if (inner && inner + 1 < layers->edges.at + layers->edges.count)
        return inner[1];
    tw_hybrid edge = blend(middles[last], middles[last - 1], -0.5);
    if (layers->follow_ground)
        return edge;
    /* Half the way from 850 to 1000 hPa again would add air that no atmosphere has. */
    edge.a = fmin(edge.a, fmax(DEEPEST_EDGE, middles[last].a + LONE_HALF_THICKNESS));
    return edge;
}

static tw_status sort_middles(tw_variable variable, tw_order *order, tw_layers *layers) {
    int64_t count = layers->middles.count;
    double *pressures = layers->a; /* not needed yet */
    for (int64_t k = 0; k < count; k++) {
        pressures[k] = tw_usual_pressure(layers->middles.at[k]);
        if (!(pressures[k] > 0 && pressures[k] <= HIGHEST_PRESSURE))
            return tw_refuse(variable, "has a level at %g hPa; check the levels' units",
                             pressures[k] / 100);
    }
    tw_sort_hybrids(&layers->middles);
    if (layers->middles.count < count)
        return tw_refuse(variable, "has two levels at the same pressure");
    return tw_order_sort(order, pressures);
}

tw_status tw_make_layers(tw_variable variable, tw_order *order, tw_layers *layers) {
    tw_status status = sort_middles(variable, order, layers);
    if (status != TW_OK)
        return status;
    const tw_hybrid *middles = layers->middles.at;
    int64_t count = layers->middles.count;
    if (count == 1) {
        double middle = tw_usual_pressure(middles[0]), half = fmin(LONE_HALF_THICKNESS, middle / 2);
        set_edge(layers, 0, (tw_hybrid){middle - half, 0});
        set_edge(layers, 1, (tw_hybrid){middle + half, 0});
        return TW_OK;
    }
    tw_sort_hybrids(&layers->edges);
    const tw_hybrid top = top_edge(layers), bottom = bottom_edge(layers), ground = {0, 1};
    layers->open_top = tw_usual_pressure(top) > CLOSED_ABOVE && !layers->has_lid;
    layers->open_bottom = tw_usual_pressure(bottom) < CLOSED_BELOW;
    set_edge(layers, 0, top);
    for (int64_t k = 1; k < count; k++) {
        const tw_hybrid *known = edge_between(layers, k);
        set_edge(layers, k, known ? *known : blend(middles[k - 1], middles[k], 0.5));
    }
    set_edge(layers, count, layers->follow_ground && !layers->open_bottom ? ground : bottom);
    return TW_OK;
}
