#include "loops/rewrite/emit/scan.h"

#include "loops/rewrite/plan/traits.h"

#include <isl/id.h>
#include <isl/local_space.h>
#include <isl/space.h>
#include <isl/union_map.h>
#include <isl/val.h>
#include <stdlib.h>
#include <string.h>

typedef struct scanner {
    tw_scope scope;
    isl_id_list *iterators;
    const tw_pack *packs; /* if it fills one, */
    int use;              /* that of this use */
} scanner;

typedef struct statement {
    const char *text;
    bool declares;
} statement;

static const char *text_of(const scanner *s, const tw_instance *instance) {
    if (!s->packs)
        return tw_statement_text(instance, NULL);
    tw_instance packed = *instance;
    packed.packs = s->packs;
    return tw_arena_print(s->scope.emitter->arena, "%s = %s;", tw_place_text(&packed, s->use),
                          tw_place_text(instance, s->use));
}

static isl_ast_node *annotate(isl_ast_node *node, isl_ast_build *build, void *context) {
    const scanner *s = context;
    const tw_planner *planner = s->scope.emitter->planner;
    isl_map *schedule = isl_map_from_union_map(isl_ast_build_get_schedule(build));
    const char *name = isl_map_get_tuple_name(schedule, isl_dim_in);
    tw_instance instance = {&s->scope, name ? (int)strtol(name + 1, NULL, 10) : 0,
                            isl_pw_multi_aff_from_map(isl_map_reverse(schedule)), build, NULL};
    statement *note = TW_NEW(planner->arena, statement, 1);
    if (instance.at)
        *note = (statement){text_of(s, &instance),
                            !s->packs && planner->region->blocks[instance.block].declares};
    isl_pw_multi_aff_free(instance.at);
    return isl_ast_node_set_annotation(node, isl_id_alloc(planner->region->isl, "text", note));
}

/* Takes the expression. */
static const char *taken_text(tw_emitter *e, isl_ast_expr *expression) {
    const char *text = tw_c_of_ast(e->arena, expression);
    isl_ast_expr_free(expression);
    return text;
}

/* Takes the expression. A comparison comes in brackets, which a whole condition does not need. */
static const char *condition_text(tw_emitter *e, isl_ast_expr *expression) {
    bool is_comparison = isl_ast_expr_get_type(expression) == isl_ast_expr_op;
    const char *text = taken_text(e, expression);
    return is_comparison && *text == '('
               ? tw_arena_print(e->arena, "%.*s", (int)strlen(text) - 2, text + 1)
               : text;
}

static void write_node(tw_emitter *e, isl_ast_node *node, bool is_alone);

/* Takes the body. */
static void write_body(tw_emitter *e, isl_ast_node *body) {
    write_node(e, body, true);
    isl_ast_node_free(body);
}

static void write_for(tw_emitter *e, isl_ast_node *node) {
    const char *counter = taken_text(e, isl_ast_node_for_get_iterator(node));
    const char *step = taken_text(e, isl_ast_node_for_get_inc(node));
    tw_write_open(&e->out, "for (long long %s = %s; %s; %s%s%s)", counter,
                  taken_text(e, isl_ast_node_for_get_init(node)),
                  condition_text(e, isl_ast_node_for_get_cond(node)), counter,
                  strcmp(step, "1") ? " += " : "++", strcmp(step, "1") ? step : "");
    write_body(e, isl_ast_node_for_get_body(node));
    tw_write_close(&e->out);
}

static void write_if(tw_emitter *e, isl_ast_node *node) {
    tw_write_open(&e->out, "if (%s)", condition_text(e, isl_ast_node_if_get_cond(node)));
    write_body(e, isl_ast_node_if_get_then_node(node));
    if (isl_ast_node_if_has_else_node(node) == isl_bool_true) {
        tw_write_else(&e->out);
        write_body(e, isl_ast_node_if_get_else_node(node));
    }
    tw_write_close(&e->out);
}

static void write_statement(tw_emitter *e, isl_ast_node *node, bool is_alone) {
    isl_id *annotation = isl_ast_node_get_annotation(node);
    const statement *note = isl_id_get_user(annotation);
    isl_id_free(annotation);
    if (!note || !note->text)
        return;
    if (note->declares && !is_alone)
        tw_write_open(&e->out, "%s", "");
    tw_write(&e->out, "%s", note->text);
    if (note->declares && !is_alone)
        tw_write_close(&e->out);
}

static void write_node(tw_emitter *e, isl_ast_node *node, bool is_alone) {
    enum isl_ast_node_type type = isl_ast_node_get_type(node);
    if (type == isl_ast_node_for)
        write_for(e, node);
    else if (type == isl_ast_node_if)
        write_if(e, node);
    else if (type == isl_ast_node_user)
        write_statement(e, node, is_alone);
    isl_ast_node_list *children =
        type == isl_ast_node_block ? isl_ast_node_block_get_children(node) : NULL;
    for (int k = 0; k < isl_ast_node_list_size(children); k++) {
        isl_ast_node *child = isl_ast_node_list_get_at(children, k);
        write_node(e, child, false);
        isl_ast_node_free(child);
    }
    isl_ast_node_list_free(children);
}

/* isl's loops only rise. */
static void name_iterator(scanner *s, const char *stem, bool descends) {
    isl_ctx *isl = s->scope.emitter->planner->region->isl;
    const char *name = tw_scope_name(&s->scope, descends ? "minus_" : "", stem);
    isl_id_list *list = s->iterators ? s->iterators : isl_id_list_alloc(isl, 1);
    s->iterators = isl_id_list_add(list, isl_id_alloc(isl, name, NULL));
}

/* Takes the schedule. */
static void generate(scanner *s, isl_union_map *schedule) {
    /* Limits tell it nothing, and their large numbers slow it down. */
    isl_ast_build *build =
        isl_ast_build_from_context(tw_without_limits(isl_set_copy(s->scope.context), NULL));
    if (s->iterators)
        build = isl_ast_build_set_iterators(build, s->iterators);
    build = isl_ast_build_set_at_each_domain(build, annotate, s);
    isl_ast_node *tree = isl_ast_build_node_from_schedule_map(build, schedule);
    write_node(s->scope.emitter, tree, false);
    isl_ast_node_free(tree);
    isl_ast_build_free(build);
}

static isl_map *along_axes(isl_set *instances, int block, tw_axes axes) {
    isl_map *time = isl_map_from_domain(isl_set_copy(instances));
    for (int k = 0; k < axes.count; k++)
        time = isl_map_flat_range_product(
            time, isl_map_from_pw_aff(isl_pw_aff_copy(axes.items[k]->values[block])));
    return time;
}

/* Takes the time, and adds positions and coordinates down to a depth. */
static isl_map *then_as_written(isl_map *time, const tw_block *block, int depth) {
    int first = isl_map_dim(time, isl_dim_out);
    time = isl_map_add_dims(time, isl_dim_out, 2 * depth + 1);
    for (int k = 0; k <= depth; k++) {
        time = isl_map_fix_si(time, isl_dim_out, first + 2 * k,
                              k <= block->depth ? block->positions[k] : 0);
        if (k < depth)
            time = k < block->depth
                       ? isl_map_equate(time, isl_dim_in, k, isl_dim_out, first + 2 * k + 1)
                       : isl_map_fix_si(time, isl_dim_out, first + 2 * k + 1, 0);
    }
    return time;
}

static const tw_block *deepest_of(const tw_region *region, tw_bits blocks) {
    const tw_block *deepest = &region->blocks[tw_first(blocks)];
    TW_EACH (b, blocks)
        deepest = region->blocks[b].depth > deepest->depth ? &region->blocks[b] : deepest;
    return deepest;
}

void tw_write_scan(const tw_scope *scope, tw_bits blocks, tw_axes axes) {
    const tw_region *region = scope->emitter->planner->region;
    const tw_block *deepest = deepest_of(region, blocks);
    scanner s = {.scope = *scope};
    for (int k = 0; k < axes.count; k++)
        name_iterator(&s, axes.items[k]->name, axes.items[k]->descends);
    for (int k = 0; k <= deepest->depth; k++) {
        name_iterator(&s, "position", false);
        if (k < deepest->depth)
            name_iterator(&s, deepest->loops[k]->loop.iterator, deepest->loops[k]->loop.descends);
    }
    isl_union_map *schedule = isl_union_map_empty_ctx(region->isl);
    TW_EACH (b, blocks) {
        isl_map *time = along_axes(scope->instances[b], (int)b, axes);
        schedule = isl_union_map_add_map(schedule,
                                         then_as_written(time, &region->blocks[b], deepest->depth));
    }
    generate(&s, schedule);
}

void tw_write_packing(const tw_scope *scope, int block, int use, const tw_pack *packs,
                      isl_set *instances, tw_axes order) {
    scanner s = {.scope = *scope, .packs = packs, .use = use};
    for (int k = 0; k < order.count; k++)
        name_iterator(&s, order.items[k]->name, order.items[k]->descends);
    generate(&s, isl_union_map_from_map(along_axes(instances, block, order)));
}
