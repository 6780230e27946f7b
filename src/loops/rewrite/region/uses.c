/* The uses of a block. */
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

int uses_add(maker *m, tw_block *block, tw_access *a, const temporary *t, isl_set *live,
             tw_use use) {
    const tw_access *model = t ? temporaries_model(t) : a;
    const tw_script_reference *script = script_reference(m, model);
    int variable = a->reference->variable;
    use.array = t ? t->array : temporaries_own_array(m, variable);
    use.offset = t ? 0 : a->reference->offset;
    use.bytes = model->reference->bytes;
    use.type = script->type;
    use.is_integer = script->is_integer;
    use.reads |= use.bytes != a->reference->bytes;
    use.cell = cells_formula(m, a, live);
    use.is_hidden = !use.cell || !script->spelling.count || m->variables[variable].cells_overlap;
    if (!use.cell) {
        use.cell = cells_any_formula(m, a);
        use.is_certain = false;
    }
    if (t)
        use.cell = isl_multi_aff_flat_range_product(outer_coordinates(block, t->owner->depth + 1),
                                                    use.cell);
    else if (!use.is_hidden)
        use.spelling = script->spelling;
    return merge(m, block, use);
}
