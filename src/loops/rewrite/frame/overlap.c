/* The test that nothing which is written lies where anything else does. */
#include "loops/model/lexemes.h"
#include "loops/rewrite/frame/spans.h"

#include <isl/map.h>

#include <string.h>

typedef struct tester {
    tw_checks *checks;
    const tw_region *region;
    const tw_script *script;
    const tw_shape *shapes;
    bool *is_tested; /* by variable */
    int span_count;
    const char **spans; /* those without row pointers */
} tester;

static bool is_in_memory(const tester *t, int v) {
    return t->region->touched[v] && t->script->variables[v].start_count && t->shapes[v].model;
}

/* A restrict pointer to rows says nothing of the rows. */
static bool is_distinct(const tester *t, int v) {
    return t->script->variables[v].is_distinct && !t->shapes[v].row_levels;
}

static void choose_variables(tester *t) {
    int count = t->script->nest.variable_count;
    for (int v = 0; v < count; v++) {
        if (!is_in_memory(t, v) || !t->region->is_written[v])
            continue;
        for (int other = 0; other < count; other++) {
            bool has_parts = t->script->variables[v].start_count > 1 || t->shapes[v].row_levels;
            if (is_in_memory(t, other) && (other != v || has_parts) &&
                !(is_distinct(t, v) && is_distinct(t, other)))
                t->is_tested[v] = t->is_tested[other] = true;
        }
    }
}

/* Types of two different families do not alias. A name from a typedef could stand for any. */
typedef enum family { ANY, INTEGER, REAL, POINTER } family;

static family family_of(const char *type) {
    static const char *const INTEGERS[] = {"int", "long", "short", "size_t"};
    if (strchr(type, '*'))
        return POINTER;
    if (tw_mentions(type, "double") || tw_mentions(type, "float"))
        return REAL;
    for (size_t k = 0; k < sizeof INTEGERS / sizeof *INTEGERS; k++)
        if (tw_mentions(type, INTEGERS[k]))
            return INTEGER;
    return ANY;
}

static bool may_change(const tester *t, const tw_reference *r, const tw_watched *watched) {
    const tw_script_reference *written = &t->script->references[r->number];
    bool is_named = !*tw_lexeme_at(watched->lvalue).end;
    if (!r->writes || !is_in_memory(t, r->variable) || (is_named && is_distinct(t, r->variable)))
        return false;
    family own = !written->type || r->bytes == 1 ? ANY
                 : written->is_integer           ? INTEGER
                                                 : family_of(written->type);
    family other = watched->type ? family_of(watched->type) : POINTER;
    return own == ANY || other == ANY || own == other;
}

static void add_span(tester *t, const char *span) {
    if (span)
        *TW_APPEND(t->checks->arena, t->spans, t->span_count) = span;
}

static const char *watched_span(const tw_checks *c, const tw_watched *watched) {
    const char *span = tw_arena_print(c->arena, "TILED_READS(&%s, 0, sizeof(%s))", watched->lvalue,
                                      watched->type ? watched->lvalue : "void *");
    return tw_unless_null(c, watched->lvalue, span);
}

static bool choose_writers(tester *t, const tw_watched *watched) {
    bool has_any = false;
    for (int s = 0; s < t->script->nest.statement_count; s++) {
        const tw_statement *statement = &t->script->nest.statements[s]->statement;
        for (int k = 0; k < statement->reference_count; k++)
            if (may_change(t, &statement->references[k], watched))
                has_any = t->is_tested[statement->references[k].variable] = true;
    }
    return has_any;
}

/* Takes the set. */
static isl_set *rows_of(isl_set *cells, int levels) {
    cells =
        isl_set_project_out(cells, isl_dim_set, levels, isl_set_dim(cells, isl_dim_set) - levels);
    return isl_set_reset_tuple_id(cells);
}

/* Takes the set. A table that has pointers for two rows has them for those between. */
static isl_set *with_gaps_filled(isl_set *rows) {
    int last = isl_set_dim(rows, isl_dim_set) - 1;
    isl_map *later = isl_map_lex_le(isl_set_get_space(rows));
    for (int d = 0; d < last; d++)
        later = isl_map_equate(later, isl_dim_in, d, isl_dim_out, d);
    isl_set *from_first = isl_set_apply(isl_set_copy(rows), isl_map_copy(later));
    return isl_set_intersect(from_first, isl_set_apply(rows, isl_map_reverse(later)));
}

/* A row that the data keep the nest away from may have no pointer to load. */
static bool are_rows_certain(const tester *t, int v) {
    const tw_region *region = t->region;
    if (!t->shapes[v].is_uncertain)
        return true;
    int levels = t->shapes[v].row_levels + (t->script->variables[v].start_count > 1);
    isl_set *doubtful = rows_of(isl_set_copy(region->touched[v]), levels);
    doubtful = isl_set_intersect_params(doubtful, isl_set_copy(t->checks->known));
    isl_set *certain = isl_set_empty(isl_set_get_space(doubtful));
    for (const tw_block *b = region->blocks; b < region->blocks + region->block_count; b++) {
        for (const tw_use *use = b->uses; use < b->uses + b->use_count; use++) {
            const tw_array *array = &region->arrays[use->array];
            if (array->variable != v || array->is_expanded || !use->is_certain)
                continue;
            isl_map *cell = isl_map_from_multi_aff(isl_multi_aff_copy(use->cell));
            isl_set *cells = isl_set_apply(isl_set_copy(b->domain), cell);
            certain = isl_set_union(certain, rows_of(cells, levels));
        }
    }
    doubtful = isl_set_subtract(doubtful, with_gaps_filled(isl_set_coalesce(certain)));
    bool are_certain = isl_set_is_empty(doubtful) == isl_bool_true;
    isl_set_free(doubtful);
    return are_certain;
}

static const char *add_variable(tester *t, tw_writer *listing, int v) {
    tw_checks *c = t->checks;
    const tw_shape *shape = &t->shapes[v];
    if (shape->has_odd_table)
        return tw_arena_print(c->arena,
                              "it reaches the rows of %s through a cast, so they cannot be "
                              "tested for overlap",
                              t->script->nest.variables[v].name);
    if (shape->row_levels && !are_rows_certain(t, v))
        return tw_arena_print(c->arena,
                              "the data decide which rows of %s it reaches, so their pointers may "
                              "not exist to be tested for overlap: read the elements before the "
                              "condition, if that is safe",
                              t->script->nest.variables[v].name);
    if (shape->row_levels && !c->rows)
        c->rows = tw_take_name(c->arena, &c->names, "spans");
    for (int start = 0; start < t->script->variables[v].start_count; start++) {
        if (shape->row_levels)
            tw_list_rows(c, listing, shape, start);
        else
            add_span(t, tw_span_of(c, shape, start));
    }
    return NULL;
}

static const char *table_test(const tester *t) {
    tw_writer test = {.arena = t->checks->arena};
    tw_write(&test, "tiled_apart(%d, (struct tiled_span[]){", t->span_count);
    for (int k = 0; k < t->span_count; k++)
        tw_write(&test, "\t%s%s", t->spans[k], k + 1 < t->span_count ? "," : "})");
    test.text[test.length - 1] = '\0';
    return test.text;
}

const char *tw_test_overlap(tw_checks *c) {
    const tw_script *script = c->region->script;
    tester t = {.checks = c,
                .region = c->region,
                .script = script,
                .shapes = tw_find_shapes(c->arena, script),
                .is_tested = TW_NEW(c->arena, bool, script->nest.variable_count)};
    choose_variables(&t);
    for (const tw_watched *w = script->watched; w < script->watched + script->watched_count; w++)
        if (choose_writers(&t, w))
            add_span(&t, watched_span(c, w));
    tw_writer listing = {.arena = c->arena};
    for (int v = 0; v < script->nest.variable_count; v++) {
        const char *refusal = t.is_tested[v] ? add_variable(&t, &listing, v) : NULL;
        if (refusal)
            return refusal;
    }
    for (int k = 0; listing.text && k < t.span_count; k++)
        tw_write(&listing, "tiled_add(&%s, %s);", c->rows, t.spans[k]);
    c->listing = listing.text;
    if (!c->listing && t.span_count > 1)
        tw_add_test(c, table_test(&t));
    return NULL;
}
