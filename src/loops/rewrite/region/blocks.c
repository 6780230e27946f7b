/* Gathers the statements of each body into blocks. */
#include "loops/rewrite/region/maker.h"

#include <math.h>

enum { MOST_BLOCKS = 64 };

/* Takes the domain. `positions` are those of the loops around, and then the block's own. */
static tw_block *new_block(maker *m, const tw_node *statement, const int *positions,
                           isl_set *domain) {
    tw_region *region = m->region;
    tw_block *block = TW_APPEND(m->arena, region->blocks, region->block_count);
    *block = (tw_block){.number = region->block_count - 1,
                        .line = statement->place.line,
                        .depth = statement->depth,
                        .domain = domain};
    for (int d = 0; d <= block->depth; d++)
        block->positions[d] = positions[d];
    for (int d = 0; d < block->depth; d++)
        block->loops[d] = as_plain(tw_node_ancestor(statement, d))->source;
    if (region->block_count > MOST_BLOCKS)
        maker_refuse(m, "it has more than %d groups of statements", MOST_BLOCKS);
    return block;
}

static void store_last_values(maker *m, const tw_node *statement, int *positions) {
    for (int k = 0; k < statement->statement.reference_count; k++) {
        tw_access *a = access_at(m, statement, k);
        if (!facts_of(m, a)->last_values)
            continue;
        isl_set *domain = isl_set_copy(facts_of(m, a)->last_values);
        domain = isl_set_intersect_params(domain, isl_set_copy(m->region->context));
        if (isl_set_is_empty(domain) != isl_bool_false) {
            isl_set_free(domain);
            continue;
        }
        tw_block *block = new_block(m, statement, positions, tw_simplest(domain));
        code_of_last_value(m, block, a);
        touches_of_last_value(m, block, a);
        positions[statement->depth]++;
    }
}

static void add_run(maker *m, run r, int *positions) {
    isl_set_list *pieces = pieces_of(m, r);
    int first = m->region->block_count;
    for (int k = 0; k < isl_set_list_size(pieces) && !maker_has_failed(m); k++)
        code_of_run(m, new_block(m, r.statements[0], positions, isl_set_list_get_at(pieces, k)), r);
    isl_set_list_free(pieces);
    if (m->region->block_count > first)
        touches_of_run(m, first, r);
    positions[r.statements[0]->depth]++;
    for (int n = 0; n < r.count && !maker_has_failed(m); n++)
        store_last_values(m, r.statements[n], positions);
}

/* The position of the last statement that needs a local variable which this one has. */
static int end_of_locals(const maker *m, const tw_node *statement) {
    int end = statement->position;
    for (int k = 0; k < statement->statement.reference_count; k++) {
        const temporary *t = facts_of(m, access_at(m, statement, k))->temporary;
        if (t && t->is_local && t->last->statement->position > end)
            end = t->last->statement->position;
    }
    return end;
}

/* Null, or a statement's write if that stays in one row, column or face of its array. */
static const tw_reference *write_to_edge(const tw_node *node) {
    const tw_statement *statement = &node->statement;
    const tw_reference *last =
        statement->reference_count ? &statement->references[statement->reference_count - 1] : NULL;
    for (int d = 0; last && last->writes && d < last->rank; d++)
        if (!last->subscripts[d].index->counters)
            return last;
    return NULL;
}

static bool are_far_apart(const maker *m, const tw_expr *a, const tw_expr *b) {
    int64_t x, y;
    if (a->counters || b->counters)
        return !a->counters || !b->counters;
    return tw_expr_evaluate(a, m->nest.sizes, NULL, &x) &&
           tw_expr_evaluate(b, m->nest.sizes, NULL, &y) &&
           fabs((double)x - (double)y) > MOST_COPIES;
}

static bool has_deeper_statement(const maker *m, int depth) {
    for (int k = 0; k < m->nest.statement_count; k++)
        if (m->nest.statements[k]->depth > depth)
            return true;
    return false;
}

/* A block that set two edges of a grid would tie them together, and no tile could be skewed. */
static bool sets_another_edge(const maker *m, run r, const tw_node *next) {
    const tw_reference *edge = write_to_edge(next);
    for (int n = 0; edge && n < r.count; n++) {
        const tw_reference *other = write_to_edge(r.statements[n]);
        for (int d = 0; other && other->rank == edge->rank && d < edge->rank; d++)
            if (are_far_apart(m, edge->subscripts[d].index, other->subscripts[d].index))
                return has_deeper_statement(m, next->depth);
    }
    return false;
}

static run run_from(const maker *m, const tw_loop *loop, int first) {
    int last = first;
    for (int k = first; k <= last; k++) {
        int end = end_of_locals(m, loop->children[k]);
        last = end > last ? end : last;
        const tw_node *next = k + 1 < loop->child_count ? loop->children[k + 1] : NULL;
        if (k == last && next && !next->is_loop &&
            tw_expr_equal(next->guard, loop->children[k]->guard) &&
            !sets_another_edge(m, (run){last - first + 1, loop->children + first}, next))
            last++;
    }
    return (run){last - first + 1, loop->children + first};
}

static void add_body(maker *m, const tw_node *node, int *positions) {
    const tw_loop *loop = &node->loop;
    positions[node->depth + 1] = 0;
    for (int k = 0; k < loop->child_count && !maker_has_failed(m);) {
        if (loop->children[k]->is_loop) {
            add_body(m, loop->children[k++], positions);
            positions[node->depth + 1]++;
        } else {
            run r = run_from(m, loop, k);
            add_run(m, r, positions);
            k += r.count;
        }
    }
}

void blocks_make(maker *m) {
    int positions[TW_MAX_LOOP_DEPTH + 1] = {0};
    add_body(m, m->nest.root, positions);
    if (!m->region->block_count && !maker_has_failed(m))
        maker_refuse(m, "none of its statements ever runs");
}
