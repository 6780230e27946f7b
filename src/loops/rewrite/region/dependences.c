/* The dependences between blocks.
 *
 * Each access waits for the last write to its place, and each read precedes the next. All other
 * conflicts follow from these. A write that may not happen counts as one that does, as only the
 * order matters. Updates that reduce are no links of such chains, because they may be reordered. */
#include "loops/rewrite/region/maker.h"

#include <isl/flow.h>
#include <isl/space.h>

enum { DATAFLOW_WORK = 1000000, CONFLICT_WORK = 1000000 };

/* A block as isl's dataflow sees it. Backwards, the last write before becomes the next after. */
typedef struct party {
    const tw_block *block;
    bool is_backwards;
} party;

typedef struct finder {
    maker *maker;
    int array;
    isl_map **writes;           /* by block, without the updates that reduce */
    isl_map **pairs, **updates; /* by the two blocks */
    party *parties;
    int sink;
} finder;

static const tw_use *use_of(const maker *m, const touch *t) {
    return &m->region->blocks[t->block].uses[t->use];
}

static int shared_loops(const tw_block *a, const tw_block *b) {
    int d = 0;
    while (d < a->depth && d < b->depth && a->positions[d] == b->positions[d])
        d++;
    return d;
}

static bool precedes(const tw_block *a, const tw_block *b) {
    int d = shared_loops(a, b);
    return a->positions[d] < b->positions[d];
}

static int level_before(void *first, void *second) {
    const party *a = first, *b = second;
    return 2 * shared_loops(a->block, b->block) +
           (a->is_backwards ? precedes(b->block, a->block) : precedes(a->block, b->block));
}

static isl_map *reverse_time(isl_map *map) {
    isl_space *space = isl_space_domain(isl_map_get_space(map));
    return isl_map_preimage_domain_multi_aff(
        map, isl_multi_aff_neg(isl_multi_aff_identity_on_domain_space(space)));
}

static isl_map *as_seen(const finder *f, isl_map *places) {
    places = isl_map_copy(places);
    return f->parties[0].is_backwards ? reverse_time(places) : places;
}

static void unite(isl_map **all, isl_map *more) { *all = *all ? isl_map_union(*all, more) : more; }

static isl_map **entry(const finder *f, isl_map **table, int from, int to) {
    return &table[from * f->maker->region->block_count + to];
}

static isl_stat add_flow(isl_map *pairs, int is_certain, void *source, void *user) {
    (void)is_certain;
    finder *f = user;
    const party *writer = source;
    if (writer->is_backwards)
        unite(entry(f, f->pairs, f->sink, writer->block->number),
              reverse_time(isl_map_reverse(reverse_time(pairs))));
    else
        unite(entry(f, f->pairs, writer->block->number, f->sink), pairs);
    return isl_stat_ok;
}

static void add_nearest_writes(finder *f, const touch *t, bool is_backwards) {
    const tw_region *region = f->maker->region;
    for (int b = 0; b < region->block_count; b++)
        f->parties[b] = (party){&region->blocks[b], is_backwards};
    f->sink = t->block;
    isl_access_info *info = isl_access_info_alloc(as_seen(f, t->places), &f->parties[t->block],
                                                  level_before, region->block_count);
    for (int b = 0; b < region->block_count; b++)
        if (f->writes[b])
            info = isl_access_info_add_source(info, as_seen(f, f->writes[b]), 1, &f->parties[b]);
    isl_flow *flow = isl_access_info_compute_flow(info);
    isl_flow_foreach(flow, add_flow, f);
    isl_flow_free(flow);
}

static void add_conflicts(finder *f, const touch *s, const touch *t) {
    const maker *m = f->maker;
    const tw_block *a = &m->region->blocks[s->block], *b = &m->region->blocks[t->block];
    isl_map *pairs = isl_map_reverse(isl_map_copy(t->places));
    pairs = isl_map_apply_range(isl_map_copy(s->places), pairs);
    isl_space *space = isl_map_get_space(pairs);
    pairs = isl_map_intersect(pairs, (precedes(a, b) ? isl_map_lex_le_first : isl_map_lex_lt_first)(
                                         space, shared_loops(a, b)));
    bool commute = use_of(m, s)->reduces && use_of(m, s)->reduces == use_of(m, t)->reduces;
    unite(entry(f, commute ? f->updates : f->pairs, s->block, t->block), pairs);
}

static bool is_link(const maker *m, const touch *t) { return t->writes && !use_of(m, t)->reduces; }

/* All pairs that conflict, or else only those that the chains of writes leave out. */
static void add_all_conflicts(finder *f, bool has_chains) {
    const maker *m = f->maker;
    const touch *end = m->touches + m->touch_count;
    for (const touch *s = m->touches; s < end; s++)
        for (const touch *t = m->touches; t < end && use_of(m, s)->array == f->array; t++)
            if (use_of(m, t)->array == f->array && (s->writes || t->writes) &&
                !(has_chains && (is_link(m, s) || is_link(m, t))) && !maker_has_failed(m))
                add_conflicts(f, s, t);
}

static void add_chains(finder *f) {
    const maker *m = f->maker;
    const touch *end = m->touches + m->touch_count;
    bool has_writes = false;
    for (const touch *t = m->touches; t < end; t++) {
        if (use_of(m, t)->array == f->array && is_link(m, t)) {
            unite(&f->writes[t->block], isl_map_copy(t->places));
            has_writes = true;
        }
    }
    for (const touch *t = m->touches; t < end && has_writes && !maker_has_failed(m); t++) {
        if (use_of(m, t)->array != f->array)
            continue;
        add_nearest_writes(f, t, false);
        if (!is_link(m, t))
            add_nearest_writes(f, t, true);
    }
    for (int b = 0; b < m->region->block_count; b++)
        f->writes[b] = isl_map_free(f->writes[b]);
}

static isl_set *distances_of(isl_map *pairs, const tw_block *from, const tw_block *to) {
    int shared = shared_loops(from, to);
    pairs = isl_map_project_out(isl_map_copy(pairs), isl_dim_in, shared, from->depth - shared);
    return isl_map_deltas(isl_map_project_out(pairs, isl_dim_out, shared, to->depth - shared));
}

static isl_stat note_divisions(isl_basic_map *part, void *user) {
    *(bool *)user |= isl_basic_map_dim(part, isl_dim_div) > 0;
    isl_basic_map_free(part);
    return isl_stat_ok;
}

/* Buffers that take turns leave divisions behind, which slow the scheduler down. The pairs without
 * them will do if they lie no other distances apart. */
static isl_map *simplified(isl_map *pairs, const tw_block *from, const tw_block *to) {
    bool has_divisions = false;
    pairs = isl_map_coalesce(pairs);
    isl_map_foreach_basic_map(pairs, note_divisions, &has_divisions);
    if (!has_divisions)
        return pairs;
    pairs = isl_map_detect_equalities(pairs);
    isl_map *wider = isl_map_remove_divs(isl_map_copy(pairs));
    wider = isl_map_intersect_domain(wider, isl_set_copy(from->domain));
    wider = isl_map_coalesce(isl_map_intersect_range(wider, isl_set_copy(to->domain)));
    isl_set *old = distances_of(pairs, from, to), *new = distances_of(wider, from, to);
    bool is_alike = isl_set_is_subset(new, old) == isl_bool_true;
    isl_set_free(old);
    isl_set_free(new);
    isl_map_free(is_alike ? pairs : wider);
    return is_alike ? wider : pairs;
}

/* Empties the table. */
static void publish(finder *f, isl_map **table) {
    maker *m = f->maker;
    tw_region *region = m->region;
    for (int from = 0; from < region->block_count; from++) {
        for (int to = 0; to < region->block_count; to++) {
            isl_map *pairs = *entry(f, table, from, to);
            *entry(f, table, from, to) = NULL;
            if (!pairs || maker_has_failed(m) || isl_map_is_empty(pairs) != isl_bool_false) {
                isl_map_free(pairs);
                continue;
            }
            pairs = simplified(pairs, &region->blocks[from], &region->blocks[to]);
            *TW_APPEND(m->arena, region->dependences, region->dependence_count) =
                (tw_dependence){from, to, f->array, pairs, table == f->updates};
        }
    }
}

static bool try_array(finder *f, bool has_chains) {
    maker *m = f->maker;
    tw_region *region = m->region;
    int earlier = region->dependence_count;
    tw_allow_work(&m->polyhedra, has_chains ? DATAFLOW_WORK : CONFLICT_WORK);
    if (has_chains)
        add_chains(f);
    add_all_conflicts(f, has_chains);
    publish(f, f->pairs);
    publish(f, f->updates);
    if (!maker_has_failed(m))
        return true;
    while (region->dependence_count > earlier)
        isl_map_free(region->dependences[--region->dependence_count].pairs);
    return false;
}

void dependences_find(maker *m) {
    int count = m->region->block_count;
    finder f = {.maker = m,
                .writes = TW_NEW(m->arena, isl_map *, count),
                .pairs = TW_NEW(m->arena, isl_map *, count * count),
                .updates = TW_NEW(m->arena, isl_map *, count * count),
                .parties = TW_NEW(m->arena, party, count)};
    for (f.array = 0; f.array < m->region->array_count; f.array++)
        if (!try_array(&f, true) && !try_array(&f, false))
            return;
}
