/* A temporary that outlives a loop of a reordered band needs a copy for each iteration, and the
 * misses of those copies count against the new order. */
#include "loops/advice/adviser.h"

#include "loops/model/order.h"

/* The loops around all uses of a variable in the band; -1 if it has none in the innermost. */
static int depth_of_uses(const tw_nest *nest, tw_band band, int variable) {
    const tw_node *outermost = tw_node_ancestor(band.innermost, band.from);
    int depth = TW_MAX_LOOP_DEPTH;
    bool inside = false;
    for (int s = 0; s < nest->statement_count; s++) {
        const tw_node *node = nest->statements[s];
        for (int r = 0; r < node->statement.reference_count; r++) {
            if (node->statement.references[r].variable != variable ||
                !tw_node_is_within(node, outermost))
                continue;
            if (tw_node_is_within(node, band.innermost))
                inside = true;
            else
                depth = tw_min(depth, tw_shared_loops(node, band.innermost));
        }
    }
    return inside && depth < TW_MAX_LOOP_DEPTH ? depth : -1;
}

static int depth_of_copies(const tw_nest *nest, tw_band band, int variable) {
    const tw_variable *v = &nest->variables[variable];
    return v->is_scalar || v->scope_depth > band.from ? depth_of_uses(nest, band, variable) : -1;
}

const char *tw_names_of_temporaries(const tw_study *study, tw_band band) {
    const tw_nest *nest = study->splitter.nest;
    const char *names = NULL;
    for (int v = 0; v < nest->variable_count; v++)
        if (depth_of_copies(nest, band, v) > band.from)
            names = tw_add_to_list(study->splitter.arena, names, nest->variables[v].name);
    return names;
}

static void add_subscripts(tw_study *study, const tw_node *node, tw_reference *reference, int from,
                           int end) {
    tw_arena *arena = study->splitter.arena;
    int added = tw_min(end - from, TW_MAX_RANK - reference->rank);
    memmove(reference->subscripts + added, reference->subscripts,
            reference->rank * sizeof(tw_subscript));
    reference->rank += added;
    for (int d = 0; d < added; d++) {
        const tw_node *loop = tw_node_ancestor(node, end - added + d);
        const tw_expr *counter = tw_expr_leaf(arena, TW_COUNTER, loop->depth);
        int64_t least = tw_bounds_at(&study->splitter, loop->loop.children[0], NULL, counter).low;
        const tw_expr *way =
            tw_expr_apply(arena, TW_SUBTRACT, counter, tw_expr_number(arena, least));
        reference->subscripts[d] = (tw_subscript){
            tw_expr_apply(arena, TW_FLOOR_DIVIDE, way, loop->loop.step), TW_ROWS, NULL};
    }
}

static void expand_variable(tw_study *study, tw_nest *nest, tw_band band, int variable) {
    int depth = depth_of_copies(nest, band, variable);
    if (depth <= band.from)
        return;
    nest->variables[variable] = (tw_variable){.name = nest->variables[variable].name};
    for (int s = 0; s < nest->statement_count; s++) {
        const tw_node *node = nest->statements[s];
        for (int r = 0; r < node->statement.reference_count; r++) {
            tw_reference *reference = &node->statement.references[r];
            if (reference->variable != variable)
                continue;
            add_subscripts(study, node, reference, band.from, tw_min(depth, node->depth));
            study->references[reference->number].accesses =
                study->runs[s] * (reference->reads + reference->writes);
        }
    }
}

void tw_expand_temporaries(tw_study *study, tw_band band) {
    tw_arena *arena = study->splitter.arena;
    tw_nest *nest = TW_COPY(arena, study->splitter.nest, 1);
    study->splitter.nest = nest;
    study->references = TW_COPY(arena, study->references, nest->reference_count);
    nest->variables = TW_COPY(arena, nest->variables, nest->variable_count);
    nest->statements = TW_COPY(arena, nest->statements, nest->statement_count);
    for (int s = 0; s < nest->statement_count; s++) {
        nest->statements[s] = TW_COPY(arena, nest->statements[s], 1);
        tw_statement *statement = &nest->statements[s]->statement;
        statement->references = TW_COPY(arena, statement->references, statement->reference_count);
    }
    for (int v = 0; v < nest->variable_count; v++)
        expand_variable(study, nest, band, v);
}
