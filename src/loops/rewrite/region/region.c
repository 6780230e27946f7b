#include "loops/rewrite/region/flat.h"
#include "loops/rewrite/region/maker.h"

#include <stdarg.h>

/* In isl's elementary operations. */
enum { STAGE_WORK = 1000000, LATER_WORK = 1500000 };

static const char too_intricate[] = "its bounds, conditions or subscripts are too intricate";

bool maker_has_failed(const maker *m) {
    return m->refusal || (m->region->isl && tw_work_failed(&m->polyhedra));
}

void maker_refuse(maker *m, const char *format, ...) {
    if (maker_has_failed(m))
        return;
    va_list arguments;
    va_start(arguments, format);
    m->refusal = tw_arena_vprint(m->arena, format, arguments);
    va_end(arguments);
}

static void open_polyhedra(maker *m) {
    bool opens = tw_polyhedra_open(&m->polyhedra, &m->nest);
    m->region->isl = m->polyhedra.isl;
    m->accesses = TW_NEW(m->arena, access_facts, m->nest.reference_count);
    if (!opens)
        maker_refuse(m, "there is not enough memory");
}

static void finish_block(const tw_region *region, tw_block *block, const char *name) {
    isl_set *context = region->context;
    block->domain = isl_set_gist_params(block->domain, isl_set_copy(context));
    block->domain = isl_set_set_tuple_name(block->domain, name);
    for (tw_use *use = block->uses; use < block->uses + block->use_count; use++)
        use->cell = isl_multi_aff_set_tuple_name(use->cell, isl_dim_in, name);
    for (int k = 0; k < block->integer_count; k++)
        block->integers[k] = isl_pw_aff_set_tuple_id(block->integers[k], isl_dim_in,
                                                     isl_set_get_tuple_id(block->domain));
}

/* Names the tuples, and drops what the context implies. */
static void finish(maker *m) {
    tw_region *region = m->region;
    region->context = isl_set_remove_redundancies(isl_set_detect_equalities(region->context));
    for (int b = 0; b < region->block_count; b++)
        finish_block(region, &region->blocks[b], tw_arena_print(m->arena, "S%d", b));
    for (int k = 0; k < region->dependence_count; k++) {
        tw_dependence *d = &region->dependences[k];
        isl_set *from = region->blocks[d->from].domain, *to = region->blocks[d->to].domain;
        d->pairs = isl_map_gist_params(d->pairs, isl_set_copy(region->context));
        d->pairs = isl_map_set_tuple_id(d->pairs, isl_dim_in, isl_set_get_tuple_id(from));
        d->pairs = isl_map_set_tuple_id(d->pairs, isl_dim_out, isl_set_get_tuple_id(to));
    }
    for (int v = 0; v < m->nest.variable_count; v++)
        if (region->touched[v])
            region->touched[v] =
                isl_set_gist_params(region->touched[v], isl_set_copy(region->context));
}

static void release(maker *m) {
    for (int k = 0; m->accesses && k < m->nest.reference_count; k++) {
        isl_pw_multi_aff_free(m->accesses[k].cell);
        isl_set_free(m->accesses[k].last_values);
    }
    for (int k = 0; k < m->touch_count; k++)
        isl_map_free(m->touches[k].places);
    if (m->region->isl)
        tw_allow_work(&m->polyhedra, LATER_WORK);
    m->polyhedra.isl = NULL; /* it stays the region's */
    tw_polyhedra_close(&m->polyhedra);
}

static const char *open_as_it_is(tw_region *region, tw_arena *arena, const tw_script *script,
                                 bool reassociate) {
    static void (*const stages[])(maker *) = {sizes_fix,          plain_copy_nest, open_polyhedra,
                                              cells_measure_rows, context_open,    cells_find,
                                              temporaries_find,   reductions_find, blocks_make,
                                              dependences_find,   finish};
    *region = (tw_region){.arena = arena, .script = script, .names = script->names};

    int count = script->nest.variable_count;
    region->touched = TW_NEW(arena, isl_set *, count);
    region->is_written = TW_NEW(arena, bool, count);
    maker m = {.region = region, .arena = arena, .script = script, .reassociate = reassociate};
    m.variables = TW_NEW(arena, variable_facts, count);
    for (int v = 0; v < count; v++)
        m.variables[v].array = -1;
    for (size_t k = 0; k < sizeof stages / sizeof *stages && !maker_has_failed(&m); k++) {
        if (region->isl)
            tw_allow_work(&m.polyhedra, STAGE_WORK);
        stages[k](&m);
    }
    const char *refusal = m.refusal ? m.refusal : maker_has_failed(&m) ? too_intricate : NULL;
    release(&m);
    return refusal;
}

const char *tw_region_open(tw_region *region, tw_arena *arena, const tw_script *script,
                           bool reassociate) {
    *region = (tw_region){0};
    if (script->refusal)
        return script->refusal;
    const tw_script *by_rows = flat_loops_split(arena, script);
    if (by_rows && !open_as_it_is(region, arena, by_rows, reassociate))
        return NULL;
    tw_region_close(region);
    return open_as_it_is(region, arena, script, reassociate);
}

void tw_region_close(tw_region *region) {
    for (tw_block *b = region->blocks; b && b < region->blocks + region->block_count; b++) {
        isl_set_free(b->domain);
        for (int k = 0; k < b->use_count; k++)
            isl_multi_aff_free(b->uses[k].cell);
        for (int k = 0; k < b->integer_count; k++)
            isl_pw_aff_free(b->integers[k]);
    }
    for (int k = 0; k < region->dependence_count; k++)
        isl_map_free(region->dependences[k].pairs);
    for (int v = 0; region->touched && v < region->script->nest.variable_count; v++)
        isl_set_free(region->touched[v]);
    isl_set_free(region->context);
    isl_set_free(region->likely);
    isl_ctx_free(region->isl);
    *region = (tw_region){0};
}
