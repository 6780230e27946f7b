/* The uses of a block, and the places that they touch. */
#include "loops/rewrite/region/maker.h"

#include <isl/space.h>
#include <string.h>

/* From instances to their first `count` coordinates. */
static isl_multi_aff *outer_coordinates(const tw_block *block, int count) {
    return isl_multi_aff_project_out_map(isl_set_get_space(block->domain), isl_dim_set, count,
                                         block->depth - count);
}

static bool are_equal(const tw_use *a, const tw_use *b) {
    return a->array == b->array && a->offset == b->offset && a->bytes == b->bytes &&
           a->is_hidden == b->is_hidden && !a->type == !b->type &&
           (!a->type || !strcmp(a->type, b->type)) &&
           isl_multi_aff_plain_is_equal(a->cell, b->cell) == isl_bool_true;
}

/* Takes the use's cell. */
static int merge(maker *m, tw_block *block, tw_use use) {
    for (int k = 0; k < block->use_count; k++) {
        tw_use *earlier = &block->uses[k];
        if (!are_equal(earlier, &use))
            continue;
        /* Only a certain write is without `reads`, and then the old value no longer matters. */
        earlier->reads |= use.reads && use.is_hidden;
        earlier->writes |= use.writes;
        earlier->is_certain |= use.is_certain;
        if (earlier->reduces != use.reduces)
            earlier->reduces = 0;
        isl_multi_aff_free(use.cell);
        return k;
    }
    *TW_APPEND(m->arena, block->uses, block->use_count) = use;
    return block->use_count - 1;
}

/* Takes the touch's places. */
static void add_touch(maker *m, touch new) {
    for (int k = m->touch_count - 1; k >= 0 && m->touches[k].block == new.block; k--) {
        touch *old = &m->touches[k];
        if (old->use == new.use && isl_map_plain_is_equal(old->places, new.places) > 0) {
            old->writes |= new.writes;
            isl_map_free(new.places);
            return;
        }
    }
    *TW_APPEND(m->arena, m->touches, m->touch_count) = new;
}

static isl_map *places_of(maker *m, const tw_block *block, tw_access *a, int copy_rank) {
    isl_map *places = tw_touched(&m->polyhedra, a);
    places = isl_map_intersect_domain(places, isl_set_copy(block->domain));
    if (!copy_rank)
        return places;
    isl_map *copy = isl_map_from_multi_aff(outer_coordinates(block, copy_rank));
    return isl_map_flat_range_product(copy, places);
}

int uses_add(maker *m, tw_block *block, tw_access *a, const temporary *t, isl_set *live,
             tw_use use) {
    const tw_reference *r = a->reference;
    const tw_script_reference *script = script_reference(m, a);
    int copy_rank = t ? t->owner->depth + 1 : 0;
    use.array = t ? t->array : temporaries_own_array(m, r->variable);
    use.offset = t ? 0 : r->offset;
    use.bytes = r->bytes;
    use.type = script->type;
    use.is_integer = script->is_integer;
    use.cell = cells_formula(m, a, live);
    use.is_hidden = !use.cell || !script->spelling.count || m->variables[r->variable].cells_overlap;
    if (!use.cell)
        use.cell = cells_any_formula(m, a);
    if (t)
        use.cell = isl_multi_aff_flat_range_product(outer_coordinates(block, copy_rank), use.cell);
    else if (!use.is_hidden)
        use.spelling = script->spelling;
    int number = merge(m, block, use);
    if (m->region->is_written[r->variable])
        add_touch(m, (touch){block->number, number, places_of(m, block, a, copy_rank), use.writes});
    return number;
}
