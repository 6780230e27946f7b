#include "loops/rewrite/plan/footprint.h"

#include "loops/rewrite/plan/basis.h"
#include "loops/rewrite/plan/traits.h"

#include <math.h>

/* By level: the least room that a run takes, since its stride may be a power of two. */
static const double SHORTEST_RUN[TW_MAX_CACHE_LEVELS] = {256, 512, 2048, 2048};
enum { MOST_ARRAYS = 64 };

/* The instances of a block in a box, as a parallelepiped. */
typedef struct shape {
    tw_basis basis;
    double extents[TW_MAX_LOOP_DEPTH];
} shape;

void tw_box_limit(tw_box *box, const tw_axis *axis, double extent) {
    int k = box->count;
    if (k == TW_MAX_LIMITS)
        return;
    for (box->count++; k > 0 && box->limits[k - 1].extent > extent; k--)
        box->limits[k] = box->limits[k - 1];
    box->limits[k] = (struct tw_limit_of_box){axis, extent};
}

static void add_side(shape *s, const tw_row *row, double extent) {
    if (tw_basis_add(&s->basis, row))
        s->extents[s->basis.count - 1] = extent;
}

static int shortest_loop(const double *trips, int depth, unsigned taken) {
    int shortest = tw_first(~taken);
    for (int k = shortest; k < depth; k++)
        if (!(taken >> k & 1) && trips[k] < trips[shortest])
            shortest = k;
    return shortest;
}

/* The tightest limits that are independent make its sides. */
static void find_shape(const tw_planner *planner, int block, const tw_box *box, shape *s) {
    const double *trips = planner->traits[block].trips;
    int depth = planner->region->blocks[block].depth, next = 0;
    unsigned taken = 0;
    tw_basis_start(&s->basis, depth);
    while (s->basis.count < depth) {
        int loop = shortest_loop(trips, depth, taken);
        if (next < box->count && box->limits[next].extent < trips[loop]) {
            add_side(s, &box->limits[next].axis->rows[block], box->limits[next].extent);
            next++;
        } else {
            add_side(s, &planner->traits[block].counters[loop], trips[loop]);
            taken |= 1U << loop;
        }
    }
}

double tw_instances_in(const tw_planner *planner, int block, const tw_box *box) {
    shape s;
    find_shape(planner, block, box, &s);
    double instances = planner->traits[block].density / s.basis.determinant;
    for (int k = 0; k < s.basis.depth; k++)
        instances *= s.extents[k];
    return fmax(1, instances);
}

/* What one use of a group reaches in a shape. */
typedef struct reach {
    double extents[TW_MAX_CELL_RANK];
    unsigned subscripts; /* that vary; the last is always counted among them */
    double cells;        /* at most: fewer than the extents allow on a diagonal */
} reach;

/* The uses of a group that agree in the subscripts that do not vary. */
typedef struct part {
    double low[TW_MAX_CELL_RANK], high[TW_MAX_CELL_RANK];
    bool writes;
} part;

typedef struct tw_parting {
    unsigned subscripts;
    int count;
    part *parts;
    struct tw_parting *next;
} tw_parting;

static reach reach_of(const shape *s, const tw_use_traits *use, int rank) {
    reach r = {.subscripts = rank ? 1U << (rank - 1) : 0, .cells = 1};
    unsigned sides = 0;
    for (int d = 0; d < rank; d++) {
        r.extents[d] = 1;
        for (int k = 0; k < s->basis.depth; k++) {
            if (s->extents[k] <= 1)
                continue;
            double slope = fabs(tw_dot(&use->slopes[d], &s->basis.steps[k], s->basis.depth));
            r.extents[d] += slope * (s->extents[k] - 1);
            sides |= (unsigned)(slope > 0) << k;
        }
        r.subscripts |= (unsigned)(r.extents[d] > 1) << d;
    }
    TW_EACH (k, sides)
        r.cells *= s->extents[k];
    return r;
}

static bool belongs_to(const part *p, const double *cell, int rank, unsigned subscripts) {
    for (int d = 0; d < rank; d++)
        if (!(subscripts >> d & 1) && p->low[d] != cell[d])
            return false;
    return true;
}

static void join_part(tw_arena *arena, tw_parting *parting, const double *cell, int rank,
                      bool writes) {
    part *p = parting->parts, *end = p + parting->count;
    while (p < end && !belongs_to(p, cell, rank, parting->subscripts))
        p++;
    bool is_new = p == end;
    p = is_new ? TW_APPEND(arena, parting->parts, parting->count) : p;
    for (int d = 0; d < rank; d++) {
        p->low[d] = is_new ? cell[d] : fmin(p->low[d], cell[d]);
        p->high[d] = is_new ? cell[d] : fmax(p->high[d], cell[d]);
    }
    p->writes |= writes;
}

static const tw_parting *parting_of(const tw_planner *planner, int block, tw_group *group, int rank,
                                    unsigned subscripts) {
    tw_parting *parting = group->partings;
    while (parting && parting->subscripts != subscripts)
        parting = parting->next;
    if (parting)
        return parting;
    parting = TW_NEW(planner->arena, tw_parting, 1);
    *parting = (tw_parting){.subscripts = subscripts, .next = group->partings};
    for (const int *u = group->uses; u < group->uses + group->count; u++)
        join_part(planner->arena, parting, planner->traits[block].uses[*u].typical, rank,
                  planner->region->blocks[block].uses[*u].writes);
    return group->partings = parting;
}

/* The extent of each subscript, and the cells in all. */
static double measure_part(const part *p, const reach *r, int rank, double *extents) {
    double boxed = 1, reached = r->cells;
    for (int d = 0; d < rank; d++) {
        extents[d] = r->extents[d] + p->high[d] - p->low[d];
        boxed *= extents[d];
        reached *= 1 + p->high[d] - p->low[d];
    }
    return fmin(boxed, reached);
}

static tw_footprint lay_out(const tw_planner *planner, const tw_array *array, double cells,
                            const double *extents, double bytes) {
    double line = planner->target->caches[0].line_bytes, run = bytes, in_run = 1;
    for (int d = array->rank - 1; d >= 0; d--) {
        double stride = fabs((double)array->strides[d]);
        if (stride <= fmax(run, line) * 1.05 || extents[d] == 1) {
            run += (extents[d] - 1) * stride;
            in_run *= extents[d];
        }
    }
    tw_footprint f = {.runs = fmax(1, cells / in_run)};
    f.lines = f.runs * (1 + (run - bytes) / line);
    for (int level = 0; level < planner->target->cache_levels; level++)
        f.room[level] = fmax(f.lines * line, f.runs * SHORTEST_RUN[level]);
    return f;
}

static tw_footprint compact(const tw_planner *planner, double bytes) {
    tw_footprint f = {.lines = bytes / planner->target->caches[0].line_bytes, .runs = 1};
    for (int level = 0; level < planner->target->cache_levels; level++)
        f.room[level] = bytes;
    return f;
}

static void add(tw_footprint *sum, const tw_footprint *more) {
    sum->lines += more->lines;
    sum->runs += more->runs;
    sum->written_lines += more->written_lines;
    for (int level = 0; level < TW_MAX_CACHE_LEVELS; level++)
        sum->room[level] += more->room[level];
}

static void add_group(const tw_planner *planner, int block, const shape *s, tw_group *group,
                      tw_bits packed, tw_footprint *by_array) {
    int first = group->uses[0];
    const tw_use *use = &planner->region->blocks[block].uses[first];
    const tw_array *array = &planner->region->arrays[use->array];
    bool is_compact = array->is_expanded || (first < TW_MAX_BLOCKS && tw_has(packed, first));
    reach r = reach_of(s, &planner->traits[block].uses[first], array->rank);
    const tw_parting *parting = parting_of(planner, block, group, array->rank, r.subscripts);
    for (const part *p = parting->parts; p < parting->parts + parting->count; p++) {
        double extents[TW_MAX_CELL_RANK], bytes = (double)use->bytes;
        double cells = measure_part(p, &r, array->rank, extents);
        tw_footprint f = is_compact ? compact(planner, cells * bytes)
                                    : lay_out(planner, array, cells, extents, bytes);
        f.written_lines = p->writes ? f.lines : 0;
        add(&by_array[use->array % MOST_ARRAYS], &f);
    }
}

/* Blocks that use one array are taken to use the same part of it. */
static int find_by_array(const tw_planner *planner, tw_bits blocks, const tw_box *box,
                         tw_bits packed, tw_footprint *by_array) {
    int count =
        planner->region->array_count < MOST_ARRAYS ? planner->region->array_count : MOST_ARRAYS;
    int heaviest = packed ? tw_heaviest(planner, blocks) : -1;
    tw_footprint own[MOST_ARRAYS];
    for (int a = 0; a < count; a++)
        by_array[a] = (tw_footprint){0};
    TW_EACH (b, blocks) {
        const tw_traits *traits = &planner->traits[b];
        shape s;
        find_shape(planner, (int)b, box, &s);
        for (int a = 0; a < count; a++)
            own[a] = (tw_footprint){0};
        for (int g = 0; g < traits->group_count; g++)
            add_group(planner, (int)b, &s, &traits->groups[g], (int)b == heaviest ? packed : 0,
                      own);
        for (int a = 0; a < count; a++) {
            double written = fmax(own[a].written_lines, by_array[a].written_lines);
            by_array[a] = own[a].lines > by_array[a].lines ? own[a] : by_array[a];
            by_array[a].written_lines = written;
        }
    }
    return count;
}

static bool is_among(const tw_planner *planner, int array, tw_bits scratch) {
    return planner->scratch_numbers[array] >= 0 && tw_has(scratch, planner->scratch_numbers[array]);
}

tw_footprint tw_footprint_of(const tw_planner *planner, tw_bits blocks, const tw_box *box,
                             tw_bits recycled, tw_bits packed) {
    tw_footprint by_array[MOST_ARRAYS], sum = {0};
    int count = find_by_array(planner, blocks, box, packed, by_array);
    for (int a = 0; a < count; a++) {
        if (is_among(planner, a, recycled))
            by_array[a].lines = by_array[a].runs = by_array[a].written_lines = 0;
        add(&sum, &by_array[a]);
    }
    return sum;
}

double tw_scratch_bytes(const tw_planner *planner, tw_bits blocks, const tw_box *box,
                        tw_bits scratch) {
    tw_footprint by_array[MOST_ARRAYS];
    int count = find_by_array(planner, blocks, box, 0, by_array);
    double bytes = 0;
    for (int a = 0; a < count; a++)
        bytes += is_among(planner, a, scratch) ? by_array[a].room[0] : 0;
    return bytes;
}
