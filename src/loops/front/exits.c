/* Branches that end the program, or leave the function with a constant when the data say so. They
 * are the checks for errors, and are taken never to run. */
#include "loops/front/script/exact.h"

#include <string.h>

enum { DEEPEST_WRAPPER = 4 };

static bool is_jump(const syntax *s, void *unused) {
    (void)unused;
    return s->kind >= SYNTAX_BREAK;
}

/* The statement that a branch is sure to end with, or null. */
static const syntax *last_statement(const syntax *s) {
    if (!s || (s->kind != SYNTAX_BLOCK && s->kind != SYNTAX_ONCE))
        return s;
    for (int k = 0; k < s->count - 1; k++)
        if (syntax_any(s->parts[k], is_jump, NULL))
            return NULL;
    return s->count ? last_statement(s->parts[s->count - 1]) : NULL;
}

static bool ends_program(const syntax *branch, int depth) {
    static const char *const names[] = {"exit",  "_exit", "_Exit",    "quick_exit",
                                        "abort", "trap",  "MPI_Abort"};
    const syntax *call = last_statement(branch);
    if (!call || call->kind != SYNTAX_CALL || !call->function)
        return false;
    if (call->function->body)
        return depth < DEEPEST_WRAPPER && ends_program(call->function->body, depth + 1);
    for (size_t k = 0; k < sizeof names / sizeof *names; k++)
        if (!strcmp(call_name(call), names[k]))
            return true;
    return false;
}

static bool is_not_constant(const syntax *e, void *unused) {
    (void)unused;
    return e->kind == SYNTAX_VARIABLE || e->kind == SYNTAX_CALL || e->kind == SYNTAX_OPAQUE;
}

static bool returns_constant(const syntax *branch) {
    const syntax *last = last_statement(branch);
    return last && last->kind == SYNTAX_RETURN && !syntax_any(last, is_not_constant, NULL);
}

/* A scalar that each iteration reads and writes holds the iterations in their order. */
static void record_return(reader *r, const syntax *branch) {
    draft *d = r->nest;
    if (!reader_is_recording(r))
        return;
    if (!d->early_return) {
        d->early_return = block_new(r, "the early return", branch->place.end);
        d->early_return->start = address_start(r, d->early_return);
    }
    d->return_count++;
    opened_statement opened = draft_open_statement(r, branch);
    access *order = draft_access(r, branch, d->early_return->start, &(c_type){0});
    if (order) {
        order->reference.text = d->early_return->name;
        order->reference.reads = order->reference.writes = true;
    }
    draft_close_statement(r, opened);
}

bool exits_pass_over(reader *r, const syntax *branch, value condition, bool outcome) {
    if (!r->nest)
        return false;
    bool returns =
        !r->exact && !r->call && condition.kind != VALUE_INTEGER && returns_constant(branch);
    if (!returns && !ends_program(branch, 0))
        return false;
    if (returns)
        record_return(r, branch);
    if (r->exact)
        claim_unreached(r, branch, condition, outcome);
    draft_note(r,
               tw_arena_print(r->arena, "The branch at line %d, which %s, is taken never to run.",
                              (r->call ? r->call : branch)->place.line,
                              returns ? "returns" : "ends the program"));
    return true;
}

static bool outlives_return(const access *a) {
    const c_variable *variable = a->address.block->variable;
    return !a->reference.text && (!variable || variable->is_static);
}

void exits_settle(draft *d) {
    bool order_matters = d->return_count > 1;
    for (int k = 0; k < d->access_count; k++)
        order_matters |= d->accesses[k].reference.writes && outlives_return(&d->accesses[k]);
    for (int k = 0; k < d->access_count && !order_matters; k++)
        d->accesses[k].is_dropped |= d->accesses[k].address.block == d->early_return;
}
