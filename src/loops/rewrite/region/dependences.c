/* The dependences between blocks.
 *
 * Each access waits for the last write to its place, and each read precedes the next. All other
 * conflicts follow from these. A write that may not happen counts as one that does, as only the
 * order matters. Updates that reduce are no links of such chains, because they may be reordered.
 *
 * Until the end, the first piece of a run stands for all, as the whole is simpler than they are. */
#include "loops/rewrite/region/maker.h"

#include <isl/flow.h>
#include <isl/space.h>

enum { FIRST_ALLOWANCE = 250000, FURTHER_ALLOWANCE = 400000, MOST_ALLOWANCES = 2 };

/* A block as isl's dataflow sees it. Backwards, the last write before becomes the next after. */
typedef struct party {
    const tw_block *block;
    bool is_backwards;
} party;

typedef struct finder {
    maker *maker;
    const tw_block *blocks;
    int block_count;
    int array;
    isl_map **writes;           /* by block, without the updates that reduce */
    isl_map **pairs, **updates; /* by the two blocks */
    party *parties;
    int sink;
} finder;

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

static isl_map *simplest(isl_map *map) { return isl_set_unwrap(tw_simplest(isl_map_wrap(map))); }

static bool has_divisions(isl_map *map) {
    isl_set *set = isl_map_wrap(isl_map_copy(map));
    bool has = isl_set_involves_locals(set) == isl_bool_true;
    isl_set_free(set);
    return has;
}

static isl_set *distances_of(isl_map *pairs, const tw_block *from, const tw_block *to) {
    int shared = shared_loops(from, to);
    pairs = isl_map_project_out(isl_map_copy(pairs), isl_dim_in, shared, from->depth - shared);
    return isl_map_deltas(isl_map_project_out(pairs, isl_dim_out, shared, to->depth - shared));
}

/* Buffers that take turns leave divisions behind, which slow the scheduler down. The pairs without
 * them will do if they lie no other distances apart. */
static isl_map *without_divisions(isl_map *pairs, const tw_block *from, const tw_block *to) {
    if (!has_divisions(pairs))
        return pairs;
    pairs = isl_map_detect_equalities(pairs);
    isl_map *wider = isl_map_remove_divs(isl_map_copy(pairs));
    isl_set *old = distances_of(pairs, from, to), *new = distances_of(wider, from, to);
    bool is_alike = isl_set_is_subset(new, old) == isl_bool_true;
    isl_set_free(old);
    isl_set_free(new);
    isl_map_free(is_alike ? pairs : wider);
    return is_alike ? wider : pairs;
}

static void unite(isl_map **all, isl_map *more) { *all = *all ? isl_map_union(*all, more) : more; }

static void add_pairs(finder *f, isl_map **table, int from, int to, isl_map *pairs) {
    unite(&table[from * f->block_count + to],
          without_divisions(pairs, &f->blocks[from], &f->blocks[to]));
}

static isl_stat add_flow(isl_map *pairs, int is_certain, void *source, void *user) {
    (void)is_certain;
    finder *f = user;
    const party *writer = source;
    if (writer->is_backwards)
        add_pairs(f, f->pairs, f->sink, writer->block->number,
                  reverse_time(isl_map_reverse(reverse_time(pairs))));
    else
        add_pairs(f, f->pairs, writer->block->number, f->sink, pairs);
    return isl_stat_ok;
}

static void add_nearest_writes(finder *f, const touch *t, bool is_backwards) {
    for (int b = 0; b < f->block_count; b++)
        f->parties[b] = (party){&f->blocks[b], is_backwards};
    f->sink = t->block;
    isl_access_info *info = isl_access_info_alloc(as_seen(f, t->places), &f->parties[t->block],
                                                  level_before, f->block_count);
    for (int b = 0; b < f->block_count; b++)
        if (f->writes[b])
            info = isl_access_info_add_source(info, as_seen(f, f->writes[b]), 1, &f->parties[b]);
    isl_flow *flow = isl_access_info_compute_flow(info);
    isl_flow_foreach(flow, add_flow, f);
    isl_flow_free(flow);
}

static void add_conflicts(finder *f, const touch *s, const touch *t) {
    const tw_block *a = &f->blocks[s->block], *b = &f->blocks[t->block];
    isl_map *pairs = isl_map_reverse(isl_map_copy(t->places));
    pairs = isl_map_apply_range(isl_map_copy(s->places), pairs);
    isl_space *space = isl_map_get_space(pairs);
    int shared = shared_loops(a, b);
    pairs = isl_map_intersect(pairs, precedes(a, b) ? isl_map_lex_le_first(space, shared)
                                                    : isl_map_lex_lt_first(space, shared));
    bool commute = s->reduces && s->reduces == t->reduces;
    add_pairs(f, commute ? f->updates : f->pairs, s->block, t->block, pairs);
}

static bool is_link(const touch *t) { return t->writes && !t->reduces; }

/* All pairs that conflict, or else only those that the chains of writes leave out. */
static void add_all_conflicts(finder *f, bool has_chains) {
    const maker *m = f->maker;
    const touch *end = m->touches + m->touch_count;
    for (const touch *s = m->touches; s < end; s++)
        for (const touch *t = m->touches; t < end && s->array == f->array; t++)
            if (t->array == f->array && (s->writes || t->writes) &&
                !(has_chains && (is_link(s) || is_link(t))) && !maker_has_failed(m))
                add_conflicts(f, s, t);
}

static void add_chains(finder *f) {
    const maker *m = f->maker;
    const touch *end = m->touches + m->touch_count;
    bool has_links = false;
    for (const touch *t = m->touches; t < end; t++) {
        if (t->array == f->array && is_link(t)) {
            unite(&f->writes[t->block], isl_map_copy(t->places));
            has_links = true;
        }
    }
    for (int b = 0; b < f->block_count; b++)
        if (f->writes[b] && isl_map_n_basic_map(f->writes[b]) > 1)
            f->writes[b] = simplest(f->writes[b]);
    for (const touch *t = m->touches; t < end && has_links && !maker_has_failed(m); t++) {
        if (t->array != f->array)
            continue;
        add_nearest_writes(f, t, false);
        if (!is_link(t))
            add_nearest_writes(f, t, true);
    }
    for (int b = 0; b < f->block_count; b++)
        f->writes[b] = isl_map_free(f->writes[b]);
}

static int end_of_pieces(const finder *f, int first) {
    int end = first + 1;
    while (end < f->block_count && !precedes(&f->blocks[first], &f->blocks[end]))
        end++;
    return end;
}

/* Deals the pairs between two runs out to their pieces. */
static void deal_out(finder *f, tw_dependence d) {
    tw_region *region = f->maker->region;
    int from_end = end_of_pieces(f, d.from), to_end = end_of_pieces(f, d.to);

    for (int from = d.from; from < from_end; from++) {
        for (int to = d.to; to < to_end; to++) {
            isl_map *pairs = isl_map_copy(d.pairs);
            pairs = isl_map_intersect_domain(pairs, isl_set_copy(f->blocks[from].domain));
            pairs = isl_map_intersect_range(pairs, isl_set_copy(f->blocks[to].domain));
            pairs = isl_map_coalesce(pairs);
            if (isl_map_is_empty(pairs) != isl_bool_false)
                isl_map_free(pairs);
            else
                *TW_APPEND(region->arena, region->dependences, region->dependence_count) =
                    (tw_dependence){from, to, d.array, pairs, d.is_reduction};
        }
    }
}

/* Empties the table. */
static void publish(finder *f, isl_map **table) {
    for (int k = 0; k < f->block_count * f->block_count; k++) {
        if (table[k] && !maker_has_failed(f->maker))
            deal_out(f, (tw_dependence){k / f->block_count, k % f->block_count, f->array, table[k],
                                        table == f->updates});
        table[k] = isl_map_free(table[k]);
    }
}

static bool try_array(finder *f, bool has_chains) {
    tw_region *region = f->maker->region;
    int earlier = region->dependence_count;
    if (has_chains)
        add_chains(f);
    add_all_conflicts(f, has_chains);
    publish(f, f->pairs);
    publish(f, f->updates);
    if (!maker_has_failed(f->maker))
        return true;
    while (region->dependence_count > earlier)
        isl_map_free(region->dependences[--region->dependence_count].pairs);
    return false;
}

void dependences_find(maker *m) {
    int count = m->region->block_count, allowances = 0;
    finder f = {.maker = m,
                .blocks = m->region->blocks,
                .block_count = count,
                .writes = TW_NEW(m->arena, isl_map *, count),
                .pairs = TW_NEW(m->arena, isl_map *, count * count),
                .updates = TW_NEW(m->arena, isl_map *, count * count),
                .parties = TW_NEW(m->arena, party, count)};
    tw_allow_work(&m->polyhedra, FIRST_ALLOWANCE);
    for (f.array = 0; f.array < m->region->array_count; f.array++) {
        if (try_array(&f, true))
            continue;
        if (allowances++ == MOST_ALLOWANCES)
            return;
        tw_allow_work(&m->polyhedra, FURTHER_ALLOWANCE);
        if (!try_array(&f, false))
            return;
    }
}
