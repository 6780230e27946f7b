#include "loops/model/print.h"

typedef struct printer {
    tw_arena *arena;
    const char *const *sizes, *const *counters;
} printer;

static tw_term print(const printer *p, const tw_expr *e);

static tw_term infix(const printer *p, const tw_expr *e, const char *sign, tw_binding binding) {
    return tw_term_infix(p->arena, print(p, e->a), sign, binding, print(p, e->b));
}

static tw_term call(const printer *p, const char *name, const tw_expr *e) {
    return tw_term_call(p->arena, name, print(p, e->a), print(p, e->b));
}

static tw_term print_condition(const printer *p, const tw_expr *e, bool outcome) {
    bool needs_both = (e->op == TW_AND) == outcome;
    switch (e->op) {
    case TW_LESS:
        return infix(p, e, outcome ? "<" : ">=", TW_BINDS_COMPARISON);
    case TW_EQUAL:
        return infix(p, e, outcome ? "==" : "!=", TW_BINDS_COMPARISON);
    case TW_NOT:
        return print_condition(p, e->a, !outcome);
    case TW_AND:
    case TW_OR:
        return tw_term_infix(p->arena, print_condition(p, e->a, outcome), needs_both ? "&&" : "||",
                             needs_both ? TW_BINDS_AND : TW_BINDS_OR,
                             print_condition(p, e->b, outcome));
    default:
        return tw_term_infix(p->arena, print(p, e), outcome ? "!=" : "==", TW_BINDS_COMPARISON,
                             tw_term_atom("0"));
    }
}

static tw_term print_modulo(const printer *p, const tw_expr *e) {
    tw_term whole =
        tw_term_infix(p->arena, print(p, e->b), "*", TW_BINDS_PRODUCT, call(p, "tiled_floor", e));
    return tw_term_infix(p->arena, print(p, e->a), "-", TW_BINDS_SUM, whole);
}

static tw_term print(const printer *p, const tw_expr *e) {
    switch (e->op) {
    case TW_NUMBER:
        return tw_term_number(p->arena, e->value);
    case TW_SIZE:
        return tw_term_atom(p->sizes[e->value]);
    case TW_COUNTER:
        return tw_term_atom(p->counters ? p->counters[e->value] : "?");
    case TW_THREAD:
        return tw_term_atom("TILED_THREAD");
    case TW_ADD:
    case TW_SUBTRACT:
        return infix(p, e, e->op == TW_ADD ? "+" : "-", TW_BINDS_SUM);
    case TW_MULTIPLY:
        return e->a->op == TW_NUMBER && e->a->value == -1
                   ? tw_term_negative(p->arena, print(p, e->b))
                   : infix(p, e, "*", TW_BINDS_PRODUCT);
    case TW_DIVIDE:
    case TW_REMAINDER:
        return infix(p, e, e->op == TW_DIVIDE ? "/" : "%", TW_BINDS_PRODUCT);
    case TW_FLOOR_DIVIDE:
        return call(p, "tiled_floor", e);
    case TW_MODULO:
        return print_modulo(p, e);
    case TW_MIN:
    case TW_MAX:
        return call(p, e->op == TW_MIN ? "tiled_min" : "tiled_max", e);
    case TW_SELECT:
        return tw_term_choice(p->arena, print_condition(p, e->a, true), print(p, e->b),
                              print(p, e->c));
    default:
        return print_condition(p, e, true);
    }
}

tw_term tw_term_of_expr(tw_arena *arena, const tw_expr *e, const char *const *size_names) {
    return print(&(printer){arena, size_names, NULL}, e);
}

const char *tw_c_of_expr(tw_arena *arena, const tw_expr *e, const char *const *size_names) {
    return tw_term_text(arena, tw_term_of_expr(arena, e, size_names), TW_BINDS_AND);
}

const char *tw_c_of_term(tw_arena *arena, const tw_expr *e, const char *const *size_names,
                         const char *const *counter_names) {
    return tw_term_text(arena, print(&(printer){arena, size_names, counter_names}, e),
                        TW_BINDS_SUM);
}

const char *tw_c_of_factor(tw_arena *arena, const tw_expr *e, const char *const *size_names) {
    return tw_term_text(arena, tw_term_of_expr(arena, e, size_names), TW_BINDS_ATOM);
}
