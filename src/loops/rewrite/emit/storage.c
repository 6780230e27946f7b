#include "loops/rewrite/emit/storage.h"

#include "loops/rewrite/plan/traits.h"

#include <inttypes.h>
#include <isl/space.h>

enum { LINE_BYTES = 64, CROWDED_PITCH = 512 };

typedef struct size {
    int64_t count;    /* or 0, and then */
    const char *text; /* a factor */
} size;

/* Rows are whole lines, and not so round a number of them that they would share their sets. */
static size padded(tw_arena *arena, tw_extent extent, int64_t bytes, bool has_rows) {
    int64_t unit = LINE_BYTES;
    while (unit > 1 && unit / 2 * bytes % LINE_BYTES == 0)
        unit /= 2;
    if (!extent.count)
        return (size){
            0, tw_arena_print(arena, "(((tiled_max(%s, 1) / %" PRId64 " + 1) | 1) * %" PRId64 ")",
                              extent.text, unit, unit)};
    int64_t count = (extent.count + unit - 1) / unit * unit;
    return (size){count + (has_rows && count * bytes % CROWDED_PITCH == 0 ? unit : 0), ""};
}

static const char *offset_text(const tw_scope *scope) {
    tw_emitter *e = scope->emitter;
    const char *text = e->scratch;
    if (scope->is_threaded)
        text = tw_arena_print(e->arena, "%s + TILED_THREAD * %s", text, e->share);
    e->uses_shares |= scope->is_threaded;
    if (e->fixed_bytes)
        text = tw_arena_print(e->arena, "%s + %" PRId64, text, e->fixed_bytes);
    if (e->sized_bytes)
        text = tw_arena_print(e->arena, "%s%s", text, e->sized_bytes);
    return text == e->scratch ? text : tw_arena_print(e->arena, "(%s)", text);
}

static void reserve(tw_emitter *e, int64_t bytes, const char *factors, const char *as_doubles) {
    if (!*factors) {
        e->fixed_bytes += bytes;
        return;
    }
    e->sized_bytes = tw_arena_print(e->arena, "%s + %" PRId64 "%s",
                                    e->sized_bytes ? e->sized_bytes : "", bytes, factors);
    e->sized_bytes_as_double =
        tw_arena_print(e->arena, "%s + %" PRId64 ".0%s",
                       e->sized_bytes_as_double ? e->sized_bytes_as_double : "", bytes, as_doubles);
}

static void write_buffer(tw_scope *scope, const tw_use *use, const tw_storage *storage,
                         const tw_extent *extents) {
    tw_emitter *e = scope->emitter;
    const char *rows = "", *factors = "", *as_doubles = "";
    int64_t bytes = use->bytes;
    for (int d = 0; d < storage->rank; d++) {
        size own = d == storage->rank - 1 ? padded(e->arena, extents[d], use->bytes, d > 0)
                   : extents[d].count
                       ? (size){extents[d].count, ""}
                       : (size){0, tw_arena_print(e->arena, "tiled_max(%s, 1)", extents[d].text)};
        bytes *= own.count ? own.count : 1;
        if (!own.count) {
            factors = tw_arena_print(e->arena, "%s * %s", factors, own.text);
            as_doubles = tw_arena_print(e->arena, "%s * (double)%s", as_doubles, own.text);
        }
        if (d)
            rows = own.count ? tw_arena_print(e->arena, "%s[%" PRId64 "]", rows, own.count)
                             : tw_arena_print(e->arena, "%s[%s]", rows, own.text);
    }
    tw_write(&e->out, *rows ? "%s (*const %s)%s = (void *)%s;" : "%s *const %s%s = (void *)%s;",
             use->type, storage->name, rows, offset_text(scope));
    reserve(e, bytes, factors, as_doubles);
}

const tw_storage *tw_declare_storage(tw_scope *scope, const tw_use *use, const char *suffix,
                                     int count, isl_set *const *values, int last) {
    tw_emitter *e = scope->emitter;
    tw_storage *storage = TW_NEW(e->arena, tw_storage, 1);
    tw_extent extents[TW_MAX_CELL_RANK] = {0};
    storage->name = tw_scope_name(scope, e->planner->region->arrays[use->array].name, suffix);
    for (int k = 0; k < count; k++) {
        int source = k == count - 1 ? last : k + (k >= last);
        extents[storage->rank] = tw_extent_of(scope, values[source]);
        storage->sources[storage->rank] = source;
        storage->origins[storage->rank] = extents[storage->rank].origin;
        storage->rank += extents[storage->rank].count != 1;
    }
    if (storage->rank)
        write_buffer(scope, use, storage, extents);
    else
        tw_write(&e->out, "%s %s = {0};", use->type, storage->name);
    return storage;
}

static void house_array(tw_scope *scope, tw_bits blocks, int array) {
    tw_planner *planner = scope->emitter->planner;
    int rank = planner->region->arrays[array].rank, last = planner->last_dimensions[array];
    isl_set *values[TW_MAX_CELL_RANK] = {0};
    const tw_use *some = NULL;
    TW_EACH (b, blocks) {
        const tw_block *block = &planner->region->blocks[b];
        for (const tw_use *use = block->uses; use < block->uses + block->use_count; use++) {
            for (int s = 0; s < rank && use->array == array; s++) {
                isl_set *own = isl_set_apply(isl_set_copy(scope->instances[b]),
                                             isl_map_from_aff(isl_multi_aff_get_at(use->cell, s)));
                values[s] = values[s] ? isl_set_union(values[s], own) : own;
            }
            some = use->array == array ? use : some;
        }
    }
    for (int s = 0; s < rank; s++)
        values[s] = tw_keep_set(planner, isl_set_coalesce(values[s]));
    if (some)
        scope->storage[planner->scratch_numbers[array]] =
            tw_declare_storage(scope, some, "", rank, values, last < 0 ? rank - 1 : last);
}

void tw_house_scratch(tw_scope *scope, tw_bits blocks, tw_bits may_wait) {
    const tw_planner *planner = scope->emitter->planner;
    tw_bits due = tw_scratch_of(planner, blocks) & ~may_wait;
    for (int a = 0; a < planner->region->array_count; a++) {
        int number = planner->scratch_numbers[a];
        if (number >= 0 && tw_has(due, number) && !scope->storage[number])
            house_array(scope, blocks, a);
    }
}

/* Takes the function. */
static const char *text_at(const tw_instance *instance, isl_pw_aff *function) {
    tw_arena *arena = instance->scope->emitter->arena;
    function = isl_pw_aff_pullback_pw_multi_aff(function, isl_pw_multi_aff_copy(instance->at));
    if (!instance->build) {
        const char *text = tw_c_of_function(arena, function, instance->scope->context);
        isl_pw_aff_free(function);
        return text;
    }
    isl_ast_expr *expression = isl_ast_build_expr_from_pw_aff(instance->build, function);
    const char *text = tw_c_of_ast(arena, expression);
    isl_ast_expr_free(expression);
    return text;
}

static isl_pw_aff *subscript_of(const tw_use *use, int s) {
    return isl_pw_aff_from_aff(isl_multi_aff_get_at(use->cell, s));
}

static const char *stored_text(const tw_instance *instance, const tw_storage *storage,
                               const tw_use *use, const tw_axes *axes) {
    const char *text = storage->name;
    for (int d = 0; d < storage->rank; d++) {
        int source = storage->sources[d];
        isl_pw_aff *index = axes ? isl_pw_aff_copy(axes->items[source]->values[instance->block])
                                 : subscript_of(use, source);
        isl_pw_aff *origin = isl_pw_aff_insert_domain(isl_pw_aff_copy(storage->origins[d]),
                                                      isl_pw_aff_get_domain_space(index));
        text = tw_arena_print(instance->scope->emitter->arena, "%s[%s]", text,
                              text_at(instance, isl_pw_aff_sub(index, origin)));
    }
    return text;
}

const char *tw_place_text(const tw_instance *instance, int u) {
    const tw_planner *planner = instance->scope->emitter->planner;
    const tw_use *use = &planner->region->blocks[instance->block].uses[u];
    const tw_pack *pack = instance->packs ? &instance->packs[u] : NULL;
    int number = planner->scratch_numbers[use->array];
    if (pack && pack->storage)
        return stored_text(instance, pack->storage, use, &pack->axes);
    if (number >= 0)
        return stored_text(instance, instance->scope->storage[number], use, NULL);
    const char *subscripts[TW_MAX_CELL_RANK];
    for (int s = 0; s < planner->region->arrays[use->array].rank && use->spelling.count; s++)
        subscripts[s] = text_at(instance, subscript_of(use, s));
    return tw_code_fill(planner->arena, use->spelling, NULL, subscripts);
}

const char *tw_statement_text(const tw_instance *instance, const char *const *places) {
    const tw_planner *planner = instance->scope->emitter->planner;
    const tw_block *block = &planner->region->blocks[instance->block];
    const char **spelled = TW_NEW(planner->arena, const char *, block->use_count);
    const char **integers = TW_NEW(planner->arena, const char *, block->integer_count);
    for (int u = 0; u < block->use_count; u++)
        spelled[u] = places && places[u] ? places[u] : tw_place_text(instance, u);
    for (int k = 0; k < block->integer_count; k++)
        integers[k] = text_at(instance, isl_pw_aff_copy(block->integers[k]));
    return tw_code_fill(planner->arena, block->code, spelled, integers);
}
