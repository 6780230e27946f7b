#include "io/netcdf/ordering.h"

#include "base/memory.h"
#include "io/netcdf/decoding.h"
#include "io/netcdf/units.h"

#include <math.h>
#include <stdlib.h>

/* Some steps of single precision at 360 degrees. */
#define SAME_LONGITUDE 1e-4

tw_status tw_order_create(int64_t length, tw_order *order) {
    *order = (tw_order){.length = length,
                        .count = length,
                        .source = tw_allocate(length, sizeof(int64_t)),
                        .canonical = tw_allocate(length, sizeof(int64_t))};
    if (!order->source || !order->canonical)
        return tw_fail_memory("coordinates");
    for (int64_t i = 0; i < length; i++)
        order->source[i] = order->canonical[i] = i;
    return TW_OK;
}

void tw_order_free(tw_order *order) {
    tw_free(order->source);
    tw_free(order->canonical);
    tw_free(order->keys);
    *order = (tw_order){0};
}

tw_status tw_order_read_keys(tw_order *order, tw_variable coordinate, int dimension,
                             bool staggered) {
    double *keys = order->keys = tw_allocate(order->length + staggered, sizeof *keys);
    tw_status status =
        keys ? tw_read_along(coordinate, dimension, keys) : tw_fail_memory("coordinates");
    double factor = tw_factor_of(coordinate, "Pa") + tw_factor_of(coordinate, "m");
    for (int64_t i = 0; status == TW_OK && i < order->length; i++) {
        if (staggered)
            keys[i] = (keys[i] + keys[i + 1]) / 2;
        keys[i] *= factor != 0 ? factor : 1;
        if (!isfinite(keys[i]))
            return tw_refuse(coordinate, "has no value at position %ld", (long)i);
    }
    return status;
}

void tw_order_reverse(tw_order *order) {
    for (int64_t i = 0; i < order->length; i++)
        order->source[i] = order->canonical[i] = order->length - 1 - i;
}

typedef struct point {
    double rank, key;
    int64_t position;
} point;

static int compare_points(const void *first, const void *second) {
    const point *one = first, *other = second;
    if (one->rank != other->rank)
        return one->rank < other->rank ? -1 : 1;
    return (one->position > other->position) - (one->position < other->position);
}

static point *sorted_points(const tw_order *order, const double *ranks) {
    point *points = tw_allocate(order->length, sizeof *points);
    for (int64_t i = 0; points && i < order->length; i++)
        points[i] = (point){ranks[i], order->keys ? order->keys[i] : 0, i};
    if (points)
        qsort(points, (size_t)order->length, sizeof *points, compare_points);
    return points;
}

tw_status tw_order_sort(tw_order *order, const double *ranks) {
    point *points = sorted_points(order, ranks);
    if (!points)
        return tw_fail_memory("coordinates");
    for (int64_t i = 0; i < order->length; i++) {
        order->source[i] = points[i].position;
        order->canonical[points[i].position] = i;
        if (order->keys)
            order->keys[i] = points[i].key;
    }
    tw_free(points);
    return TW_OK;
}

static double east_of(double longitude, double start) {
    return longitude - 360 * floor((longitude - start + SAME_LONGITUDE) / 360);
}

/* The point after the widest gap round the circle, if that stands out; otherwise the first. */
static int64_t western_edge(const point *points, int64_t count) {
    int64_t edge = 0;
    double widest = points[0].rank + 360 - points[count - 1].rank, second = 0;
    for (int64_t i = 1; i < count; i++) {
        double gap = points[i].rank - points[i - 1].rank;
        second = fmax(second, fmin(gap, widest));
        if (gap > widest) {
            widest = gap;
            edge = i;
        }
    }
    return widest > 1.5 * second ? edge : 0;
}

static void unwrap(tw_order *order, const point *points) {
    int64_t edge = western_edge(points, order->length);
    order->count = 0;
    double shown = 0; /* the file's value for the latest column */
    for (int64_t i = 0; i < order->length; i++) {
        const point *next = &points[(edge + i) % order->length];
        double key = east_of(next->key, points[edge].key);
        bool is_new = i == 0 || key - order->keys[order->count - 1] > SAME_LONGITUDE;
        order->count += is_new;
        /* Of 0 and 360, the first is read, whichever way the file runs. */
        if (is_new || next->key < shown) {
            order->keys[order->count - 1] = key;
            order->source[order->count - 1] = next->position;
            shown = next->key;
        }
        order->canonical[next->position] = order->count - 1;
    }
}

static tw_status order_longitudes(tw_order *order) {
    double least = order->keys[0], *ranks = tw_allocate(order->length, sizeof *ranks);
    for (int64_t i = 1; i < order->length; i++)
        least = fmin(least, order->keys[i]);
    /* A repeat of the first column sorts just after it. */
    for (int64_t i = 0; ranks && i < order->length; i++)
        ranks[i] = fmax(east_of(order->keys[i], least),
                        order->keys[i] == least ? least : least + SAME_LONGITUDE / 2);
    point *points = ranks ? sorted_points(order, ranks) : NULL;
    tw_free(ranks);
    if (!points)
        return tw_fail_memory("coordinates");
    unwrap(order, points);
    tw_free(points);
    return TW_OK;
}

tw_status tw_order_by_keys(tw_order *order, tw_variable coordinate, bool cyclic) {
    order->cyclic = cyclic;
    if (cyclic)
        return order_longitudes(order);
    tw_status status = tw_order_sort(order, order->keys);
    for (int64_t i = 1; status == TW_OK && i < order->count; i++)
        if (order->keys[i] == order->keys[i - 1])
            return tw_refuse(coordinate, "holds %g twice", order->keys[i]);
    return status;
}

/* A hundredth of the way to the nearest neighbour, which allows for single precision. */
static double tolerance(const tw_order *order, int64_t i) {
    if (order->count == 1)
        return 1e-5 * fabs(order->keys[0]);
    double before = i > 0 ? fabs(order->keys[i] - order->keys[i - 1]) : INFINITY;
    double after = i + 1 < order->count ? fabs(order->keys[i + 1] - order->keys[i]) : INFINITY;
    return fmax(fmin(before, after) / 100, order->cyclic ? SAME_LONGITUDE : 0);
}

int64_t tw_order_match(const tw_order *wanted, const tw_order *other, int64_t *source) {
    /* Each search goes on from the last find, so it is short where both orders rise. */
    int64_t at = 0;
    for (int64_t i = 0; i < wanted->count; i++) {
        double allowed = tolerance(wanted, i);
        for (int64_t tried = 0;; tried++, at = (at + 1) % other->count) {
            if (tried == other->count)
                return i;
            double apart = other->keys[at] - wanted->keys[i];
            if (fabs(wanted->cyclic ? remainder(apart, 360) : apart) <= allowed)
                break;
        }
        source[i] = other->source[at];
    }
    return -1;
}
