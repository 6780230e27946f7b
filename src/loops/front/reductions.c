/* Recognising sums, products, minima and maxima. */
#include "loops/front/reader.h"

#include <string.h>

static bool is_target(const syntax *e, const syntax *target) {
    return syntax_equal(syntax_without_casts(e), target);
}

/* Whether the target is a term of a sum, or a factor of a product. */
static bool is_operand(const syntax *e, const syntax *target, c_operator op) {
    e = syntax_without_casts(e);
    if (syntax_equal(e, target))
        return true;
    if (e->kind != SYNTAX_BINARY || (e->op != op && (op != OP_ADD || e->op != OP_SUBTRACT)))
        return false;
    return is_operand(e->parts[0], target, op) ||
           (e->op == op && is_operand(e->parts[1], target, op));
}

static bool compares(const syntax *condition, const syntax *a, const syntax *b) {
    if (condition->kind != SYNTAX_BINARY || condition->op < OP_LESS || condition->op > OP_AT_LEAST)
        return false;
    a = syntax_without_casts(a);
    b = syntax_without_casts(b);
    return (is_target(condition->parts[0], a) && is_target(condition->parts[1], b)) ||
           (is_target(condition->parts[0], b) && is_target(condition->parts[1], a));
}

/* How often an extreme of the target and something else reads the target; 0 if it is none. */
static int reads_of_extreme(const syntax *e, const syntax *target) {
    e = syntax_without_casts(e);
    bool is_call = e->kind == SYNTAX_CALL && e->count == 2 && call_is_mathematical(e) &&
                   (!strncmp(call_name(e), "fmin", 4) || !strncmp(call_name(e), "fmax", 4));
    bool is_select = e->kind == SYNTAX_SELECT && compares(e->parts[0], e->parts[1], e->parts[2]);
    if (!is_call && !is_select)
        return 0;
    bool has_target =
        is_target(e->parts[e->count - 1], target) || is_target(e->parts[e->count - 2], target);
    return has_target ? 1 + is_select : 0;
}

/* Any further use of the variable, as in s += s * x or a[i] += a[k], makes it no reduction. */
static void mark(reader *r, int first, c_operator op, int expected_reads) {
    draft *d = r->nest;
    const block *target = d->accesses[d->access_count - 1].address.block;
    int reads = 0;
    for (int k = first; k < d->access_count - 1; k++)
        reads += d->accesses[k].address.block == target;
    for (int k = first; k < d->access_count && reads == expected_reads; k++)
        if (d->accesses[k].address.block == target)
            d->accesses[k].reduces = op;
}

void reductions_mark(reader *r, const syntax *assignment, int first) {
    const syntax *target = assignment->parts[0], *source = assignment->parts[1];
    if (assignment->op == OP_ADD || assignment->op == OP_SUBTRACT)
        mark(r, first, OP_ADD, 0);
    else if (assignment->op == OP_MULTIPLY)
        mark(r, first, OP_MULTIPLY, 0);
    else if (assignment->op != OP_NONE)
        return;
    else if (is_operand(source, target, OP_ADD))
        mark(r, first, OP_ADD, 1);
    else if (is_operand(source, target, OP_MULTIPLY))
        mark(r, first, OP_MULTIPLY, 1);
    else if (reads_of_extreme(source, target))
        mark(r, first, OP_EXTREME, reads_of_extreme(source, target));
}

bool reductions_run_extreme(reader *r, const syntax *statement) {
    const syntax *action = statement->parts[1];
    if (action->kind == SYNTAX_BLOCK && action->count == 1 && action->parts[0])
        action = action->parts[0];
    if (statement->parts[2] || action->kind != SYNTAX_ASSIGN || action->op != OP_NONE)
        return false;
    const syntax *target = action->parts[0];
    if (target->kind != SYNTAX_VARIABLE || target->type->kind != TYPE_REAL ||
        !compares(statement->parts[0], target, action->parts[1]))
        return false;
    opened_statement opened = draft_open_statement(r, statement);
    int first = r->nest ? r->nest->access_count : 0;
    evaluate(r, statement->parts[0]);
    access *write = draft_access(r, target, locate(r, target), target->type);
    if (write) {
        write->reference.writes = true;
        mark(r, first, OP_EXTREME, 1);
    }
    draft_close_statement(r, opened);
    return true;
}
